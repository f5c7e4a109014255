#include "query/syntax/lexer.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "query/value/java_string.h"

namespace skep::query {
namespace {

using enum Token::Sort;
constexpr size_t kNone = std::string_view::npos;

bool is_digit(char letter) { return absl::ascii_isdigit(letter); }
bool is_hex_digit(char letter) { return absl::ascii_isxdigit(letter); }
bool is_space(char letter) { return absl::ascii_isspace(letter); }
bool is_word_letter(char letter) { return absl::ascii_isalnum(letter) || letter == '_'; }
bool is_charset_letter(char letter) { return is_word_letter(letter) || letter == '-'; }
bool starts_string(std::string_view text) {
  return text.starts_with('\'') || text.starts_with('"');
}

size_t skip_while(std::string_view text, size_t from, bool (*matches)(char)) {
  while (from < text.size() && matches(text[from])) ++from;
  return from;
}

/// Zero if there is none, or if it is only the start of a name such as `2024_sales`.
size_t number_length(std::string_view text) {
  size_t end = skip_while(text, 0, is_digit);
  if (text.substr(end).starts_with('.')) end = skip_while(text, end + 1, is_digit);
  if (absl::StartsWithIgnoreCase(text.substr(end), "e")) {
    const std::string_view rest = text.substr(end + 1);
    const size_t digits = end + (rest.starts_with('+') || rest.starts_with('-') ? 2 : 1);
    if (const size_t last = skip_while(text, digits, is_digit); last > digits) end = last;
  }
  for (const std::string_view suffix : {"bd", "d", "l", "s", "y"}) {
    if (absl::StartsWithIgnoreCase(text.substr(end), suffix) &&
        skip_while(text, end, is_word_letter) == end + suffix.size())
      return end + suffix.size();
  }
  return skip_while(text, 0, is_word_letter) > end ? 0 : end;
}

bool starts_octal(std::string_view text) {
  const auto is_octal = [](char digit) { return digit >= '0' && digit <= '7'; };
  return text.size() >= 3 && text[0] <= '1' && std::ranges::all_of(text.substr(0, 3), is_octal);
}

std::string_view escaped(std::string_view letter) {
  switch (letter.front()) {
    case '0':
      return {"\0", 1};
    case 'b':
      return "\b";
    case 'n':
      return "\n";
    case 'r':
      return "\r";
    case 't':
      return "\t";
    case 'Z':
      return "\x1A";
    // These two keep their backslash, for LIKE.
    case '%':
      return "\\%";
    case '_':
      return "\\_";
    default:
      return letter;
  }
}

/// With its quotes; `kNone` if it never ends.
size_t quoted_length(std::string_view text) {
  const char quote = text.front();
  for (size_t at = 1; at < text.size(); ++at) {
    if (quote == '`' ? text.substr(at).starts_with("``") : text[at] == '\\') {
      ++at;
    } else if (text[at] == quote) {
      return at + 1;
    }
  }
  return kNone;
}

/// Zero if there is none; `kNone` if it never ends.
size_t comment_length(std::string_view text) {
  if (text.starts_with("--")) return std::min(text.find_first_of("\r\n"), text.size());
  if (!text.starts_with("/*")) return 0;
  const size_t close = text.find("*/", 2);
  return close == kNone ? kNone : close + 2;
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) {}

  std::vector<Token> run() {
    for (skip_blanks(); !rest_.empty(); skip_blanks()) read_token();
    add(kEnd, "", 0);
    for (const size_t open : open_) tokens_[open].span = tokens_.size() - 1 - open;
    return std::move(tokens_);
  }

 private:
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail_at(place_, ErrorKind::kInvalidInput, parts...);
  }

  void advance(size_t bytes) {
    for (const char byte : rest_.substr(0, bytes)) {
      if (byte == '\n') {
        ++place_.line;
        place_.column = 0;
      } else if (starts_character(byte)) {
        ++place_.column;
      }
    }
    rest_.remove_prefix(bytes);
    place_.begin += bytes;
  }

  void add(Token::Sort sort, std::string text, size_t bytes) {
    place_.end = place_.begin + bytes;
    tokens_.push_back({sort, std::move(text), place_});
    advance(bytes);
  }

  void skip_blanks() {
    for (size_t comment = 1; comment > 0; advance(comment)) {
      advance(skip_while(rest_, 0, is_space));
      comment = comment_length(rest_);
      if (comment == kNone) refuse("this comment is never closed");
    }
  }

  void read_token() {
    if (starts_string(rest_)) {
      const std::string_view text = quoted(rest_);
      add(kString, unescape(text), text.size());
    } else if (rest_.starts_with('`')) {
      read_quoted_name();
    } else if (const size_t number = starts_number() ? number_length(rest_) : 0; number > 0) {
      add(kNumber, absl::AsciiStrToLower(rest_.substr(0, number)), number);
    } else if (!is_word_letter(rest_.front())) {
      read_symbol();
    } else if (!rest_.starts_with('_') || !read_charset_string()) {
      const size_t size = skip_while(rest_, 0, is_word_letter);
      add(kWord, absl::AsciiStrToLower(rest_.substr(0, size)), size);
    }
  }

