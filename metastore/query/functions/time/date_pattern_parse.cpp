#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/error.h"
#include "query/functions/time/date_pattern.h"
#include "query/functions/time/days.h"

namespace skep::query {
namespace {

using Part = DatePattern::Part;

constexpr std::array<std::string_view, 2> kEras = {"BC", "AD"};
constexpr std::int64_t kMillisPerDay = kSecondsPerDay * 1000;

struct Range {
  std::string_view letters;
  std::int64_t least;
  std::int64_t most;
};

constexpr auto kRanges = std::to_array<Range>({{"MLh", 1, 12},
                                               {"d", 1, 31},
                                               {"D", 1, 366},
                                               {"H", 0, 23},
                                               {"k", 1, 24},
                                               {"K", 0, 11},
                                               {"ms", 0, 59},
                                               {"u", 1, 7}});

bool is_in_range(char letter, std::int64_t number) {
  return std::ranges::none_of(kRanges, [&](const Range& range) {
    return absl::StrContains(range.letters, letter) &&
           (number < range.least || number > range.most);
  });
}

// What has been read, by the pattern's letters. Where fields disagree, the later one counts.
class Fields {
 public:
  void set(char letter, std::int64_t value) {
    at(letter) = {static_cast<std::int32_t>(value), ++count_};
  }
  void add(char letter, std::int32_t amount) { at(letter).value += amount; }

  [[nodiscard]] Int128 millis() const {
    const std::int64_t minutes = hour() * 60 + get('m', 0);
    const std::int64_t seconds = minutes * 60 + get('s', 0) - get('Z', 0);
    return Int128{days()} * kMillisPerDay + Int128{seconds} * 1000 + get('S', 0);
  }

  /// Whether its month and its year have such a day.
  [[nodiscard]] bool has_real_day() const {
    const char letter = deciding_letter();
    if (order('Y') > order('y') || (letter != 'd' && letter != 'D')) return true;
    const Civil found = Civil::of_hybrid(days());
    return letter == 'd' ? found.day == get('d', 1) : found.year == year();
  }

 private:
  struct Entry {
    std::int64_t value = 0;
    std::int32_t order = 0;  ///< Zero if it was not read.
  };

  Entry& at(char letter) { return entries_.at(static_cast<size_t>(letter - 'A')); }
  [[nodiscard]] const Entry& at(char letter) const {
    return entries_.at(static_cast<size_t>(letter - 'A'));
  }
  [[nodiscard]] std::int32_t order(char letter) const { return at(letter).order; }
  [[nodiscard]] std::int32_t order(char first, char second) const {
    return order(first) == 0 || order(second) == 0 ? 0 : std::max(order(first), order(second));
  }
  [[nodiscard]] std::int64_t get(char letter, std::int64_t otherwise) const {
    return order(letter) == 0 ? otherwise : at(letter).value;
  }

  [[nodiscard]] std::int64_t year() const {
    return get('G', 1) == 1 ? get('y', 1970) : 1 - get('y', 1970);
  }

  [[nodiscard]] std::int64_t hour() const {
    return order('H') > order('h', 'a') ? get('H', 0) : get('h', 0) + 12 * get('a', 0);
  }

  // The letter by which the day is found: of the month, of the year, or of some week.
  [[nodiscard]] char deciding_letter() const {
    using Choice = std::pair<std::int32_t, char>;
    const Choice whole = std::max({Choice{order('d'), 'd'},
                                   {order('D'), 'D'},
                                   {order('w', 'E'), 'w'},
                                   {order('W', 'E'), 'W'},
                                   {order('F', 'E'), 'F'}});
    if (whole.first > 0) return whole.second;
    const Choice partial = std::max(
        {Choice{order('w'), 'w'}, {order('W'), 'W'}, {std::max(order('F'), order('E')), 'F'}});
    return partial.first > 0 ? partial.second : 'd';
  }

  [[nodiscard]] std::int64_t in_week(std::int64_t year, std::int64_t month, char week) const {
    return week_start(Civil{year, month, 1}.hybrid_days(), kSunday) + 7 * (get(week, 1) - 1) +
           get('E', kSunday);
  }

  [[nodiscard]] std::int64_t days() const {
    if (order('Y') > order('y')) return in_week(get('Y', 0), 1, 'w');
    const std::int64_t year = this->year();
    const std::int64_t month = get('M', 1);
    switch (deciding_letter()) {
      case 'D':
        return Civil{year, 1, 1}.hybrid_days() + get('D', 1) - 1;
      case 'w':
        return in_week(year, 1, 'w');
      case 'W':
        return in_week(year, month, 'W');
      case 'F':
        return week_start(Civil{year, month, 1}.hybrid_days() + 7 * get('F', 1) - 1,
                          get('E', kSunday));
      default:
        return Civil{year, month, get('d', 1)}.hybrid_days();
    }
  }

  std::array<Entry, 'z' - 'A' + 1> entries_{};
  std::int32_t count_ = 0;
};

class Parser {
 public:
  Parser(std::string_view text, Int128 now) : rest_(text), now_(now) {}

  /// A number that `is_abutted` by another has only as many characters as its part has letters.
  bool read(const Part& part, bool is_abutted) {
    if (part.letter == 0) return absl::ConsumePrefix(&rest_, part.text);
    const size_t blanks = rest_.find_first_not_of(" \t");
    if (blanks == std::string_view::npos) return false;
    if (is_abutted && part.is_number() && (part.count > rest_.size() || blanks > part.count)) {
      return false;
    }
    rest_.remove_prefix(blanks);
    if (!part.is_number()) return read_words(part);
    return read_number(part, is_abutted ? part.count - blanks : rest_.size());
  }

