#include "query/value/convert.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "query/value/calendar.h"
#include "query/value/java_string.h"
#include "query/value/numbers.h"
#include "query/value/print.h"

namespace skep::query {
namespace {

std::string_view without_trailing_spaces(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

template <class Held, class T>
Value held_as(const std::optional<T>& result) {
  return result ? Value{static_cast<Held>(*result)} : Value{};
}

Value if_in_range(Int128 number, Kind kind) {
  const std::int64_t kept = wrap_integer(static_cast<std::int64_t>(number), kind);
  return kept == number ? Value{kept} : Value{};
}

double seconds_of(Int128 timestamp) {
  const Moment moment = Moment::of(timestamp);
  return static_cast<double>(moment.seconds) +
         (static_cast<double>(moment.nanos) / static_cast<double>(kNanosPerSecond));
}

/// Of a boolean or an integer.
std::int64_t whole(const Value& value, const Type& from) {
  return from.kind == Kind::kBoolean ? static_cast<std::int64_t>(value.boolean()) : value.integer();
}

std::string text_of(const Value& value, const Type& from) {
  if (from.kind == Kind::kChar) return value.text();
  if (from.kind == Kind::kBoolean) return value.boolean() ? "TRUE" : "FALSE";
  if (from.kind != Kind::kDecimal) return printed(value, from);
  std::string text;
  append_trimmed_decimal(text, value.wide(), from.scale);
  return text;
}

bool to_boolean(const Value& value, const Type& from) {
  if (from.is_text()) {
    constexpr std::array<std::string_view, 5> kFalse = {"false", "off", "no", "0", ""};
    return std::ranges::none_of(
        kFalse, [&](std::string_view word) { return absl::EqualsIgnoreCase(word, value.text()); });
  }
  if (from.is_floating()) return value.real() != 0;
  return from.is_integer() ? value.integer() != 0 : value.wide() != 0;
}

/// Unlike a text file, a cast allows spaces round it.
std::optional<std::int64_t> integer_of_text(std::string_view text, Kind kind) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  return read_integer(without_trailing_spaces(text), kind);
}

Value to_integer(const Value& value, const Type& from, Kind kind) {
  if (from.is_text()) return held_as<std::int64_t>(integer_of_text(value.text(), kind));
  if (from.kind == Kind::kDecimal) {
    return if_in_range(value.wide() / power_of_ten(from.scale), kind);
  }
  if (from.kind == Kind::kTimestamp) return if_in_range(Moment::of(value.wide()).seconds, kind);
  if (!from.is_floating()) return {wrap_integer(whole(value, from), kind)};
  const std::int64_t number = saturate(value.real());
  if (kind == Kind::kBigint) return {number};
  using Limits = std::numeric_limits<std::int32_t>;
  return {wrap_integer(std::clamp<std::int64_t>(number, Limits::min(), Limits::max()), kind)};
}

Value to_double(const Value& value, const Type& from) {
  if (from.is_text()) return held_as<double>(read_double(value.text()));
  if (from.is_floating()) return value;
  if (from.kind == Kind::kDecimal) return {Decimal{value.wide(), from.scale}.to_double()};
  if (from.kind == Kind::kTimestamp) return {seconds_of(value.wide())};
  return {static_cast<double>(whole(value, from))};
}

/// It goes through a double only where that does not round twice.
Value to_float(const Value& value, const Type& from) {
  if (from.is_text() || from.kind == Kind::kDecimal) {
    return held_as<double>(read_float(text_of(value, from)));
  }
  return {double{from.is_integer() ? static_cast<float>(value.integer())
                                   : static_cast<float>(to_double(value, from).real())}};
}

Value to_decimal(const Value& value, const Type& from, const Type& to) {
  if (from.is_text()) return held_as<Int128>(read_decimal(value.text(), to));
  Decimal decimal;
  if (from.kind == Kind::kDecimal) {
    decimal = {value.wide(), from.scale};
  } else if (from.is_floating() || from.kind == Kind::kTimestamp) {
    const double number = to_double(value, from).real();
    if (!std::isfinite(number)) return {};
    decimal =
        from.kind == Kind::kFloat ? Decimal::of(static_cast<float>(number)) : Decimal::of(number);
  } else {
    decimal = {whole(value, from), 0};
  }
  return held_as<Int128>(rescale(decimal.unscaled, decimal.scale, to));
}

/// Null beyond the milliseconds that 64 bits can count, as Hive's own do.
Value timestamp_of(Decimal seconds) {
  const int extra = std::max(seconds.scale - kNanoDigits, 0);
  const std::optional<Int128> nanos =
      rescale(drop_digits(seconds.unscaled, extra, Rounding::kDown), seconds.scale - extra,
              Type::decimal(kMaxPrecision, kNanoDigits));
  if (!nanos || if_in_range(*nanos / kNanosPerMilli, Kind::kBigint).is_null()) return {};
  return {*nanos};
}

/// Integers count milliseconds, and other numbers seconds.
Value to_timestamp(const Value& value, const Type& from) {
  if (from.is_text()) return held_as<Int128>(read_timestamp(value.text()));
  if (from.kind == Kind::kDate) return {Int128{value.integer()} * kNanosPerDay};
  if (from.kind == Kind::kDecimal) return timestamp_of({value.wide(), from.scale});
  if (!from.is_floating()) return {Int128{whole(value, from)} * kNanosPerMilli};
  return std::isfinite(value.real()) ? timestamp_of(Decimal::of(value.real())) : Value{};
}

Value to_nested(const Value::List& members, const Type& from, const Type& to) {
  const bool is_struct = to.kind == Kind::kStruct;
  Value::List converted(is_struct ? to.fields.size() : members.size());
  for (size_t i = 0; i < std::min(members.size(), converted.size()); ++i) {
    const size_t field = is_struct ? i : 0;
    converted[i] = convert(members[i], from.fields.at(field).type, to.fields[field].type);
  }
  return {std::move(converted)};
}

Value to_binary(const Value& value, const Type& from) { return {printed(value, from)}; }

}  // namespace

bool can_convert(const Type& from, const Type& to) {
  if (from.kind == Kind::kVoid) return true;
  if (!from.is_primitive() || !to.is_primitive()) {
    if (from.kind != to.kind || from.spelling != to.spelling) return false;
    for (size_t i = 0; i < std::min(from.fields.size(), to.fields.size()); ++i) {
      if (!can_convert(from.fields[i].type, to.fields[i].type)) return false;
    }
    return true;
  }
  if (to.kind == Kind::kVoid) return false;
  if (from.kind == to.kind || from.is_text() || to.is_text()) return true;
  if (to.kind == Kind::kDate) return from.kind == Kind::kTimestamp;
  const auto counts = [](const Type& type) {
    return type.is_number() || type.kind == Kind::kBoolean || type.kind == Kind::kTimestamp;
  };
  return counts(to) && (counts(from) || (from.kind == Kind::kDate && to.kind != Kind::kDecimal));
}

Value convert(const Value& value, const Type& from, const Type& to) {
  if (!can_convert(from, to)) {
    fail(ErrorKind::kInvalidInput, "cannot convert ", from.name(), " to ", to.name());
  }
  if (value.is_null()) return {};
  if (!to.is_primitive()) return to_nested(value.list(), from, to);
  if (to.is_text()) return {std::string(fit_text(text_of(value, from), to))};
  if (from.kind == to.kind && to.kind != Kind::kDecimal) return value;
  if (to.kind == Kind::kTimestamp) return to_timestamp(value, from);
  if (from.kind == Kind::kDate) return {};
  switch (to.kind) {
    case Kind::kBoolean:
      return {to_boolean(value, from)};
    case Kind::kDecimal:
      return to_decimal(value, from, to);
    case Kind::kFloat:
      return to_float(value, from);
    case Kind::kDouble:
      return to_double(value, from);
    case Kind::kBinary:
      return to_binary(value, from);
    case Kind::kDate:
      return from.is_text() ? held_as<std::int64_t>(read_date(value.text()))
                            : Value{std::int64_t{date_of(value.wide())}};
    case Kind::kYearMonth:
      return held_as<std::int64_t>(read_year_month(value.text()));
    case Kind::kDayTime:
      return held_as<Int128>(read_day_time(value.text()));
    default:
      return to_integer(value, from, to.kind);
  }
}

void append_padded(std::string& out, std::string_view text, const Type& type) {
  out += text;
  const auto width = static_cast<size_t>(type.precision);
  out.append(width - std::min(width, count_characters(text)), ' ');
}

std::string_view fit_text(std::string_view text, const Type& type) {
  if (!type.is_bounded()) return text;
  if (std::ssize(text) > type.precision) {
    int characters = 0;
    const auto* end = std::ranges::find_if(
        text, [&](char byte) { return starts_character(byte) && ++characters > type.precision; });
    text = {text.begin(), end};
  }
  return type.kind == Kind::kChar ? without_trailing_spaces(text) : text;
}

}  // namespace skep::query
