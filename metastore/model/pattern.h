#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace skep {

/// A wildcard pattern, matched against whole texts in linear time.
class Pattern {
 public:
  /// For names: `|` separates choices, `*` is any run, `.` any character; case is ignored.
  static Pattern for_names(std::string_view pattern);

  /// For a filter's LIKE. Clients before Hive 4 write `.*` and `.`, later ones `%` and `_`, and
  /// nothing says which is calling, so both are wildcards.
  static Pattern for_like(std::string_view pattern);

  /// A regular expression in RE2's syntax.
  static Pattern for_expression(const std::string& expression);

  [[nodiscard]] bool matches(std::string_view text) const;
  [[nodiscard]] std::vector<std::string> keep_matching(std::vector<std::string> texts) const;

 private:
  std::shared_ptr<const re2::RE2> expression_;  ///< Null matches everything.
};

/// What every name that matches a pattern for names starts with, in lower case.
std::string start_of_names(std::string_view pattern);

}  // namespace skep
