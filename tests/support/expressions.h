#pragma once

#include "support/samples.h"

namespace skep::test {

/// The table of HiveExpressions.java.
struct ExpressionTable {
  ExpressionTable();

  Columns keys;
  Strings names;  ///< Of its partitions.
};

/// An expression on that table, as a real Hive serialised it.
struct Recording {
  std::string name;
  std::string expected;
  std::string bytes;
};

std::vector<Recording> read_recordings();

}  // namespace skep::test
