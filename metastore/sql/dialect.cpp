#include "sql/dialect.h"

#include <absl/strings/str_split.h>
#include <re2/re2.h>

namespace skep::sql {

std::vector<std::string> Dialect::statements(std::string_view script) const {
  std::string text(script);
  RE2::GlobalReplace(&text, " *--.*", "");
  for (const auto& [pattern, replacement] : spellings)
    RE2::GlobalReplace(&text, RE2("\\{(?:" + pattern + ")\\}"), replacement);
  std::vector<std::string> found = absl::StrSplit(text, ';', absl::SkipWhitespace());
  for (std::string& statement : found) absl::StripAsciiWhitespace(&statement);
  return found;
}

}  // namespace skep::sql
