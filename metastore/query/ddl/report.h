#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/parameters.h"
#include "query/context/context.h"

namespace skep::query::ddl {

/// The rows of SHOW or DESCRIBE, in Hive's layout.
class Report {
 public:
  using Cells = std::vector<std::string>;

  Report(const Context& context, const Cells& headings);

  /// The cells that it lacks are a space at the command line, and null over JDBC.
  void add(Cells cells);
  /// A row for each line.
  void add_lines(std::string_view text);
  /// Padded at the command line, after `prefix`, with a row for each line of the last cell.
  void add_aligned(Cells cells, std::string_view prefix = "");
  /// `name: value` in a section of DESCRIBE FORMATTED, which is padded for everyone.
  void add_field(const std::string& name, std::string_view value);
  /// Under `title`, with passwords masked. Nothing if there are none.
  void add_parameters(const std::string& title, const Parameters& parameters);
  /// After an empty row.
  void add_section(const std::string& title);

  /// Leaves it empty.
  std::unique_ptr<Rows> rows();

 private:
  void add_wrapped(Cells first, const Cells& rest, std::string_view value);

  bool pads_;
  std::vector<Field> fields_;
  std::vector<Value::List> rows_;
};

/// To Hive's width for the columns of a description.
std::string padded(std::string_view text);

/// With backslashes, double quotes and control characters as Java writes them.
std::string java_escaped(std::string_view text);

/// A HiveQL literal.
std::string quoted_string(std::string_view text);

/// As Java prints a list and a map: `[a, b]` and `{a=1, b=2}`. Passwords are masked.
std::string java_list(const std::vector<std::string>& items);
std::string java_lists(const std::vector<std::vector<std::string>>& lists);
std::string java_map(const Parameters& parameters);

/// `USER`, `ROLE` or `GROUP`.
std::string principal_name(hms::PrincipalType::type type);

}  // namespace skep::query::ddl
