#include "query/functions/time/date_pattern.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "base/error.h"
#include "query/functions/time/days.h"

namespace skep::query {
namespace {

using Part = DatePattern::Part;

constexpr std::string_view kNumberLetters = "yYMLwWDdFuHkKhmsS";
constexpr std::string_view kWordLetters = "GEazZX";

struct Fields {
  explicit Fields(const Moment& moment)
      : days(floor_divide(moment.seconds, kSecondsPerDay)),
        civil(Civil::of_hybrid(days)),
        second_of_day(floor_remainder(moment.seconds, kSecondsPerDay)),
        hour(second_of_day / 3600),
        millisecond(moment.nanos / 1'000'000) {}

  std::int64_t days;
  Civil civil;
  std::int64_t second_of_day;
  std::int64_t hour;
  std::int64_t millisecond;
};

std::int64_t number_of(char letter, const Fields& at) {
  switch (letter) {
    case 'y':
      return year_of_era(at.civil.year);
    case 'Y':
      return Week::american(at.days).year;
    case 'M':
    case 'L':
      return at.civil.month;
    case 'w':
      return Week::american(at.days).number;
    case 'W':
      return (at.civil.day + 12 - weekday(at.days)) / 7;
    case 'D':
      return at.days - Civil{at.civil.year, 1, 1}.hybrid_days() + 1;
    case 'd':
      return at.civil.day;
    case 'F':
      return (at.civil.day + 6) / 7;
    case 'u':
      return at.days - week_start(at.days, kMonday) + 1;
    case 'H':
      return at.hour;
    case 'k':
      return (at.hour + 23) % 24 + 1;
    case 'K':
      return at.hour % 12;
    case 'h':
      return (at.hour + 11) % 12 + 1;
    case 'm':
      return at.second_of_day / 60 % 60;
    case 's':
      return at.second_of_day % 60;
    default:
      return at.millisecond;
  }
}

std::string_view words_of(const Part& part, const Fields& at) {
  const size_t length = part.count < 4 ? 3 : std::string_view::npos;
  switch (part.letter) {
    case 'G':
      return at.civil.year > 0 ? "AD" : "BC";
    case 'M':
    case 'L':
      return kMonthNames.at(static_cast<size_t>(at.civil.month - 1)).substr(0, length);
    case 'E':
      return kWeekdayNames.at(static_cast<size_t>(weekday(at.days))).substr(0, length);
    case 'a':
      return at.hour < 12 ? "AM" : "PM";
    case 'z':
      return part.count < 4 ? "UTC" : "Coordinated Universal Time";
    case 'Z':
      return "+0000";
    case 'X':
      return "Z";
    default:
      return part.text;
  }
}

void append_number(std::string& out, const Part& part, std::int64_t number) {
  if ((part.letter == 'y' || part.letter == 'Y') && part.count == 2) number %= 100;
  if (number < 0) out.push_back('-');
  const absl::AlphaNum digits(std::abs(number));
  if (digits.size() < part.count) out.append(part.count - digits.size(), '0');
  out.append(digits.Piece());
}

bool is_valid(const Part& part) {
  if (part.letter == 'X') return part.count <= 3;
  return part.letter == 0 || absl::StrContains(kNumberLetters, part.letter) ||
         absl::StrContains(kWordLetters, part.letter);
}

}  // namespace

bool Part::is_number() const {
  if (letter == 'M' || letter == 'L') return count < 3;
  return letter != 0 && !absl::StrContains(kWordLetters, letter);
}

std::optional<DatePattern> DatePattern::compile(std::string_view pattern) {
  DatePattern result;
  std::vector<Part>& parts = result.parts_;
  bool is_quoted = false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    const bool is_doubled_quote = pattern.substr(i).starts_with("''");
    if (c == '\'' && !is_doubled_quote) {
      is_quoted = !is_quoted;
      continue;
    }
    if (is_doubled_quote) ++i;
    const char letter = !is_quoted && absl::ascii_isalpha(static_cast<unsigned char>(c)) ? c : '\0';
    if (parts.empty() || parts.back().letter != letter) parts.emplace_back().letter = letter;
    ++parts.back().count;
    if (letter == 0) parts.back().text.push_back(c);
  }
  if (is_quoted || !std::ranges::all_of(parts, is_valid)) return std::nullopt;
  return result;
}

const DatePattern& DatePattern::cached(std::string_view pattern) {
  thread_local std::string latest;
  thread_local DatePattern compiled;
  if (pattern != latest) {
    std::optional<DatePattern> found = compile(pattern);
    if (!found) fail(ErrorKind::kInvalidInput, "'", pattern, "' is not a pattern for dates");
    compiled = std::move(*found);
    latest = pattern;
  }
  return compiled;
}

std::string DatePattern::format(Int128 timestamp) const {
  const Fields at(Moment::of(timestamp));
  std::string out;
  for (const Part& part : parts_) {
    if (part.is_number()) {
      append_number(out, part, number_of(part.letter, at));
    } else {
      out.append(words_of(part, at));
    }
  }
  return out;
}

}  // namespace skep::query
