#pragma once

#include <absl/strings/str_join.h>

#include <span>
#include <string>

#include "query/engine/engine.h"
#include "query/engine/sql_text.h"

// DuckDB's spelling of nested values that are made of expressions.
namespace skep::query {

/// There is at least one member.
inline std::string sql_struct(std::span<const std::string> members) {
  std::string sql;
  for (size_t i = 0; i < members.size(); ++i) {
    absl::StrAppend(&sql, i == 0 ? "" : ", ", sql_field(i), " := ", members[i]);
  }
  return "struct_pack(" + sql + ")";
}

inline std::string sql_array(std::span<const std::string> elements, const Type& array) {
  return sql_cast("[" + absl::StrJoin(elements, ", ") + "]", array);
}

inline std::vector<std::string> sql_of(std::span<const Term> terms) {
  std::vector<std::string> sql;
  for (const Term& term : terms) sql.push_back(term.sql);
  return sql;
}

}  // namespace skep::query
