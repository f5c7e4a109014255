#include "query/value/calendar.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>

#include "query/value/java_string.h"

namespace skep::query {
namespace {

constexpr std::int64_t kFirstGregorianDay = -141'427;  // 1582-10-15
// The days from 1 March of the year 0, in each calendar, to 1970.
constexpr std::int64_t kGregorianOrigin = 719'468;
constexpr std::int64_t kJulianOrigin = 719'470;
constexpr std::int64_t kMaxInt = std::numeric_limits<std::int32_t>::max();

// A year that starts in March has its leap day last, which makes the months' lengths regular.
struct MarchYear {
  static MarchYear of(const Civil& civil) {
    const std::int64_t month = floor_remainder(civil.month - 3, 12);
    return {.year = civil.year + floor_divide(civil.month - 3, 12),
            .day = (153 * month + 2) / 5 + civil.day - 1};
  }

  [[nodiscard]] Civil civil() const {
    const std::int64_t month = (5 * day + 2) / 153;
    return {.year = month < 10 ? year : year + 1,
            .month = month < 10 ? month + 3 : month - 9,
            .day = day - (153 * month + 2) / 5 + 1};
  }

  std::int64_t year;
  std::int64_t day;
};

// Reads text from the left. After its first mismatch it stays failed.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool is_good() const { return is_good_; }
  [[nodiscard]] bool is_done() const { return is_good_ && rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  void require(bool condition) { is_good_ = is_good_ && condition; }
  void expect(char wanted) { require(take(wanted)); }
  bool take(char wanted) {
    if (rest_.empty() || rest_.front() != wanted) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::int64_t digits(size_t least, size_t most, std::int64_t limit = kMaxInt) {
    std::int64_t number = 0;
    size_t count = 0;
    for (; count < most && count < rest_.size() && is_digit(rest_[count]); ++count) {
      number = number * 10 + (rest_[count] - '0');
    }
    rest_.remove_prefix(count);
    require(count >= least && number <= limit);
    return is_good_ ? number : 0;
  }

  std::int64_t signed_digits(size_t most) {
    if (!take('-')) return digits(1, most);
    const std::int64_t number = digits(1, most);
    require(number != 0);
    return -number;
  }

  /// A point and up to nine digits, as nanoseconds. Zero if there is no point.
  std::int64_t fraction(size_t least) {
    if (!take('.')) return 0;
    const size_t before = rest_.size();
    std::int64_t nanos = digits(least, 9);
    for (size_t count = before - rest_.size(); count < 9; ++count) nanos *= 10;
    return nanos;
  }

  void skip_digits() {
    while (!rest_.empty() && is_digit(rest_.front())) rest_.remove_prefix(1);
  }

  /// Of an interval, where Hive also takes a bar for a plus.
  int sign() { return take('+') || take('|') || !take('-') ? 1 : -1; }

 private:
  static bool is_digit(char c) { return c >= '0' && c <= '9'; }

  std::string_view rest_;
  bool is_good_ = true;
};

Int128 timestamp_at(std::int64_t days, std::int64_t seconds, std::int64_t nanos) {
  return Int128{days * kSecondsPerDay + seconds} * kNanosPerSecond + nanos;
}

// Fields may be short, and roll over: 2023-2-30 is in March.
std::int64_t lenient_date(Cursor& in) {
  Civil civil;
  civil.year = in.signed_digits(10);
  in.expect('-');
  civil.month = in.signed_digits(2);
  in.expect('-');
  civil.day = in.signed_digits(2);
  const std::int64_t days = civil.days();
  in.require(std::abs(days) < kMaxInt - 10);  // Room for hours that roll over.
  return days;
}

std::optional<Int128> lenient_timestamp(std::string_view text) {
  Cursor in(text);
  const std::int64_t days = lenient_date(in);
  in.expect(' ');
  std::int64_t seconds = in.signed_digits(2) * 3600;
  in.expect(':');
  seconds += in.signed_digits(2) * 60;
  in.expect(':');
  seconds += in.signed_digits(2);
  const std::int64_t nanos = in.fraction(1);
  if (!in.is_done()) return std::nullopt;
  return timestamp_at(days, seconds, nanos);
}

Civil padded_date(Cursor& in) {
  Civil civil;
  civil.year = in.digits(4, 4);
  in.expect('-');
  civil.month = in.digits(2, 2, 12);
  in.expect('-');
  civil.day = in.digits(2, 2, 31);
  in.require(civil.month > 0 && civil.day > 0);
  return civil;
}

std::int64_t padded_hours_and_minutes(Cursor& in) {
  const std::int64_t hours = in.digits(2, 2, 23);
  in.expect(':');
  return hours * 3600 + in.digits(2, 2, 59) * 60;
}

std::optional<Int128> iso_timestamp(std::string_view text) {
  Cursor in(text);
  const Civil civil = padded_date(in);
  in.require(in.take('T') || in.take('t'));
  std::int64_t seconds = padded_hours_and_minutes(in);
  std::int64_t nanos = 0;
  if (in.take(':')) {
    seconds += in.digits(2, 2, 59);
    nanos = in.fraction(0);
  }
  if (!in.is_done() || Civil::of(civil.days()).day != civil.day) return std::nullopt;
  return timestamp_at(civil.days(), seconds, nanos);
}

bool names_zone(std::string_view text) {
  Cursor in(text);
  if (in.take('+') || in.take('-')) {
    in.digits(1, 2, 18);
    in.expect(':');
    in.digits(2, 2, 59);
    if (in.take(':')) in.digits(2, 2, 59);
    return in.is_done();
  }
  return !text.empty() && absl::ascii_isupper(static_cast<unsigned char>(text.front())) &&
         (TimeZone::offset_of_abbreviation(text) || TimeZone::find(text));
}

// The zone is checked, and then dropped.
std::optional<Int128> zoned_timestamp(std::string_view text) {
  Cursor in(text);
  const Civil civil = padded_date(in);
  std::int64_t seconds = 0;
  std::int64_t nanos = 0;
  if (in.take(' ')) {
    seconds = padded_hours_and_minutes(in);
    in.expect(':');
    seconds += in.digits(2, 2, 59);
    nanos = in.fraction(1);
    in.take(' ');
  }
  if (!in.is_good() || !names_zone(in.rest())) return std::nullopt;
  const std::int64_t last_of_month = Civil{civil.year, civil.month + 1, 0}.days();
  return timestamp_at(std::min(civil.days(), last_of_month), seconds, nanos);
}

// Drops what is between the ninth place of the fraction and the zone.
std::string without_excess_places(std::string_view text) {
  std::string result(text);
  const size_t point = text.find('.');
  if (point == std::string_view::npos) return result;
  const size_t space = text.find(' ');
  const size_t end = space == std::string_view::npos
                         ? text.size()
                         : std::min(text.find(' ', space + 1), text.size());
  if (end > point + 10) result.erase(point + 10, end - point - 10);
  return result;
}

void append_pair(std::string& out, std::int64_t number) {
  out.push_back(static_cast<char>('0' + number / 10));
  out.push_back(static_cast<char>('0' + number % 10));
}

void append_clock(std::string& out, std::int64_t second_of_day) {
  out.push_back(' ');
  append_pair(out, second_of_day / 3600);
  out.push_back(':');
  append_pair(out, second_of_day / 60 % 60);
  out.push_back(':');
  append_pair(out, second_of_day % 60);
}

void append_nanos(std::string& out, std::int64_t nanos) {
  std::array<char, 10> text{'.'};
  for (size_t i = 9; i > 0; --i, nanos /= 10) text[i] = static_cast<char>('0' + nanos % 10);
  out.append(text.data(), text.size());
}

void append_civil(std::string& out, const Civil& civil) {
  const std::int64_t year_of_era = civil.year > 0 ? civil.year : 1 - civil.year;
  if (year_of_era > 9999) {
    absl::StrAppendFormat(&out, "+%d", year_of_era);
  } else {
    append_pair(out, year_of_era / 100);
    append_pair(out, year_of_era % 100);
  }
  out.push_back('-');
  append_pair(out, civil.month);
  out.push_back('-');
  append_pair(out, civil.day);
}

}  // namespace

Civil Civil::of(std::int64_t days) {
  const std::int64_t era = floor_divide(days + kGregorianOrigin, 146'097);
  const auto day = static_cast<std::uint32_t>(days + kGregorianOrigin - era * 146'097);
  const std::uint32_t year = (day - day / 1460 + day / 36'524 - day / 146'096) / 365;
  return MarchYear{.year = era * 400 + year, .day = day - (365 * year + year / 4 - year / 100)}
      .civil();
}

std::int64_t Civil::days() const {
  const MarchYear march = MarchYear::of(*this);
  return march.year * 365 + floor_divide(march.year, 4) - floor_divide(march.year, 100) +
         floor_divide(march.year, 400) + march.day - kGregorianOrigin;
}

Civil Civil::of_hybrid(std::int64_t days) {
  if (days >= kFirstGregorianDay) return of(days);
  const std::int64_t cycle = floor_divide(days + kJulianOrigin, 1461);
  const std::int64_t day = days + kJulianOrigin - cycle * 1461;
  const std::int64_t year = std::min<std::int64_t>(day / 365, 3);
  return MarchYear{.year = cycle * 4 + year, .day = day - 365 * year}.civil();
}

std::int64_t Civil::hybrid_days() const {
  if (const std::int64_t gregorian = days(); gregorian >= kFirstGregorianDay) return gregorian;
  const MarchYear march = MarchYear::of(*this);
  return march.year * 365 + floor_divide(march.year, 4) + march.day - kJulianOrigin;
}

std::int32_t from_hybrid_days(std::int32_t days) {
  if (days >= kFirstGregorianDay) return days;
  return static_cast<std::int32_t>(Civil::of_hybrid(days).days());
}

std::int32_t to_hybrid_days(std::int32_t days) {
  if (days >= kFirstGregorianDay) return days;
  return static_cast<std::int32_t>(Civil::of(days).hybrid_days());
}

Int128 from_hybrid_timestamp(Int128 timestamp) {
  if (timestamp >= 0) return timestamp;
  const std::int32_t days = date_of(timestamp);
  return timestamp + (Int128{from_hybrid_days(days)} - days) * kNanosPerDay;
}

Moment Moment::of(Int128 timestamp) {
  // The years 1678 to 2261 fit in 64 bits, whose division is many times faster.
  const auto narrow = static_cast<std::int64_t>(timestamp);
  std::int64_t seconds = narrow == timestamp
                             ? narrow / kNanosPerSecond
                             : static_cast<std::int64_t>(timestamp / kNanosPerSecond);
  auto nanos = static_cast<std::int64_t>(timestamp - Int128{seconds} * kNanosPerSecond);
  if (nanos < 0) {
    --seconds;
    nanos += kNanosPerSecond;
  }
  return {.seconds = seconds, .nanos = static_cast<std::int32_t>(nanos)};
}

std::int32_t date_of(Int128 timestamp) {
  return static_cast<std::int32_t>(floor_divide(Moment::of(timestamp).seconds, kSecondsPerDay));
}

std::optional<std::int32_t> read_plain_date(std::string_view text) {
  Cursor in(java_trim(text));
  const std::int64_t days = lenient_date(in);
  in.require(in.rest().empty() || in.take(' '));
  if (!in.is_good()) return std::nullopt;
  return static_cast<std::int32_t>(days);
}

std::optional<Int128> read_plain_timestamp(std::string_view text) {
  text = java_trim(text);
  if (const auto timestamp = lenient_timestamp(text)) return timestamp;
  return iso_timestamp(text);
}

std::optional<std::int32_t> read_date(std::string_view text) {
  if (const auto days = read_plain_date(text)) return days;
  if (const auto timestamp = read_timestamp(text)) return date_of(*timestamp);
  return std::nullopt;
}

std::optional<Int128> read_timestamp(std::string_view text) {
  if (const auto timestamp = read_plain_timestamp(text)) return timestamp;
  const std::string shortened = without_excess_places(java_trim(text));
  if (const auto timestamp = read_plain_timestamp(shortened)) return timestamp;
  if (const auto timestamp = zoned_timestamp(shortened)) return timestamp;
  if (const auto days = read_plain_date(shortened)) return timestamp_at(*days, 0, 0);
  return std::nullopt;
}

std::optional<std::int32_t> read_year_month(std::string_view text) {
  Cursor in(text);
  const int sign = in.sign();
  const std::int64_t years = in.digits(1, 18);
  in.expect('-');
  const std::int64_t months = in.digits(1, 18, 11);
  if (!in.is_done()) return std::nullopt;
  return static_cast<std::int32_t>(sign * (years * 12 + months));
}

std::optional<Int128> read_day_time(std::string_view text) {
  Cursor in(text);
  const int sign = in.sign();
  const std::int64_t days = in.digits(1, 18);
  in.expect(' ');
  std::int64_t seconds = in.digits(1, 18, 23) * 3600;
  in.expect(':');
  seconds += in.digits(1, 18, 59) * 60;
  in.expect(':');
  seconds += in.digits(1, 18);
  const bool has_fraction = in.rest().starts_with('.');
  const std::int64_t nanos = in.fraction(1);
  if (has_fraction) in.skip_digits();
  if (!in.is_done()) return std::nullopt;
  return sign * timestamp_at(days, seconds, nanos);
}

void append_date(std::string& out, std::int32_t days) { append_civil(out, Civil::of(days)); }

void append_timestamp(std::string& out, Int128 nanos) {
  const Moment moment = Moment::of(nanos);
  append_civil(out, Civil::of(floor_divide(moment.seconds, kSecondsPerDay)));
  append_clock(out, floor_remainder(moment.seconds, kSecondsPerDay));
  if (moment.nanos == 0) return;
  append_nanos(out, moment.nanos);
  while (out.back() == '0') out.pop_back();
}

void append_year_month(std::string& out, std::int32_t months) {
  absl::StrAppendFormat(&out, "%s%d-%d", months < 0 ? "-" : "", std::abs(months / 12),
                        std::abs(months % 12));
}

void append_day_time(std::string& out, Int128 nanos) {
  const Moment length = Moment::of(nanos < 0 ? -nanos : nanos);
  absl::StrAppendFormat(&out, "%s%d", nanos < 0 ? "-" : "", length.seconds / kSecondsPerDay);
  append_clock(out, length.seconds % kSecondsPerDay);
  append_nanos(out, length.nanos);
}

}  // namespace skep::query
