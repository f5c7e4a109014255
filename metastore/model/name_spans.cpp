#include "model/name_spans.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <chrono>

namespace skep {
namespace {

namespace chrono = std::chrono;

constexpr int kFirstLongYear = 1000;
constexpr int kLastYear = 9999;

/// From `first` to the last name that starts with `last`. No UTF-8 text has the byte FF.
NameSpan through(const std::string& first, const std::string& last) {
  return {first, last + '\xFF'};
}

NameSpan rare_names_starting_with(const std::string& start) {
  NameSpan span = names_starting_with(start);
  span.is_rare = true;
  return span;
}

/// The start of a bound that a name spells as it is. A short one is enough, and gives few spans.
std::string plain_start(const std::string* bound) {
  constexpr size_t kLongest = 24;
  if (bound == nullptr) return "";
  const std::string start = bound->substr(0, kLongest);
  const auto is_plain = [](const char& character) {
    return absl::ascii_isascii(static_cast<unsigned char>(character)) &&
           escape_partition_text({&character, 1}).size() == 1;
  };
  return {start.begin(), std::ranges::find_if_not(start, is_plain)};
}

std::vector<NameSpan> spans_of_integers(const std::string& head, KeyBounds<std::int64_t> bounds) {
  if (bounds.least == nullptr || bounds.greatest == nullptr || *bounds.least <= 0)
    return {names_starting_with(head)};
  const std::string first = absl::StrCat(head, *bounds.least);
  const std::string last = absl::StrCat(head, *bounds.greatest);
  if (first.size() != last.size()) return {names_starting_with(head)};
  return {through(head + "+", head + "0"), through(first, last)};
}

/// Counted from the year 0. A time is a number of half microseconds.
int month_of(std::int64_t time) {
  using Ticks = chrono::duration<std::int64_t, std::ratio<1, 2'000'000>>;
  const chrono::sys_days day(chrono::floor<chrono::days>(Ticks(time)));
  const chrono::year_month_day date(
      std::clamp(day, chrono::sys_days(chrono::year(0) / 1 / 1),
                 chrono::sys_days(chrono::year(kLastYear) / 12 / 31)));
  return static_cast<int>(date.year()) * 12 +
         static_cast<int>(static_cast<unsigned>(date.month())) - 1;
}

/// A year of four digits has one spelling, and a month has two.
std::vector<NameSpan> spans_of_times(const std::string& head, KeyBounds<std::int64_t> bounds) {
  const int first = bounds.least == nullptr ? 0 : month_of(*bounds.least);
  const int last = bounds.greatest == nullptr ? kLastYear * 12 + 11 : month_of(*bounds.greatest);
  if (first / 12 < kFirstLongYear) return {names_starting_with(head)};
  std::vector<NameSpan> spans;
  for (int month = first; month <= last;) {
    const int year = month / 12;
    if (const int whole_years = month % 12 == 0 ? (last + 1 - month) / 12 : 0; whole_years > 0) {
      spans.push_back(
          through(absl::StrCat(head, year), absl::StrCat(head, year + whole_years - 1)));
      month += whole_years * 12;
      continue;
    }
    const auto start = [&](absl::PadSpec padding) {
      return absl::StrCat(head, year, "-", absl::Dec(month % 12 + 1, padding), "-");
    };
    spans.push_back(names_starting_with(start(absl::kZeroPad2)));
    if (const std::string unpadded = start(absl::kNoPad); unpadded != spans.back().first)
      spans.push_back(rare_names_starting_with(unpadded));
    ++month;
  }
  return spans;
}

}  // namespace

std::string NameSpan::text_after() const {
  // Every name has an `=`.
  std::string text = end;
  while (!text.empty() && static_cast<unsigned char>(text.back()) > '~') text.pop_back();
  if (!text.empty()) ++text.back();
  return text;
}

NameSpan names_starting_with(const std::string& start) { return through(start, start); }

std::vector<NameSpan> spans_of_texts(const std::string& head, KeyBounds<std::string> bounds) {
  const std::string least = plain_start(bounds.least);
  const std::string greatest = plain_start(bounds.greatest);
  std::vector<NameSpan> spans = {through(head + least, head + greatest)};
  // A value may leave a bound at an escaped character, which sorts as `%`, or by ending.
  for (size_t shared = 0; shared < least.size(); ++shared)
    spans.push_back(rare_names_starting_with(absl::StrCat(head, least.substr(0, shared), "%")));
  for (size_t shared = 0; shared < greatest.size(); ++shared) {
    const std::string start = head + greatest.substr(0, shared);
    if (greatest[shared] < '%') spans.push_back(rare_names_starting_with(start + "%"));
    if (greatest[shared] < '/') spans.push_back(rare_names_starting_with(start + "/"));
  }
  return spans;
}

std::vector<NameSpan> spans_of_numbers(const std::string& head, KeyType type,
                                       KeyBounds<std::int64_t> bounds) {
  if (type == KeyType::kInteger) return spans_of_integers(head, bounds);
  if (type == KeyType::kTime) return spans_of_times(head, bounds);
  return {names_starting_with(head)};
}

}  // namespace skep
