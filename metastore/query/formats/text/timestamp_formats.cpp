#include "query/formats/text/timestamp_formats.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/parameters.h"

namespace skep::query {
namespace {

using Token = TimestampFormats::Token;

/// At commas that no backslash escapes.
std::vector<std::string> split_patterns(std::string_view list) {
  std::vector<std::string> patterns(1);
  for (size_t i = 0; i < list.size(); ++i) {
    if (list[i] == ',') {
      patterns.emplace_back();
      continue;
    }
    if (list[i] == '\\' && i + 1 < list.size()) ++i;
    patterns.back() += list[i];
  }
  std::erase(patterns, "");
  return patterns;
}

std::vector<Token> tokens_of(std::string_view pattern) {
  std::vector<Token> tokens;
  bool is_quoted = false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (pattern.substr(i).starts_with("''")) {
      tokens.push_back({.literal = pattern[++i]});
    } else if (c == '\'') {
      is_quoted = !is_quoted;
    } else if (is_quoted || !absl::ascii_isalpha(c)) {
      tokens.push_back({.literal = c});
    } else if (i > 0 && pattern[i - 1] == c) {
      ++tokens.back().width;
    } else if (absl::StrContains("yYMdHhmsSaEZ", c) && !pattern.substr(i).starts_with("ZZZ")) {
      tokens.push_back({.letter = c == 'Y' ? 'y' : c, .width = 1});
    } else {
      fail(ErrorKind::kUnsupported, "The letter '", pattern.substr(i, 1),
           "' in timestamp.formats is not supported: ", pattern);
    }
  }
  return tokens;
}

bool is_numeric(const Token& token) {
  return token.letter == 'M' ? token.width < 3 : absl::StrContains("ydHhmsS", token.letter);
}

/// One text against one pattern.
class Match {
 public:
  explicit Match(std::string_view text) : rest_(text) {}

  std::optional<Int128> read(std::span<const Token> pattern) {
    for (size_t i = 0; i < pattern.size(); ++i) {
      const bool is_packed = i + 1 < pattern.size() && is_numeric(pattern[i + 1]);
      if (!take(pattern[i], is_packed)) return std::nullopt;
    }
    const absl::CivilSecond time(year_, month_, day_, hour_ + (12 * half_), minute_, second_);
    if (!rest_.empty() || time.day() != day_) return std::nullopt;
    const Moment moment{.seconds = time - absl::CivilSecond() - offset_};
    return moment.timestamp() + (Int128{millis_} * kNanosPerMilli);
  }

 private:
  /// `is_packed` says that another number follows at once.
  bool take(const Token& token, bool is_packed) {
    const size_t digits = std::max<size_t>(token.width, 2);
    switch (token.letter) {
      case 'y':
        return year(token.width, is_packed);
      case 'M':
        return token.width < 3 ? number(month_, 2, 1, 12) : word(month_, kMonthNames, 1);
      case 'd':
        return number(day_, digits, 1, 31);
      case 'H':
        return number(hour_, digits, 0, 23);
      case 'h':
        if (!number(hour_, digits, 1, 12)) return false;
        hour_ %= 12;
        return true;
      case 'm':
        return number(minute_, digits, 0, 59);
      case 's':
        return number(second_, digits, 0, 59);
      case 'S':
        return fraction(token.width);
      case 'a':
        if (!word(half_, kHalvesOfDay, 0)) return false;
        hour_ %= 12;
        return true;
      case 'E':
        return word(weekday_, kWeekdayNames, 0);
      case 'Z':
        return offset();
      default:
        return skip({&token.literal, 1});
    }
  }

  bool skip(std::string_view text) {
    if (!absl::StartsWithIgnoreCase(rest_, text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string_view take_digits(size_t most) {
    const std::string_view digits =
        rest_.substr(0, std::min(most, rest_.find_first_not_of("0123456789")));
    rest_.remove_prefix(digits.size());
    return digits;
  }

  bool number(std::int64_t& field, size_t digits, std::int64_t least, std::int64_t most) {
    field = parse_integer(take_digits(digits)).value_or(-1);
    return field >= least && field <= most;
  }

  bool year(size_t width, bool is_packed) {
    const size_t before = rest_.size();
    if (!number(year_, is_packed ? width : 9, 0, 9999)) return false;
    if (width == 2 && before - rest_.size() == 2) {
      const std::int64_t earliest = absl::ToCivilYear(absl::Now(), absl::UTCTimeZone()).year() - 80;
      year_ = earliest + ((year_ + 100 - (earliest % 100)) % 100);
    }
    return true;
  }

  bool fraction(size_t width) {
    std::string digits(take_digits(width));
    if (digits.empty()) return false;
    digits.resize(3, '0');
    millis_ = parse_integer(digits).value_or(0);
    return true;
  }

  bool word(std::int64_t& field, std::span<const std::string_view> names, std::int64_t first) {
    const auto found = std::ranges::find_if(
        names, [&](std::string_view name) { return skip(name) || skip(name.substr(0, 3)); });
    field = first + (found - names.begin());
    return found != names.end();
  }

  bool offset() {
    if (skip("Z")) return true;
    const bool is_west = skip("-");
    std::int64_t hours = 0;
    std::int64_t minutes = 0;
    if ((!is_west && !skip("+")) || !number(hours, 2, 0, 23)) return false;
    const bool has_minutes = skip(":") || (!rest_.empty() && absl::ascii_isdigit(rest_.front()));
    if (has_minutes && !number(minutes, 2, 0, 59)) return false;
    offset_ = ((hours * 60) + minutes) * (is_west ? -60 : 60);
    return true;
  }

  std::string_view rest_;
  std::int64_t year_ = 1970;
  std::int64_t month_ = 1;
  std::int64_t day_ = 1;
  std::int64_t weekday_ = 0;
  std::int64_t half_ = 0;
  std::int64_t hour_ = 0;
  std::int64_t minute_ = 0;
  std::int64_t second_ = 0;
  std::int64_t millis_ = 0;
  std::int64_t offset_ = 0;
};

std::optional<Int128> read_millis(std::string_view text) {
  const size_t point = std::min(text.find('.'), text.size());
  const std::optional<std::int64_t> millis = parse_integer(text.substr(0, point));
  if (!millis || text.find_first_not_of("0123456789", point + 1) != std::string_view::npos)
    return std::nullopt;
  return Int128{*millis} * kNanosPerMilli;
}

}  // namespace

TimestampFormats::TimestampFormats(const Layout& layout) {
  for (const std::string& text : split_patterns(parameter(layout.properties, "timestamp.formats")))
    patterns_.push_back(tokens_of(absl::EqualsIgnoreCase(text, "millis") ? "" : text));
}

std::optional<Int128> TimestampFormats::read(std::string_view text) const {
  for (const std::vector<Token>& pattern : patterns_) {
    const std::optional<Int128> found =
        pattern.empty() ? read_millis(text) : Match(text).read(pattern);
    if (found) return found;
  }
  return read_plain_timestamp(text);
}

}  // namespace skep::query
