#pragma once

#include <map>
#include <set>

#include "sql/connection.h"
#include "store/schema.h"

namespace skep::store {

/// The tables, views and indexes of a database, as it describes them itself.
struct Shape {
  struct Column {
    std::string name;
    bool is_integer = false;  ///< Known only in `expected_shape`.
  };

  std::map<std::string, std::vector<Column>> tables;
  std::set<std::string> views;    ///< In upper case, because MySQL may change it.
  std::set<std::string> indexes;  ///< `table (column,column)`; primary and unique keys too.
};

Shape read_shape(sql::Connection& sql);

/// What the migrations make.
Shape expected_shape(std::int64_t version = latest_schema_version());

}  // namespace skep::store
