#include "model/key_values.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <chrono>
#include <limits>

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

constexpr std::int64_t kTicksPerDay = 2 * std::chrono::microseconds(std::chrono::days(1)).count();

/// Half microseconds from 1970 to `yyyy-mm-dd[ hh:mm:ss[.f]]`, in no time zone. Nanoseconds would
/// overflow, so an odd number stands for any time between two whole microseconds.
std::optional<std::int64_t> parse_time(std::string_view text) {
  namespace chrono = std::chrono;
  const int year = take_digits(text, 4);
  const int month = take_field(text, "-");
  const int day = take_field(text, "-");
  if (std::min({year, month, day}) < 0) return std::nullopt;
  const auto date = chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  chrono::microseconds time = chrono::sys_days(date).time_since_epoch();
  if (text.empty()) return 2 * time.count();

  const int hour = take_field(text, text.starts_with('T') ? "T" : " ");
  const int minute = take_field(text, ":");
  const int second = take_field(text, ":");
  if (std::min({hour, minute, second}) < 0 || hour > 23 || std::max(minute, second) > 59) {
    return std::nullopt;
  }
  time += chrono::hours(hour) + chrono::minutes(minute) + chrono::seconds(second);
  bool is_finer = false;
  if (absl::ConsumePrefix(&text, ".")) {
    constexpr size_t kMicrosecondDigits = 6;
    std::string fraction(text.substr(0, text.find_first_not_of("0123456789")));
    text.remove_prefix(fraction.size());
    is_finer = fraction.find_first_not_of('0', kMicrosecondDigits) != std::string::npos;
    fraction.resize(kMicrosecondDigits, '0');
    time += chrono::microseconds(std::stoi(fraction));
  }
  if (!text.empty()) return std::nullopt;
  return 2 * time.count() + (is_finer ? 1 : 0);
}

/// Since Hive 3, a few words are false and every other is true.
std::optional<std::int64_t> parse_boolean(std::string_view text) {
  if (text == kDefaultPartition) return std::nullopt;
  const std::string word = absl::AsciiStrToLower(text);
  return word == "false" || word == "off" || word == "no" || word == "0" ? 0 : 1;
}

struct Decimal {
  std::int64_t unscaled;
  bool is_exact;
};

/// `[sign]digits[.digits][e[sign]digits]` in units of its last place, with halves rounded outwards.
std::optional<Decimal> parse_decimal(std::string_view text, std::int64_t precision,
                                     std::int64_t scale) {
  constexpr std::int64_t kMaxExponent = 99;
  text = absl::StripAsciiWhitespace(text);
  const bool is_negative = absl::ConsumePrefix(&text, "-");
  if (!is_negative) absl::ConsumePrefix(&text, "+");
  const size_t mark = text.find_first_of("eE");
  const auto exponent = mark == std::string_view::npos ? 0 : parse_integer(text.substr(mark + 1));
  std::string digits(text.substr(0, mark));
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (!exponent || *exponent < -kMaxExponent || *exponent > kMaxExponent || digits.empty() ||
      !std::ranges::all_of(digits, absl::ascii_isdigit)) {
    return std::nullopt;
  }

  // Zeros on both sides keep the cut within the digits, whatever the exponent.
  const std::string zeros(static_cast<size_t>(kMaxExponent + scale + 1), '0');
  digits = absl::StrCat(zeros, digits, zeros);
  const auto cut = static_cast<size_t>(std::ssize(zeros) + *exponent + scale) + point;
  const auto kept = parse_integer(std::string_view(digits).substr(0, cut));
  const auto most = *parse_integer(std::string(static_cast<size_t>(precision), '9'));
  const int carry = digits[cut] >= '5' ? 1 : 0;
  if (!kept || *kept > most - carry) return std::nullopt;
  return Decimal{(*kept + carry) * (is_negative ? -1 : 1),
                 digits.find_first_not_of('0', cut) == std::string::npos};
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

Numbering::Numbering(std::string_view column_type) : type_(key_type(column_type)) {
  const std::string base = base_type(column_type);
  if (base == "date") kind_ = Kind::kDate;
  if (base == "boolean") kind_ = Kind::kBoolean;
  if (base != "decimal") return;
  const std::vector<std::string_view> parts =
      absl::StrSplit(column_type, absl::ByAnyChar("(,) "), absl::SkipEmpty());
  if (parts.size() > 1) precision_ = parse_integer(parts[1]).value_or(-1);
  if (parts.size() > 2) scale_ = parse_integer(parts[2]).value_or(-1);
  if (precision_ > 0 && precision_ <= std::numeric_limits<std::int64_t>::digits10 && scale_ >= 0 &&
      scale_ <= precision_) {
    kind_ = Kind::kDecimal;
  }
}

std::optional<std::int64_t> Numbering::operator()(std::string_view text) const {
  if (kind_ == Kind::kBoolean) return parse_boolean(text);
  if (kind_ == Kind::kDecimal) {
    const auto decimal = parse_decimal(text, precision_, scale_);
    return decimal ? std::optional(decimal->unscaled) : std::nullopt;
  }
  const auto number = ordinal(type_, text);
  if (!number || kind_ != Kind::kDate) return number;
  return *number - (*number % kTicksPerDay + kTicksPerDay) % kTicksPerDay;
}

std::optional<std::int64_t> Numbering::exactly(std::string_view text) const {
  const auto number = (*this)(text);
  if (!number) return std::nullopt;
  const bool is_exact =
      kind_ == Kind::kDecimal
          ? parse_decimal(text, precision_, scale_)->is_exact
          : type_ != KeyType::kTime || (*number % 2 == 0 && number == parse_time(text));
  return is_exact ? number : std::nullopt;
}

std::string_view unpadded(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::vector<KeyColumn> key_columns(const std::vector<hms::FieldSchema>& keys,
                                   std::span<const std::string_view> names) {
  std::vector<KeyColumn> columns;
  std::vector<std::string_view> unread(names.begin(), names.end());
  absl::flat_hash_map<std::string_view, size_t> positions;
  for (const hms::FieldSchema& key : keys) {
    const Numbering number_of(key.type);
    KeyColumn& column = columns.emplace_back();
    positions.clear();
    for (size_t row = 0; row < unread.size(); ++row) {
      const std::string_view part = unread[row].substr(0, unread[row].find('/'));
      unread[row].remove_prefix(std::min(unread[row].size(), part.size() + 1));
      const auto [position, is_new] = positions.try_emplace(part, column.size());
      if (is_new) {
        std::string text = unescape_partition_text(part.substr(part.find('=') + 1));
        const auto number = number_of(text);
        column.push_back({std::move(text), number, {}});
      }
      column[position->second].rows.set(row);
    }
  }
  return columns;
}

}  // namespace skep
