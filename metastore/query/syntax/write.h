#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "query/syntax/query.h"

// The syntax trees of the statements that write rows.
namespace skep::query::ast {

using Properties = std::map<std::string, std::string>;

/// One part of `PARTITION (day = '2024-01-01', hour)`.
struct PartitionValue {
  std::string key;
  std::optional<Expr> value;     ///< A literal, or `current_date` or `current_timestamp`.
  std::string comparison = "=";  ///< Only DROP PARTITION has others.
  Place place;
};

using PartitionSpec = std::vector<PartitionValue>;

/// `ROW FORMAT`, `STORED AS` and `STORED BY`. What was not said is empty.
struct Storage {
  Place place;
  std::string format;  ///< `orc` of `STORED AS ORC`.
  std::string input_format;
  std::string output_format;
  std::string serde;
  std::string handler;
  bool is_delimited = false;
  Properties serde_properties;  ///< DELIMITED's clauses are here too, under Hive's keys.
};

struct Destination {
  Place place;
  bool overwrites = false;

  std::optional<TableName> table;
  PartitionSpec partition;
  bool if_not_exists = false;
  std::vector<std::string> columns;

  std::string directory;
  bool is_local = false;
  Storage storage;
};

/// Each branch of a multi-insert is a whole query, with the FROM and WITH that they share.
struct Insert {
  struct Branch {
    Destination destination;
    Query query;
  };

  std::vector<Branch> branches;
};

struct Load {
  std::string path;
  bool is_local = false;
  Destination destination;
};

}  // namespace skep::query::ast
