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

Term between(const Call& call) {
  call.expect(3);
  Term above = call.arguments[0];
  Term low = call.arguments[1];
  Term below = call.arguments[0];
  Term high = call.arguments[2];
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

Term in_list(const Call& call) {
  call.expect(2, std::numeric_limits<size_t>::max());
  const std::vector<Term> terms = in_common_type(call, call.arguments);
  const Type& own = call.arguments[0].type;
  const Type& common = terms[0].type;
  const bool prints_uniquely = own.is_integer() || own.kind == Kind::kDate;
  std::vector<std::string> items;
  if (own != common &&
      (keeps_order(own, common) || (prints_uniquely && common.kind == Kind::kString))) {
    for (size_t i = 1; i < terms.size(); ++i) {
      if (const auto narrow = narrowed(call.environment, terms[i], own))
        items.push_back(narrow->sql);
    }
  }
  const bool is_narrowed = items.size() == terms.size() - 1;
  if (!is_narrowed) {
    items.clear();
    for (size_t i = 1; i < terms.size(); ++i) items.push_back(terms[i].sql);
  }
  return native_function(call, Kind::kBoolean,
                         absl::StrCat("(", (is_narrowed ? call.arguments : terms)[0].sql, " IN (",
                                      absl::StrJoin(items, ", "), "))"));
}

}  // namespace skep::query
