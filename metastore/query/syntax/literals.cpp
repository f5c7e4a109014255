#include <absl/strings/strip.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/text.h"
#include "query/syntax/grammar.h"
#include "query/value/calendar.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

using ast::Expr;
using enum Token::Sort;

Expr constant(Type type, Value value) {
  return {.type = std::move(type), .value = std::move(value)};
}

/// Its type has just the digits that it needs: that of 1.50 is decimal(2,1).
std::optional<Expr> decimal(std::string_view text) {
  const size_t most = text.find('e') == std::string_view::npos ? text.size() : kMaxPrecision;
  for (int scale = static_cast<int>(std::min<size_t>(most, kMaxPrecision)); scale >= 0; --scale) {
    const auto unscaled = read_decimal(text, Type::decimal(kMaxPrecision, scale));
    if (!unscaled) continue;
    const Decimal number = Decimal{*unscaled, scale}.trimmed();
    const int precision = std::max(count_digits(number.unscaled), number.scale);
    return constant(Type::decimal(precision, number.scale), {number.unscaled});
  }
  return std::nullopt;
}

std::optional<Expr> whole_number(std::string_view text, Kind kind) {
  const auto number = parse_integer(text) ? read_integer(text, kind) : std::nullopt;
  return number ? std::optional(constant(kind, {*number})) : std::nullopt;
}

std::optional<Expr> real_number(std::string_view text) {
  const auto number = read_double(text);
  return number ? std::optional(constant(Kind::kDouble, {*number})) : std::nullopt;
}

std::optional<Expr> number(std::string_view text) {
  if (absl::ConsumeSuffix(&text, "bd"))
    return decimal(text).value_or(constant(Type::decimal(1, 0), {}));
  if (absl::ConsumeSuffix(&text, "l")) return whole_number(text, Kind::kBigint);
  if (absl::ConsumeSuffix(&text, "s")) return whole_number(text, Kind::kSmallint);
  if (absl::ConsumeSuffix(&text, "y")) return whole_number(text, Kind::kTinyint);
  if (absl::ConsumeSuffix(&text, "d") || text.find('e') != std::string_view::npos)
    return real_number(text);
  if (auto small = whole_number(text, Kind::kInt)) return small;
  if (auto large = whole_number(text, Kind::kBigint)) return large;
  if (auto exact = decimal(text)) return exact;
  return real_number(text);
}

template <class Held, class Read>
std::optional<Expr> held_as(Kind kind, const std::optional<Read>& read) {
  return read ? std::optional(constant(kind, {Held{*read}})) : std::nullopt;
}

std::optional<Expr> counted_interval(std::string_view text, std::string_view unit) {
  if (unit == "second")
    return held_as<Int128>(Kind::kDayTime, read_decimal(text, Type::decimal(19, 9)));
  const auto count = parse_integer(text);
  if (!count || !std::in_range<std::int32_t>(*count)) return std::nullopt;
  if (unit == "year" || unit == "month") {
    const std::int64_t months = *count * (unit == "year" ? 12 : 1);
    if (!std::in_range<std::int32_t>(months)) return std::nullopt;
    return constant(Kind::kYearMonth, {months});
  }
  if (unit == "day") return constant(Kind::kDayTime, {Int128{*count} * kNanosPerDay});
  return constant(Kind::kDayTime,
                  {Int128{*count} * (unit == "hour" ? 3600 : 60) * kNanosPerSecond});
}

bool is_interval_unit(const Token& token) {
  const std::string_view unit = time_unit(token);
  return !unit.empty() && unit != "week" && unit != "quarter";
}

/// The kind of YEAR TO MONTH or DAY TO SECOND, if that follows `unit`.
std::optional<Kind> parse_unit_range(Parser& parser, std::string_view unit) {
  if ((unit != "year" && unit != "day") || !parser.accept("to")) return std::nullopt;
  if (time_unit(parser.peek()) != (unit == "year" ? "month" : "second"))
    parser.expected(unit == "year" ? "MONTH" : "SECOND");
  parser.take();
  return unit == "year" ? Kind::kYearMonth : Kind::kDayTime;
}

std::string_view parse_interval_unit(Parser& parser) {
  if (!is_interval_unit(parser.peek())) parser.expected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND");
  return time_unit(parser.take());
}

