#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "query/context/catalog.h"

namespace skep::tools {

/// Finds the keywords, functions, databases, tables and columns that a word could become.
class Completer {
 public:
  explicit Completer(query::Catalog& catalog) : catalog_(catalog) {}

  /// The columns of the tables that `text` names are offered from now on.
  void notice(std::string_view text);

  /// The name that `text` ends in, or the part of it after its last dot.
  static std::string_view last_word(std::string_view text);
  /// For the last word of `text`, sorted. None if the metastore does not answer.
  std::vector<std::string> complete(std::string_view text);

 private:
  void add_columns(std::set<std::string>& names);

  query::Catalog& catalog_;
  /// What followed FROM, JOIN and the like, the latest last.
  std::vector<query::ast::TableName> tables_;
};

}  // namespace skep::tools
