#include "query/functions/text/regex_syntax.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>
#include <unicode/uniset.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <format>
#include <optional>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "query/value/java_string.h"

namespace skep::query::strings {
namespace {

using Set = icu::UnicodeSet;

struct NamedClass {
  std::string_view name;
  std::string_view members;            ///< In ICU's syntax.
  std::string_view unicode_members{};  // NOLINT(readability-redundant-member-init): under `(?U)`.
};

constexpr std::string_view kSpaces = R"([\u0009-\u000d\u0020])";
constexpr auto kNamedClasses = std::to_array<NamedClass>({
    {"d", "[0-9]", "[:Nd:]"},
    {"s", kSpaces, "[:White_Space:]"},
    {"w", "[a-zA-Z0-9_]", "[[:Alphabetic:][:M:][:Nd:][:Pc:][:Join_Control:]]"},
    {"h", R"([\u0009\u0020\u00a0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000])"},
    {"v", R"([\u000a-\u000d\u0085\u2028\u2029])"},
    {"Lower", "[a-z]", "[:Lowercase:]"},
    {"Upper", "[A-Z]", "[:Uppercase:]"},
    {"ASCII", R"([\u0000-\u007f])"},
    {"Alpha", "[a-zA-Z]", "[:Alphabetic:]"},
    {"Digit", "[0-9]", "[:Nd:]"},
    {"Alnum", "[a-zA-Z0-9]", "[[:Alphabetic:][:Nd:]]"},
    {"Punct", R"([\u0021-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u007e])", "[:P:]"},
    {"Graph", R"([\u0021-\u007e])", "[:graph:]"},
    {"Print", R"([\u0020-\u007e])", "[:print:]"},
    {"Blank", R"([\u0009\u0020])", "[:blank:]"},
    {"Cntrl", R"([\u0000-\u001f\u007f])", "[:Cc:]"},
    {"XDigit", "[0-9a-fA-F]", "[:xdigit:]"},
    {"Space", kSpaces, "[:White_Space:]"},
    {"javaLowerCase", "[:Lowercase:]"},
    {"javaUpperCase", "[:Uppercase:]"},
    {"javaDigit", "[:Nd:]"},
    {"javaLetter", "[:L:]"},
    {"javaLetterOrDigit", "[[:L:][:Nd:]]"},
    {"javaWhitespace", R"([[[:Z:]\u0009-\u000d\u001c-\u001f]-[\u00a0\u2007\u202f]])"},
});

constexpr std::string_view kWord = R"([\p{L}\p{Nd}\p{Mn}_])";
constexpr std::string_view kNotInCrLf = R"((?!(?<=\r)\n))";
constexpr size_t kDeepestClass = 100;
constexpr char32_t kLastCode = 0x10FFFF;

std::string spelt(char32_t code) { return std::format("\\x{{{:x}}}", std::uint32_t{code}); }

std::string spelt(Set set) {
  set.remove(0xD800, 0xDFFF);
  if (set.isEmpty() != 0) return "(?:(?!))";
  if (set.size() == 1) return spelt(static_cast<char32_t>(set.charAt(0)));
  std::string out = "[";
  for (std::int32_t i = 0; i < set.getRangeCount(); ++i) {
    absl::StrAppend(&out, spelt(static_cast<char32_t>(set.getRangeStart(i))), "-",
                    spelt(static_cast<char32_t>(set.getRangeEnd(i))));
  }
  return out + "]";
}

/// Turns each `\Q...\E` into escapes, as Java does before it reads a pattern.
std::u32string without_quoting(std::u32string_view pattern) {
  std::u32string out;
  bool is_quoted = false;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern.substr(at).starts_with(is_quoted ? U"\\E" : U"\\Q")) {
      is_quoted = !is_quoted;
      ++at;
    } else if (is_quoted) {
      out += to_code_points(spelt(pattern[at]));
    } else {
      out += pattern[at];
      if (pattern[at] == U'\\' && at + 1 < pattern.size()) out += pattern[++at];
    }
  }
  return out;
}