Expr valid(std::optional<Expr> literal, const Token& token, std::string_view what) {
  if (literal) return *std::move(literal);
  fail_at(token.place, ErrorKind::kInvalidInput, "'", printable(utf8_prefix(token.text, 60)),
          "' is not a valid ", what);
}

Expr parse_interval(Parser& parser, const Token& value) {
  const std::string_view unit = parse_interval_unit(parser);
  const std::optional<Kind> range = parse_unit_range(parser, unit);
  if (range == Kind::kYearMonth)
    return valid(held_as<std::int64_t>(*range, read_year_month(value.text)), value, "interval");
  if (range) return valid(held_as<Int128>(*range, read_day_time(value.text)), value, "interval");
  return valid(counted_interval(value.text, unit), value, "interval");
}

/// After INTERVAL.
Expr parse_computed_interval(Parser& parser, const Place& start) {
  parser.expect("(");
  Expr count = parse_expression(parser);
  parser.expect(")");
  const std::string_view unit = parse_interval_unit(parser);
  if (const auto range = parse_unit_range(parser, unit))
    return make_cast(parser, start, std::move(count), *range);
  std::vector<Expr> arguments = {constant(Kind::kString, {std::string(unit)})};
  arguments.front().place = start;
  arguments.push_back(std::move(count));
  return make_call(parser, start, "internal_interval", std::move(arguments));
}

bool is_value(const Token& token) { return token.sort == kString || token.sort == kNumber; }

/// `date '2024-01-01'` and the like.
std::optional<Expr> parse_typed_string(Parser& parser) {
  if (parser.at("timestamplocaltz")) parser.unsupported("TIMESTAMP WITH LOCAL TIME ZONE");
  if (parser.accept("date")) {
    const Token& text = parser.take();
    return valid(held_as<std::int64_t>(Kind::kDate, read_date(text.text)), text, "date");
  }
  if (!parser.accept("timestamp")) return std::nullopt;
  const Token& text = parser.take();
  return valid(held_as<Int128>(Kind::kTimestamp, read_timestamp(text.text)), text, "timestamp");
}

std::optional<Expr> parse_word_literal(Parser& parser) {
  const Place start = parser.peek().place;
  if (parser.accept("null")) return Expr{};
  if (parser.at_any("true false")) return constant(Kind::kBoolean, {parser.take().text == "true"});
  if (parser.at_any("current_date current_timestamp") && !parser.at("(", 1))
    return make_call(parser, start, parser.take().text, {});
  if (parser.at("interval") && (is_value(parser.peek(1)) || parser.at("(", 1))) {
    parser.take();
    if (parser.at("(")) return parse_computed_interval(parser, start);
    return parse_interval(parser, parser.take());
  }
  return parser.peek(1).sort == kString ? parse_typed_string(parser) : std::nullopt;
}

std::optional<Expr> parse_unplaced_literal(Parser& parser) {
  const Token& first = parser.peek();
  if (first.sort == kWord) return parse_word_literal(parser);
  // The word INTERVAL may be left out: `1 day`, `(1) day`.
  if (is_value(first) && is_interval_unit(parser.peek(1)))
    return parse_interval(parser, parser.take());
  if (first.span == 2 && is_value(parser.peek(1)) && is_interval_unit(parser.peek(3))) {
    parser.take();
    const Token& value = parser.take();
    parser.take();
    return parse_interval(parser, value);
  }
  if (first.sort == kString) return constant(Kind::kString, {parser.string()});
  if (first.sort == kNumber) return valid(number(parser.take().text), first, "number of its type");
  return std::nullopt;
}

}  // namespace

std::string_view time_unit(const Token& token) {
  constexpr std::array<std::string_view, 8> kUnits = {"year", "quarter", "month",  "week",
                                                      "day",  "hour",    "minute", "second"};
  const auto* const unit = std::ranges::find(kUnits, absl::StripSuffix(token.text, "s"));
  return token.sort == kWord && unit != kUnits.end() ? *unit : "";
}

std::optional<Expr> parse_literal(Parser& parser) {
  const Place start = parser.peek().place;
  std::optional<Expr> literal = parse_unplaced_literal(parser);
  if (literal) literal->place = parser.since(start);
  return literal;
}

}  // namespace skep::query
