#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace skep::query {

struct ScriptStatement {
  std::string text;  ///< Without its `;`, its `--` comments or the space around it.
  int line = 1;      ///< Where it starts in the script.
};

/// Cuts a script into statements as its lines arrive.
class ScriptSplitter {
 public:
  /// The statements that end in this line. Throws for a script in UTF-16.
  std::vector<ScriptStatement> add_line(std::string_view line);
  /// What is left at the end: the last statement needs no `;`.
  std::optional<ScriptStatement> finish();

  /// The start of a statement that has not ended.
  [[nodiscard]] const std::string& pending() const { return current_.text; }

 private:
  enum class Inside : std::uint8_t { kNothing, kQuotes, kComment, kLeadingComment };

  /// Each takes something from the start of `rest`, and returns how many bytes.
  size_t take_plain(std::string_view rest);
  size_t take_quoted(std::string_view rest);
  size_t take_comment(std::string_view rest);
  size_t keep(std::string_view text);

  ScriptStatement current_;
  Inside inside_ = Inside::kNothing;
  char quote_ = 0;
  int line_ = 0;
};

std::vector<ScriptStatement> split_script(std::string_view script);

/// The first word of a statement, in lower case, and the rest without the space around it.
std::pair<std::string, std::string_view> split_first_word(std::string_view statement);

}  // namespace skep::query
