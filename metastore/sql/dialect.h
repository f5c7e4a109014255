#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace skep::sql {

/// The SQL that differs between kinds of database.
struct Dialect {
  /// The statements of a file under `schema/`, without its comments and with its `{…}` spelled out.
  [[nodiscard]] std::vector<std::string> statements(std::string_view script) const;

  /// For each `{…}`: a regular expression for what is between the braces, and its replacement.
  std::vector<std::pair<std::string, std::string>> spellings;
  /// Comes before the statements of a schema change; may be empty.
  std::string_view script_preamble;
  /// Answers with the statement that takes another session to this one's tables; may be null.
  const char* enter_place = nullptr;
  /// The names of the tables, views aside.
  const char* list_tables;
  /// Rows of `'table', table, column, type` in order of column; of `'view', view`; and of
  /// `'index', table, columns`, with a comma between columns.
  const char* describe_schema;
};

}  // namespace skep::sql