  /// `.5` is a number, but not in `db.5th`.
  [[nodiscard]] bool starts_number() const {
    if (!rest_.starts_with('.')) return is_digit(rest_.front());
    const bool touches_name = !tokens_.empty() && tokens_.back().place.end == place_.begin &&
                              (tokens_.back().sort != kSymbol || tokens_.back().text == "]");
    return rest_.size() > 1 && is_digit(rest_[1]) && !touches_name;
  }

  [[nodiscard]] std::string_view quoted(std::string_view text) const {
    const size_t size = quoted_length(text);
    if (size == kNone) refuse("the ", text.substr(0, 1), " here is never closed");
    return text.substr(0, size);
  }

  void read_quoted_name() {
    const size_t size = quoted(rest_).size();
    if (size == 2) refuse("a name cannot be empty");
    add(kQuotedName, absl::StrReplaceAll(rest_.substr(1, size - 2), {{"``", "`"}}), size);
  }

  [[nodiscard]] std::string unescape(std::string_view quoted) const {
    std::string_view text = quoted.substr(1, quoted.size() - 2);
    std::string plain;
    for (size_t slash = text.find('\\'); slash != kNone; slash = text.find('\\')) {
      plain += text.substr(0, slash);
      text.remove_prefix(slash);
      if (text.starts_with("\\u") && text.size() >= 6) {
        take_code_units(text).toUTF8String(plain);
      } else if (starts_octal(text.substr(1))) {
        plain += static_cast<char>(std::stoi(std::string(text.substr(1, 3)), nullptr, 8));
        text.remove_prefix(4);
      } else {
        plain += escaped(text.substr(1, 1));
        text.remove_prefix(2);
      }
    }
    return plain.append(text);
  }

  /// All the `\uXXXX` in a row, since two may be one character.
  icu::UnicodeString take_code_units(std::string_view& text) const {
    icu::UnicodeString units;
    for (; text.starts_with("\\u") && text.size() >= 6; text.remove_prefix(6)) {
      const std::string_view digits = text.substr(2, 4);
      int unit = 0;
      if (!std::ranges::all_of(digits, is_hex_digit) || !absl::SimpleHexAtoi(digits, &unit))
        refuse("\\u needs four hexadecimal digits");
      units.append(static_cast<char16_t>(unit));
    }
    return units;
  }

  /// `_UTF-8 0xE282AC` or `_latin1 'text'`.
  bool read_charset_string() {
    constexpr size_t kLongestName = 40;
    const size_t name_end = skip_while(rest_.substr(0, kLongestName), 1, is_charset_letter);
    const size_t start = skip_while(rest_, name_end, is_space);
    std::string_view value = rest_.substr(start);
    std::string bytes;
    if (starts_string(value) && rest_[name_end - 1] != '-') {
      value = quoted(value);
      bytes = unescape(value);
    } else if (absl::StartsWithIgnoreCase(value, "0x")) {
      value = value.substr(0, skip_while(value, 2, is_hex_digit));
      if (!absl::HexStringToBytes(value.substr(2), &bytes))
        refuse("each byte needs two hexadecimal digits");
    } else {
      return false;
    }
    add(kString, decode(bytes, std::string(rest_.substr(1, name_end - 1))), start + value.size());
    return true;
  }

  [[nodiscard]] std::string decode(const std::string& bytes, const std::string& charset) const {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer converter(ucnv_open(charset.c_str(), &status));
    const icu::UnicodeString units(bytes.data(), static_cast<std::int32_t>(bytes.size()),
                                   converter.getAlias(), status);
    if (charset.empty() || status > U_ZERO_ERROR) refuse("there is no character set ", charset);
    std::string text;
    return units.toUTF8String(text);
  }

  void read_symbol() {
    using Spelling = std::pair<std::string_view, std::string_view>;
    constexpr std::array<Spelling, 7> kLong = {{{"<=>", "<=>"},
                                                {"<=", "<="},
                                                {">=", ">="},
                                                {"<>", "<>"},
                                                {"!=", "<>"},
                                                {"==", "="},
                                                {"||", "||"}}};
    const auto* const found = std::ranges::find_if(
        kLong, [&](const Spelling& spelling) { return rest_.starts_with(spelling.first); });
    if (found != kLong.end()) {
      add(kSymbol, std::string(found->second), found->first.size());
    } else if (rest_.starts_with('!')) {
      add(kWord, "not", 1);
    } else {
      check_symbol();
      match_brackets();
      add(kSymbol, std::string(1, rest_.front()), 1);
    }
  }

  void check_symbol() const {
    if (rest_.starts_with("${")) {
      refuse("the variable ", printable(utf8_prefix(rest_.substr(2, rest_.find('}') - 2), 80)),
             " is not set");
    }
    if (rest_.starts_with("\xC2\xA0")) refuse("this is a no-break space; put a plain one there");
    if (!absl::ascii_isascii(rest_.front()))
      refuse("a character that is not ASCII must be in quotes or backquotes");
    if (!absl::ascii_ispunct(rest_.front()))
      refuse("unexpected character ", printable(rest_.substr(0, 1)));
  }

  void match_brackets() {
    if (rest_.starts_with('(')) open_.push_back(tokens_.size());
    if (!rest_.starts_with(')') || open_.empty()) return;
    tokens_[open_.back()].span = tokens_.size() - open_.back();
    open_.pop_back();
  }

  std::string_view rest_;
  Place place_;
  std::vector<Token> tokens_;
  std::vector<size_t> open_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text) { return Lexer(text).run(); }

}  // namespace skep::query
