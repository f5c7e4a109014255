#include "query/functions/comparison.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "query/functions/coercion.h"
#include "query/functions/decimals.h"
#include "query/functions/kernels.h"
#include "query/value/convert.h"
#include "query/value/numbers.h"
#include "query/value/order.h"
#include "query/value/print.h"

namespace skep::query {
namespace {

bool is_column(const Term& term) {
  return !term.is_constant && term.sql.find('(') == std::string::npos;
}

/// Whether values of `own` compare among themselves as they do when cast to `common`.
bool keeps_order(const Type& own, const Type& common) {
  return widens_exactly(own, common) ||
         (own.kind == Kind::kDate && common.kind == Kind::kTimestamp);
}

/// The constant, which is of a wider type, as one of `own` if that loses nothing. DuckDB passes a
/// filter to its readers only if the column is not cast.
std::optional<Term> narrowed(Environment& environment, const Term& constant, const Type& own) {
  const std::optional<Value> wide = environment.execution.constant(constant);
  if (!wide) return std::nullopt;
  Value narrow = convert(*wide, constant.type, own);
  if (convert(narrow, own, constant.type) != *wide) return std::nullopt;
  return literal(std::move(narrow), own);
}

/// Hive reads a constant beside a column as one of the column's type, where it can.
void adopt_column_type(Environment& environment, const Term& column, Term& constant) {
  const Type& own = column.type;
  const Type from = constant.type;
  if (!is_column(column) || !constant.is_constant || from.kind == own.kind) return;
  if (own.kind == Kind::kChar && from.kind == Kind::kString) {
    constant = cast(environment, constant, own);
  }
  if (!own.is_number() || (from.kind != Kind::kString && !from.is_floating())) return;
  const Value value = environment.execution.constant(constant).value_or(Value{});
  const std::string text = printed(value, from);
  if (own.kind == Kind::kDecimal) {
    constant = decimal_literal(text);
  } else if (own.is_floating() ||
             (text.find('.') == std::string::npos && read_integer(text, own.kind))) {
    constant = literal(convert({text}, Kind::kString, own), own);
  }
}

/// A decimal with `to`'s scale. What does not fit becomes a number just beyond the type's range,
/// which compares as it should with all that do.
Term aligned(Environment& environment, const Term& term, const Type& to) {
  if (widens_exactly(term.type, to)) return cast(environment, term, to);
  const Call call{environment, "align", {term}};
  return row_function(call, to, call.arguments, [scale = term.type.scale, to](Int128 number) {
    return rescale(number, scale, to).value_or(power_of_ten(kMaxPrecision) * (number < 0 ? -1 : 1));
  });
}

void refuse_lossy(const Environment& environment, Kind left, Kind right) {
  if (environment.refuses_lossy_comparisons && std::min(left, right) == Kind::kBigint &&
      std::max(left, right) == Kind::kString) {
    fail(ErrorKind::kInvalidInput,
         "comparing a bigint with a string may lose precision: cast one of them, or set "
         "hive.strict.checks.type.safety=false");
  }
}

/// Gives the constant the type of the other term, if they then compare as they do in `common`.
bool narrow_constant(Environment& environment, const Term& other, Term& constant,
                     const Type& common) {
  if (other.is_constant || !constant.is_constant || !keeps_order(other.type, common)) return false;
  std::optional<Term> narrow =
      narrowed(environment, cast(environment, constant, common), other.type);
  if (narrow) constant = std::move(*narrow);
  return narrow.has_value();
}

void convert_pair(Environment& environment, Term& left, Term& right) {
  if (left.type == right.type) return;
  std::optional<Type> common = comparison_type(left.type, right.type);
  if (!common) {
    fail(ErrorKind::kInvalidInput, "cannot compare ", left.type.name(), " with ",
         right.type.name());
  }
  const int scale = std::max(left.type.scale, right.type.scale);
  if (left.type.kind == right.type.kind && common->scale < scale) {
    common = Type::decimal(kMaxPrecision, scale);
    left = aligned(environment, left, *common);
    right = aligned(environment, right, *common);
  } else if (!narrow_constant(environment, left, right, *common) &&
             !narrow_constant(environment, right, left, *common)) {
    left = cast(environment, left, *common);
    right = cast(environment, right, *common);
  }
}

/// Of two terms of one type.
Term compared(const Call& call, const Term& left, std::string_view symbol, const Term& right) {
  const bool is_ordering = symbol == "<" || symbol == "<=" || symbol == ">" || symbol == ">=";
  // Inside nested values DuckDB puts nulls last, and minds the order of a map's entries.
  if (!left.type.is_primitive() && symbol != "<=>" &&
      (is_ordering || left.type.holds(Kind::kMap))) {
    const Term order = row_function(
        call, Kind::kInt, {left, right},
        [type = left.type](const Value& a, const Value& b) { return compare(a, b, type); });
    return compared(call, order, symbol, literal({std::int64_t{0}}, Kind::kInt));
  }
  return native_function(
      call, Kind::kBoolean,
      absl::StrCat("(", left.sql, " ", symbol == "<=>" ? "IS NOT DISTINCT FROM" : symbol, " ",
                   right.sql, ")"));
}

/// Whether Hive finds `column = constant` false without looking at a row.
bool is_never_equal(Environment& environment, const Term& column, const Term& constant) {
  if (!is_column(column) || constant.type.kind != Kind::kString || !constant.is_constant ||
      !(column.type.is_integer() || column.type.is_floating())) {
    return false;
  }
  const Value value = environment.execution.constant(constant).value_or(Value{});
  return !value.is_null() && !read_double(value.text());
}

/// `<=>` of text with another type. It tests for null before it converts, so text that does not
/// convert makes it unknown.
Term null_safe_equal(const Call& call, const Term& equal) {
  return value_function(call, Kind::kBoolean, {call.arguments[0], call.arguments[1], equal},
                        [](const Value::List& in) {
                          if (!in[0].is_null() && !in[1].is_null()) return in[2];
                          return Value{in[0].is_null() && in[1].is_null()};
                        });
}

/// Hive folds a call of constants before its optimizer sees it.
bool reaches_optimizer(const Call& call) {
  return call.environment.is_optimized && !std::ranges::all_of(call.arguments, &Term::is_constant);
}

/// The optimizer reads an IN list's texts in the type in which the first item is compared. Nothing
/// if that is text. It also cuts later numbers to that type, so that 2 is in (1, 2.5); we widen it.
std::optional<Type> optimizers_list_type(std::span<const Term> operands) {
  std::optional<Type> type = comparison_type(operands[0].type, operands[1].type);
  for (const Term& item : operands.subspan(2)) {
    if (type && !type->is_text() && !item.type.is_text()) type = comparison_type(*type, item.type);
  }
  return type && !type->is_text() ? type : std::nullopt;
}

/// Text as the number that it spells, with all of its digits if it is a constant.
Term as_number(Environment& environment, const Term& term) {
  if (!term.type.is_text()) return term;
  const std::optional<Value> text = environment.execution.constant(term);
  if (!text) return cast(environment, term, Kind::kDouble);
  if (text->is_null() || !read_double(text->text())) return literal({}, Kind::kVoid);
  const Term exact = decimal_literal(text->text());
  return exact.type.kind == Kind::kVoid ? cast(environment, term, Kind::kDouble) : exact;
}

/// The operands of IN as `type`. Among exact numbers, where Hive would round them, they stay exact.
std::vector<Term> read_list_as(const Call& call, const Type& type) {
  const bool are_exact =
      call.arguments[0].type.is_exact() &&
      std::ranges::all_of(call.arguments, [](const Term& term) {
        return term.type.is_exact() || term.type.is_text() || term.type.kind == Kind::kVoid;
      });
  std::vector<Term> terms = call.arguments;
  for (Term& term : terms)
    term = are_exact ? as_number(call.environment, term) : cast(call.environment, term, type);
  return in_common_type(call, std::move(terms));
}

/// The operands of IN, which are `converted` to one type, with the first as it was: if the others
/// are constants that compare with it just the same in its own type.
std::optional<std::vector<Term>> in_type_of_first(const Call& call,
                                                  std::span<const Term> converted) {
  const Type& own = call.arguments[0].type;
  const Type& common = converted[0].type;
  const bool prints_uniquely = own.is_integer() || own.kind == Kind::kDate;
  const bool is_faithful =
      keeps_order(own, common) || (prints_uniquely && common.kind == Kind::kString);
  if (own == common || !is_faithful) return std::nullopt;
  std::vector<Term> terms = {call.arguments[0]};
  for (const Term& item : converted.subspan(1)) {
    std::optional<Term> narrow = narrowed(call.environment, item, own);
    if (!narrow) return std::nullopt;
    terms.push_back(std::move(*narrow));
  }
  return terms;
}

}  // namespace

void make_comparable(Environment& environment, Term& left, Term& right) {
  adopt_column_type(environment, left, right);
  adopt_column_type(environment, right, left);
  refuse_lossy(environment, left.type.kind, right.type.kind);
  convert_pair(environment, left, right);
}

Term comparison(const Call& call) {
  call.expect(2);
  Term left = call.arguments[0];
  Term right = call.arguments[1];
  const std::string_view symbol = call.name == "==" ? "=" : call.name;
  if (symbol == "=" && (is_never_equal(call.environment, left, right) ||
                        is_never_equal(call.environment, right, left))) {
    return literal({false}, Kind::kBoolean);
  }
  make_comparable(call.environment, left, right);
  const bool has_text = call.arguments[0].type.is_text() || call.arguments[1].type.is_text();
  if (symbol == "<=>" && has_text && !left.type.is_text()) {
    return null_safe_equal(call, compared(call, left, "=", right));
  }
  return compared(call, left, symbol, right);
}

bool has_mixed_bounds(std::span<const Term> between) {
  return between[0].type.is_text() && between[1].type.is_text() != between[2].type.is_text();
}

std::array<Term, 2> bounds_of_between(const Call& call) {
  const Term& low = call.arguments[1];
  const Term& high = call.arguments[2];
  const std::optional<Type> type = comparison_type(low.type, high.type);
  if (!has_mixed_bounds(call.arguments) || !type || !reaches_optimizer(call)) return {low, high};
  return {cast(call.environment, low, *type), cast(call.environment, high, *type)};
}

Term between(const Call& call) {
  call.expect(3);
  Term above = call.arguments[0];
  Term below = call.arguments[0];
  auto [low, high] = bounds_of_between(call);
  convert_pair(call.environment, above, low);
  convert_pair(call.environment, below, high);
  const bool has_low = !call.environment.execution.constant(low).value_or(Value{}).is_null();
  if (has_low && above.sql == below.sql && above.type.is_primitive()) {
    return native_function(
        call, Kind::kBoolean,
        absl::StrCat("(", above.sql, " BETWEEN ", low.sql, " AND ", high.sql, ")"));
  }
  // Unlike AND, it is null whenever the first comparison is.
  return value_function(call, Kind::kBoolean,
                        {compared(call, above, ">=", low), compared(call, below, "<=", high)},
                        [](const Value::List& tests) {
                          return tests[0].is_null() || !tests[0].boolean() ? tests[0] : tests[1];
                        });
}

std::vector<Term> comparable_list(const Call& call) {
  std::vector<Term> terms = in_common_type(call, call.arguments);
  if (auto narrow = in_type_of_first(call, terms)) return std::move(*narrow);
  if (!terms[0].type.is_text() || !reaches_optimizer(call)) return terms;
  const std::optional<Type> type = optimizers_list_type(call.arguments);
  if (!type) return terms;
  terms = read_list_as(call, *type);
  return in_type_of_first(call, terms).value_or(terms);
}

Term in_list(const Call& call) {
  call.expect(2, std::numeric_limits<size_t>::max());
  const std::vector<Term> terms = comparable_list(call);
  const std::string items =
      absl::StrJoin(std::span(terms).subspan(1), ", ",
                    [](std::string* out, const Term& item) { *out += item.sql; });
  return native_function(call, Kind::kBoolean,
                         absl::StrCat("(", terms[0].sql, " IN (", items, "))"));
}

}  // namespace skep::query