class Translator {
 public:
  explicit Translator(std::string_view pattern)
      : pattern_(pattern), codes_(without_quoting(to_code_points(pattern))), rest_(codes_) {}

  std::string translate() {
    std::string out;
    while (skip_comments(), !rest_.empty()) out += element();
    return out;
  }

 private:
  [[noreturn]] void invalid(std::string_view reason) const { invalid_pattern(pattern_, reason); }

  [[nodiscard]] bool has(char flag) const { return flags_.back().find(flag) != std::string::npos; }

  char32_t next() {
    if (rest_.empty()) invalid("it ends too soon");
    const char32_t code = rest_.front();
    rest_.remove_prefix(1);
    return code;
  }

  bool take(std::u32string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string until(char32_t end) {
    std::string out;
    for (char32_t code = next(); code != end; code = next()) append_code_point(out, code);
    return out;
  }

  [[nodiscard]] bool next_is(std::u32string_view any_of) const {
    return !rest_.empty() && any_of.find(rest_.front()) != std::u32string_view::npos;
  }

  void skip_comments() {
    while (has('x') && next_is(U" \t\n\v\f\r#")) {
      if (next() == U'#') rest_.remove_prefix(std::min(rest_.find(U'\n'), rest_.size()));
    }
  }

  std::string element() {
    const char32_t code = next();
    const bool could_repeat = std::exchange(can_repeat_, true);
    switch (code) {
      case U'(':
        return group();
      case U')':
        if (flags_.size() == 1) invalid("a ) closes nothing");
        flags_.pop_back();
        return ")";
      case U'|':
        can_repeat_ = false;
        return "|";
      case U'*':
      case U'+':
      case U'?':
      case U'{':
        if (!could_repeat) invalid("there is nothing to repeat");
        return quantifier(code);
      case U'[':
        return spelt(character_class(0));
      case U'.':
        return has('s') ? "(?s:.)" : absl::StrCat("[^", line_ends(), "]");
      case U'^':
        if (!has('m')) return "(?:\\A)";
        return absl::StrCat("(?:(?:\\A|(?<=[", line_ends(), "])", kNotInCrLf, ")(?!\\z))");
      case U'$':
        return line_end(has('m'));
      case U'\\':
        return escape();
      default:
        return spelt(range(code, code));
    }
  }

  std::string quantifier(char32_t code) {
    std::string out(1, static_cast<char>(code));
    if (code == U'{') {
      const std::string counts = next_is(U"0123456789") ? until(U'}') : "?";
      if (counts.find_first_not_of("0123456789,") != std::string::npos ||
          std::ranges::count(counts, ',') > 1) {
        invalid("a { starts no count of repeats");
      }
      absl::StrAppend(&out, counts, "}");
    }
    if (next_is(U"?+")) out += static_cast<char>(next());
    can_repeat_ = false;
    return out;
  }

  [[nodiscard]] std::string_view line_ends() const {
    return has('d') ? "\\n" : R"(\n\r\x{85}\x{2028}\x{2029})";
  }

  [[nodiscard]] std::string line_end(bool of_any_line) const {
    const std::string_view whole = has('d') ? "" : kNotInCrLf;
    if (of_any_line) return absl::StrCat("(?:(?=[", line_ends(), "]|\\z)", whole, ")");
    return absl::StrCat("(?:(?=(?:", has('d') ? "" : "\\r\\n|", "[", line_ends(), "])?\\z)", whole,
                        ")");
  }

  std::string group() {
    can_repeat_ = false;
    flags_.push_back(flags_.back());
    if (!take(U"?")) {
      ++groups_;
      return "(";
    }
    for (const std::string_view kind : {"=", "!", ">", "<=", "<!"}) {
      if (take(to_code_points(kind))) return absl::StrCat("(?", kind);
    }
    if (take(U"<")) {
      ++groups_;
      return absl::StrCat("(?<", group_name(), ">");
    }
    read_flags();
    if (take(U":")) return "(?:";
    if (!take(U")")) invalid("a (? starts no known group or flag");
    flags_.erase(flags_.end() - 2);
    return "";
  }

  std::string group_name() {
    std::string name = until(U'>');
    if (!std::ranges::all_of(name, absl::ascii_isalnum)) invalid("a group has a bad name");
    return name;
  }

  void read_flags() {
    while (next_is(U"idmsuxU")) flags_.back() += static_cast<char>(next());
    if (!take(U"-")) return;
    while (next_is(U"idmsuxU")) std::erase(flags_.back(), static_cast<char>(next()));
  }

  std::string escape() {
    if (take(U"A")) return "(?:\\A)";
    if (take(U"z")) return "(?:\\z)";
    if (take(U"Z")) return line_end(false);
    if (take(U"R")) return "\\R";
    if (take(U"b")) return std::format("(?(?<={0})(?!{0})|(?={0}))", kWord);
    if (take(U"B")) return std::format("(?(?<={0})(?={0})|(?!{0}))", kWord);
    if (take(U"k<")) return back_reference(group_name());
    if (next_is(U"G")) fail(ErrorKind::kUnsupported, "\\G in a pattern is not supported");
    if (next_is(U"123456789")) {
      std::uint32_t number = next() - U'0';
      while (next_is(U"0123456789") && (number * 10) + (rest_.front() - U'0') <= groups_) {
        number = (number * 10) + (next() - U'0');
      }
      return back_reference(absl::StrCat(number));
    }
    if (const auto set = class_escape()) return spelt(*set);
    const char32_t code = character_escape();
    return spelt(range(code, code));
  }

  [[nodiscard]] std::string back_reference(std::string_view group) const {
    return absl::StrCat(has('i') ? "(?i:" : "(?:", "\\g{", group, "})");
  }

  /// After a backslash: `\d`, `\P{Alpha}` and the like.
  std::optional<Set> class_escape() {
    if (!next_is(U"dswhvpDSWHVP")) return std::nullopt;
    const auto letter = static_cast<unsigned char>(next());
    std::string name(1, absl::ascii_tolower(letter));
    if (name == "p") {
      name.clear();
      if (take(U"{")) {
        name = until(U'}');
      } else {
        append_code_point(name, next());
      }
    }
    Set set = named_class(name);
    if (absl::ascii_isupper(letter)) set.complement();
    return set;
  }

  [[nodiscard]] Set named_class(std::string_view name) const {
    std::string members;
    const auto* known = std::ranges::find(kNamedClasses, name, &NamedClass::name);
    if (known != kNamedClasses.end()) {
      members =
          has('U') && !known->unicode_members.empty() ? known->unicode_members : known->members;
    } else if (absl::ConsumePrefix(&name, "In")) {
      members = absl::StrCat("\\p{Block=", name, "}");
    } else if (absl::ConsumePrefix(&name, "Is") || name.find('=') != std::string_view::npos) {
      members = absl::StrCat("\\p{", name, "}");
    } else if (name.size() <= 2) {
      members = absl::StrCat("\\p{gc=", name, "}");
    }
    UErrorCode status = U_ZERO_ERROR;
    Set set(icu::UnicodeString::fromUTF8(members), status);
    if (U_FAILURE(status) != 0) invalid(absl::StrCat("no class is named ", printable(name)));
    return set;
  }

  std::optional<char32_t> digit(std::uint32_t base) {
    if (rest_.empty() || rest_.front() > U'z') return std::nullopt;
    const size_t value = std::string_view("0123456789abcdef")
                             .find(absl::ascii_tolower(static_cast<unsigned char>(rest_.front())));
    if (value >= base) return std::nullopt;
    next();
    return static_cast<char32_t>(value);
  }

  char32_t number(std::uint32_t base, int least_digits, int most_digits, char32_t most) {
    char32_t code = 0;
    for (int count = 0; count < most_digits && code * base <= most; ++count) {
      const auto value = digit(base);
      if (!value && count < least_digits) invalid("an escape lacks its digits");
      if (!value) break;
      code = (code * base) + *value;
    }
    return code;
  }

  char32_t character_escape() {
    const char32_t code = next();
    if (const size_t at = std::u32string_view(U"tnrfae").find(code); at != std::string::npos) {
      return std::u32string_view(U"\t\n\r\f\a\x1b")[at];
    }
    if (code == U'0') return number(8, 1, 3, 0xFF);
    if (code == U'c') return next() ^ 0x40U;
    if (code == U'x' && !take(U"{")) return number(16, 2, 2, kLastCode);
    if (code == U'x') {
      const char32_t braced = number(16, 1, 8, kLastCode);
      if (!take(U"}")) invalid("a \\x{ holds no character's code");
      return braced;
    }
    if (code == U'u') {
      const char32_t unit = number(16, 4, 4, kLastCode);
      if (unit < 0xD800 || unit > 0xDBFF || !take(U"\\u")) return unit;
      return 0x10000 + ((unit - 0xD800) << 10U) + (number(16, 4, 4, kLastCode) & 0x3FFU);
    }
    if (code < 0x80 && absl::ascii_isalnum(static_cast<unsigned char>(code))) {
      invalid(std::format("\\{} is no escape", static_cast<char>(code)));
    }
    return code;
  }

  /// Without `(?u)`, Java ignores the case of ASCII letters only.
  [[nodiscard]] Set range(char32_t first, char32_t last) const {
    Set set(static_cast<UChar32>(first), static_cast<UChar32>(last));
    if (!has('i')) return set;
    if (has('u') || has('U')) return set.closeOver(USET_SIMPLE_CASE_INSENSITIVE);
    for (UChar32 upper = 'A', lower = 'a'; upper <= 'Z'; ++upper, ++lower) {
      if (set.contains(upper) != 0 || set.contains(lower) != 0) set.add(upper).add(lower);
    }
    return set;
  }

  Set class_member() {
    const bool is_escaped = take(U"\\");
    if (is_escaped) {
      if (auto set = class_escape()) return *set;
    }
    const char32_t first = is_escaped ? character_escape() : next();
    if (rest_.starts_with(U"-]") || rest_.starts_with(U"-[") || !take(U"-")) {
      return range(first, first);
    }
    const char32_t last = take(U"\\") ? character_escape() : next();
    if (last < first) invalid("a range is backwards");
    return range(first, last);
  }

  /// After its `[`.
  Set character_class(size_t depth) {
    if (depth > kDeepestClass) invalid("its classes are nested too deeply");
    const bool is_negated = take(U"^");
    Set allowed(0, kLastCode);
    std::optional<Set> members;
    for (bool is_first = true; skip_comments(), is_first || !take(U"]"); is_first = false) {
      if (is_negated && (next_is(U"[") || rest_.starts_with(U"&&"))) {
        fail(ErrorKind::kUnsupported, "a class inside [^...] is not supported, since versions of ",
             "Java disagree on what it means: ", printable(pattern_));
      }
      if (take(U"&&")) {
        if (members) allowed.retainAll(*std::exchange(members, std::nullopt));
        continue;
      }
      if (!members) members.emplace();
      members->addAll(take(U"[") ? character_class(depth + 1) : class_member());
    }
    if (members) allowed.retainAll(*members);
    return is_negated ? allowed.complement() : allowed;
  }

  std::string_view pattern_;
  std::u32string codes_;
  std::u32string_view rest_;
  std::vector<std::string> flags_{""};  ///< Those that are on, for each open group.
  std::uint32_t groups_ = 0;
  bool can_repeat_ = false;
};

}  // namespace

std::string pcre_pattern(std::string_view java_pattern) {
  return Translator(java_pattern).translate();
}

void invalid_pattern(std::string_view pattern, std::string_view reason) {
  fail(ErrorKind::kInvalidInput, "cannot use the regular expression '", printable(pattern),
       "': ", reason);
}

}  // namespace skep::query::strings
