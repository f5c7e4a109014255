#pragma once

#include <skep/hms/objects_types.h>

namespace skep::test {

/// A request struct that names the table.
template <class Request>
Request about(const hms::Table& table) {
  Request request;
  request.__set_dbName(table.dbName);
  request.__set_tblName(table.tableName);
  if constexpr (requires { request.catName; }) {
    if (table.__isset.catName) request.__set_catName(table.catName);
  }
  return request;
}

inline hms::Table transactional(hms::Table table, const std::string& kind = "default") {
  table.parameters["transactional"] = "true";
  table.parameters["transactional_properties"] = kind;
  return table;
}

}  // namespace skep::test