  std::optional<std::int64_t> finish() {
    if (has_ambiguous_year_ && fields_.millis() * 1'000'000 < century_start())
      fields_.add('y', 100);
    if (!rest_.empty() || !fields_.has_real_day()) return std::nullopt;
    return static_cast<std::int64_t>(fields_.millis());
  }

 private:
  std::optional<std::int64_t> digits(size_t least, size_t most) {
    std::int64_t number = 0;
    size_t count = 0;
    for (; count < std::min(most, rest_.size()); ++count) {
      if (!absl::ascii_isdigit(static_cast<unsigned char>(rest_[count]))) break;
      if (count == 18) return std::nullopt;
      number = number * 10 + (rest_[count] - '0');
    }
    if (count < least) return std::nullopt;
    rest_.remove_prefix(count);
    return number;
  }

  [[nodiscard]] Int128 century_start() const {
    const std::int32_t today = date_of(now_);
    return now_ + midnight(plus_months(today, std::int64_t{-80} * 12) - today);
  }

  std::int64_t in_century(std::int64_t short_year) {
    const std::int64_t first = Civil::of(date_of(century_start())).year;
    has_ambiguous_year_ = short_year == first % 100;
    return first + floor_remainder(short_year - first, 100);
  }

  bool read_number(const Part& part, size_t most) {
    const size_t before = rest_.size();
    const bool is_negative = most > 0 && absl::ConsumePrefix(&rest_, "-");
    const auto magnitude = digits(1, is_negative ? most - 1 : most);
    if (!magnitude) return false;
    const std::int64_t number = is_negative ? -*magnitude : *magnitude;
    if (!is_in_range(part.letter, number)) return false;
    switch (part.letter) {
      case 'y':
      case 'Y': {
        const bool is_short = part.count <= 2 && !is_negative && before - rest_.size() == 2;
        fields_.set(part.letter, is_short ? in_century(number) : number);
        break;
      }
      case 'L':
        fields_.set('M', number);
        break;
      case 'k':
        fields_.set('H', number == 24 ? 0 : number);
        break;
      case 'h':
        fields_.set('h', number == 12 ? 0 : number);
        break;
      case 'K':
        fields_.set('h', number);
        break;
      case 'u':
        fields_.set('E', number == 7 ? kSunday : number);
        break;
      default:
        fields_.set(part.letter, number);
    }
    return true;
  }

  // A name in full or by its first three letters. `first` is the value of the first.
  bool read_name(char letter, std::span<const std::string_view> names, std::int64_t first) {
    for (const size_t length : {std::string_view::npos, size_t{3}}) {
      for (size_t i = 0; i < names.size(); ++i) {
        const std::string_view name = names[i].substr(0, length);
        if (!absl::StartsWithIgnoreCase(rest_, name)) continue;
        rest_.remove_prefix(name.size());
        fields_.set(letter, first + static_cast<std::int64_t>(i));
        return true;
      }
    }
    return false;
  }

  bool read_words(const Part& part) {
    switch (part.letter) {
      case 'G':
        return read_name('G', kEras, 0);
      case 'E':
        return read_name('E', kWeekdayNames, kSunday);
      case 'a':
        return read_name('a', kHalvesOfDay, 0);
      case 'X':
        return absl::ConsumePrefix(&rest_, "Z") ||
               read_offset(2, part.count == 3 ? ":" : "", part.count > 1);
      case 'z':
      case 'Z':
        return read_zone();
      default:
        return read_name('M', kMonthNames, 1);
    }
  }

  [[nodiscard]] bool is_at_sign() const { return rest_.starts_with('+') || rest_.starts_with('-'); }

  bool read_offset(size_t hour_digits, std::string_view separator, bool has_minutes) {
    if (!is_at_sign()) return false;
    const std::int64_t sign = rest_.front() == '-' ? -1 : 1;
    rest_.remove_prefix(1);
    const auto hours = digits(hour_digits, 2);
    if (!hours || *hours > 23 || !absl::ConsumePrefix(&rest_, separator)) return false;
    const auto minutes = has_minutes ? digits(2, 2) : 0;
    if (!minutes || *minutes > 59) return false;
    fields_.set('Z', sign * (*hours * 3600 + *minutes * 60));
    return true;
  }

  bool read_zone() {
    if (is_at_sign()) return read_offset(2, "", true);
    if (absl::ConsumePrefix(&rest_, "GMT")) return !is_at_sign() || read_offset(1, ":", true);
    const std::string_view name(rest_.begin(),
                                std::ranges::find_if_not(rest_, absl::ascii_isalpha));
    if (name.size() < 3) return false;
    const std::optional<int> offset = TimeZone::offset_of_abbreviation(name);
    // Java knows hundreds more, so that null might be the wrong answer.
    if (!offset) fail(ErrorKind::kUnsupported, "the zone name '", name, "' is not supported");
    rest_.remove_prefix(name.size());
    fields_.set('Z', *offset);
    return true;
  }

  std::string_view rest_;
  Int128 now_;
  Fields fields_;
  bool has_ambiguous_year_ = false;
};

}  // namespace

std::optional<std::int64_t> DatePattern::parse(std::string_view text, Int128 now) const {
  if (parts_.empty()) return std::nullopt;
  Parser parser(text, now);
  for (size_t i = 0; i < parts_.size(); ++i) {
    const bool is_abutted = i + 1 < parts_.size() && parts_[i + 1].is_number();
    if (!parser.read(parts_[i], is_abutted)) return std::nullopt;
  }
  return parser.finish();
}

}  // namespace skep::query
