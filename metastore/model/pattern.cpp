#include "model/pattern.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <re2/re2.h>
#include <algorithm>

#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include "base/error.h"

namespace skep {

Pattern Pattern::for_names(std::string_view pattern) {
  pattern = absl::StripAsciiWhitespace(pattern);
  if (pattern == "*" || pattern == ".*") return {};
  std::string expression = "(?is)";
  for (const char& character : pattern) {
    if (character == '*') {
      expression += ".*";
    } else if (character == '.' || character == '|') {
      expression += character;
    } else {
      expression += RE2::QuoteMeta({&character, 1});
    }
  }
  return for_expression(expression);
}

Pattern Pattern::for_like(std::string_view pattern) {
  // Hive 4.1 lists tables by turning a pattern for names into this.
  if (absl::ConsumePrefix(&pattern, "(?i)"))
    return for_names(absl::StrReplaceAll(pattern, {{".*", "*"}}));
  std::string expression = "(?s)";
  while (!pattern.empty()) {
    size_t length = 1;
    if (pattern.starts_with(".*") || pattern.starts_with('%')) {
      length = pattern.starts_with('%') ? 1 : 2;
      expression += ".*";
    } else if (pattern.starts_with('.') || pattern.starts_with('_')) {
      expression += '.';
    } else if (pattern.starts_with("\\_") || pattern.starts_with("\\%")) {
      length = 2;  // An escape to Hive 4, two plain characters to the others.
      absl::StrAppend(&expression, "\\\\?", pattern.substr(1, 1));
    } else {
      expression += RE2::QuoteMeta(pattern.substr(0, 1));
    }
    pattern.remove_prefix(length);
  }
  return for_expression(expression);
}

Pattern Pattern::for_expression(const std::string& expression) {
  constexpr size_t kMaxBytes = size_t{256} * 1024;
  if (expression.size() > kMaxBytes) fail(ErrorKind::kFailed, "The pattern is too long");
  Pattern pattern;
  pattern.expression_ = std::make_shared<const RE2>(expression, RE2::Quiet);
  if (!pattern.expression_->ok()) {
    fail(ErrorKind::kFailed, "Invalid pattern: ", pattern.expression_->error());
  }
  return pattern;
}

bool Pattern::matches(std::string_view text) const {
  return !expression_ || RE2::FullMatch(text, *expression_);
}

std::vector<std::string> Pattern::keep_matching(std::vector<std::string> texts) const {
  std::erase_if(texts, [&](const std::string& text) { return !matches(text); });
  return texts;
}

std::string start_of_names(std::string_view pattern) {
  if (absl::StrContains(pattern, '|')) return "";
  pattern = absl::StripAsciiWhitespace(pattern);
  const auto is_literal = [](unsigned char byte) {
    return absl::ascii_isalnum(byte) || byte == '_';
  };
  return absl::AsciiStrToLower(
      std::string_view(pattern.begin(), std::ranges::find_if_not(pattern, is_literal)));
}

}  // namespace skep
