#include "query/session/script.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>

#include "base/error.h"

namespace skep::query {
namespace {

void refuse_utf16(std::string_view first_line) {
  if (first_line.starts_with("\xFF\xFE") || first_line.starts_with("\xFE\xFF") ||
      first_line.substr(0, 2).find('\0') != std::string_view::npos)
    fail(ErrorKind::kUnsupported, "the script is in UTF-16; save it as UTF-8");
}

/// Whether it is not SQL, so that `/*` in it is part of a path.
bool takes_paths(std::string_view statement) {
  const std::string word = split_first_word(statement.substr(0, 8)).first;
  return word == "set" || word == "dfs" || word == "add" || word == "source" ||
         word.starts_with('!');
}

}  // namespace

std::vector<ScriptStatement> ScriptSplitter::add_line(std::string_view line) {
  if (++line_ == 1) refuse_utf16(line);
  // Not only in the first line, since scripts are joined with `cat`.
  if (inside_ == Inside::kNothing) absl::ConsumePrefix(&line, "\xEF\xBB\xBF");
  absl::ConsumeSuffix(&line, "\n");
  absl::ConsumeSuffix(&line, "\r");
  std::vector<ScriptStatement> ended;
  while (!line.empty()) {
    if (inside_ == Inside::kQuotes) {
      line.remove_prefix(take_quoted(line));
    } else if (inside_ != Inside::kNothing) {
      line.remove_prefix(take_comment(line));
    } else if (!absl::ConsumePrefix(&line, ";")) {
      line.remove_prefix(take_plain(line));
    } else if (std::optional<ScriptStatement> statement = finish()) {
      ended.push_back(*std::move(statement));
    }
  }
  if (!current_.text.empty()) current_.text += '\n';
  return ended;
}

std::optional<ScriptStatement> ScriptSplitter::finish() {
  // So that it is an error, and does not hide the rest of the script.
  if (std::exchange(inside_, Inside::kNothing) == Inside::kLeadingComment) current_.text = "/*";
  absl::StripTrailingAsciiWhitespace(&current_.text);
  if (current_.text.empty()) return std::nullopt;
  return std::exchange(current_, {});
}

size_t ScriptSplitter::keep(std::string_view text) {
  current_.text += text;
  return text.size();
}

size_t ScriptSplitter::take_plain(std::string_view rest) {
  if (rest.starts_with("--")) return std::min(rest.find('\r'), rest.size());
  if (current_.text.empty()) {
    if (absl::ascii_isspace(rest.front())) return 1;
    current_.line = line_;
  }
  if (rest.starts_with("/*") && !takes_paths(current_.text)) {
    inside_ = current_.text.empty() ? Inside::kLeadingComment : Inside::kComment;
    return inside_ == Inside::kComment ? keep("/*") : 2;
  }
  if (rest.starts_with("\\;")) return keep(";") + 1;
  if (rest.front() == '\'' || rest.front() == '"' || rest.front() == '`') {
    inside_ = Inside::kQuotes;
    quote_ = rest.front();
  }
  return keep(rest.substr(0, 1));
}

size_t ScriptSplitter::take_quoted(std::string_view rest) {
  if (rest.front() == quote_) inside_ = Inside::kNothing;
  return keep(rest.substr(0, rest.front() == '\\' && quote_ != '`' ? 2 : 1));
}

size_t ScriptSplitter::take_comment(std::string_view rest) {
  const size_t close = rest.find("*/");
  const size_t size = close == std::string_view::npos ? rest.size() : close + 2;
  if (inside_ == Inside::kComment) keep(rest.substr(0, size));
  if (close != std::string_view::npos) inside_ = Inside::kNothing;
  return size;
}

std::vector<ScriptStatement> split_script(std::string_view script) {
  ScriptSplitter splitter;
  std::vector<ScriptStatement> all;
  for (const std::string_view line : absl::StrSplit(script, '\n'))
    std::ranges::move(splitter.add_line(line), std::back_inserter(all));
  if (std::optional<ScriptStatement> last = splitter.finish()) all.push_back(*std::move(last));
  return all;
}

std::pair<std::string, std::string_view> split_first_word(std::string_view statement) {
  statement = absl::StripAsciiWhitespace(statement);
  const size_t end = std::min(statement.find_first_of(" \t\r\n"), statement.size());
  return {absl::AsciiStrToLower(statement.substr(0, end)),
          absl::StripAsciiWhitespace(statement.substr(end))};
}

}  // namespace skep::query
