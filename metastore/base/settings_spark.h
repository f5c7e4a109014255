#pragma once

#include "base/setting_types.h"

namespace skep {

/// How to reach Spark. No session can change these; `QuerySettings` has those that choose it.
struct SparkSettings {
  std::string spark_server;
  std::string spark_user;
  Secret spark_password;
  FileName spark_program;
  KeyFamily spark_keys;
};

}  // namespace skep
