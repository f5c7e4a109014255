#include "model/key_values.h"

#include <absl/strings/strip.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <chrono>
#include <unordered_map>

#include "base/text.h"
#include "model/column_type.h"

namespace skep {
namespace {

/// Takes one to `most` digits off `text`; -1 if there are none.
int take_digits(std::string_view& text, size_t most) {
  const size_t length = std::min({most, text.size(), text.find_first_not_of("0123456789")});
  const auto number = parse_integer(text.substr(0, length));
  text.remove_prefix(length);
  return static_cast<int>(number.value_or(-1));
}

int take_field(std::string_view& text, std::string_view separator) {
  return absl::ConsumePrefix(&text, separator) ? take_digits(text, 2) : -1;
}

/// Microseconds from 1970 to `yyyy-mm-dd[ hh:mm:ss[.f]]`, in no time zone.
std::optional<std::int64_t> parse_time(std::string_view text) {
  namespace chrono = std::chrono;
  const int year = take_digits(text, 4);
  const int month = take_field(text, "-");
  const int day = take_field(text, "-");
  if (std::min({year, month, day}) < 0) return std::nullopt;
  const auto date = chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  chrono::microseconds time = chrono::sys_days(date).time_since_epoch();
  if (text.empty()) return time.count();

  const int hour = take_field(text, text.starts_with('T') ? "T" : " ");
  const int minute = take_field(text, ":");
  const int second = take_field(text, ":");
  if (std::min({hour, minute, second}) < 0 || hour > 23 || std::max(minute, second) > 59) {
    return std::nullopt;
  }
  time += chrono::hours(hour) + chrono::minutes(minute) + chrono::seconds(second);
  if (absl::ConsumePrefix(&text, ".")) {
    constexpr size_t kMicrosecondDigits = 6;
    std::string fraction(text.substr(0, text.find_first_not_of("0123456789")));
    text.remove_prefix(fraction.size());
    fraction.resize(kMicrosecondDigits, '0');
    time += chrono::microseconds(std::stoi(fraction));
  }
  if (!text.empty()) return std::nullopt;
  return time.count();
}

}  // namespace

KeyType key_type(std::string_view column_type) {
  const std::string base = base_type(column_type);
  if (is_string_type(base)) return KeyType::kString;
  if (is_integer_type(base)) return KeyType::kInteger;
  if (base == "date" || base == "timestamp") return KeyType::kTime;
  return KeyType::kOther;
}

std::optional<std::int64_t> ordinal(KeyType type, std::string_view text) {
  if (type == KeyType::kInteger) return parse_integer(text);
  if (type == KeyType::kTime) return parse_time(text);
  return std::nullopt;
}

std::vector<KeyColumn> key_columns(const std::vector<hms::FieldSchema>& keys,
                                   std::span<const std::string_view> names) {
  std::vector<KeyColumn> columns;
  std::vector<std::string_view> unread(names.begin(), names.end());
  for (const hms::FieldSchema& key : keys) {
    const KeyType type = key_type(key.type);
    KeyColumn& column = columns.emplace_back();
    std::unordered_map<std::string_view, size_t> positions;
    for (size_t row = 0; row < unread.size(); ++row) {
      const std::string_view part = unread[row].substr(0, unread[row].find('/'));
      unread[row].remove_prefix(std::min(unread[row].size(), part.size() + 1));
      const auto [position, is_new] = positions.try_emplace(part, column.size());
      if (is_new) {
        std::string text = unescape_partition_text(part.substr(part.find('=') + 1));
        const auto number = ordinal(type, text);
        column.push_back({std::move(text), number, {}});
      }
      column[position->second].rows.set(row);
    }
  }
  return columns;
}

}  // namespace skep
