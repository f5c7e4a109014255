#include "query/functions/coercion.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "query/engine/sql_text.h"
#include "query/functions/kernels.h"
#include "query/value/convert.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

/// A double holds any whole number with so many digits.
constexpr int kDoubleDigits = 15;

int whole_digits(const Type& decimal) { return decimal.precision - decimal.scale; }

/// Where Hive has only 38 digits for both, it gives up the fraction.
Type wider_decimal(const Type& left, const Type& right) {
  const int whole = std::max(whole_digits(left), whole_digits(right));
  const int scale = std::min(std::max(left.scale, right.scale), kMaxPrecision - whole);
  return Type::decimal(whole + scale, scale);
}

/// Of two numbers, two texts, or two of dates and timestamps. A bare null goes with anything.
std::optional<Type> wider_in_family(const Type& left, const Type& right) {
  if (left == right || right.kind == Kind::kVoid) return left;
  if (left.kind == Kind::kVoid) return right;
  const Kind wider = std::max(left.kind, right.kind);
  if (left.is_number() && right.is_number()) {
    return wider == Kind::kDecimal ? wider_decimal(decimal_type(left), decimal_type(right)) : wider;
  }
  if (left.is_text() && right.is_text()) {
    if (left.kind != right.kind) return Kind::kString;
    return Type::bounded(wider, std::max(left.precision, right.precision));
  }
  if (left.is_dated() && right.is_dated()) return wider;
  return std::nullopt;
}

std::optional<Type> common_members(Type left, const Type& right) {
  if (left.kind != right.kind || left.fields.empty() || left.fields.size() != right.fields.size()) {
    return std::nullopt;
  }
  for (size_t i = 0; i < left.fields.size(); ++i) {
    std::optional<Type> member = common_type(left.fields[i].type, right.fields[i].type);
    if (!member || lower_case(left.fields[i].name) != lower_case(right.fields[i].name)) {
      return std::nullopt;
    }
    left.fields[i].type = std::move(*member);
  }
  return left;
}

bool holds_invalid_text(const Value& value, const Type& type) {
  if (value.is_null()) return false;
  if (type.is_primitive()) return type.is_text() && !is_utf8(value.text());
  for (size_t i = 0; i < value.list().size(); ++i) {
    const Type& member = type.fields.at(type.kind == Kind::kStruct ? i : 0).type;
    if (holds_invalid_text(value.list()[i], member)) return true;
  }
  return false;
}

bool keeps_text(const Type& from, const Type& to) {
  if (!from.is_text()) return false;
  return to.kind == Kind::kString || (from.kind == to.kind && from.precision <= to.precision);
}

/// Whether DuckDB's cast gives Hive's answer for every value.
bool is_native_cast(const Type& from, const Type& to) {
  if (from.is_integer() && (to.is_floating() || to.kind == Kind::kString)) return true;
  if (from.kind == Kind::kDecimal && to.kind == Kind::kDouble) {
    return from.precision <= kDoubleDigits;
  }
  return widens_exactly(from, to);
}

/// The casts that are common in large scans, without a `Value` for each row.
std::optional<Term> direct_cast(const Call& call, const Type& to) {
  const std::vector<Term>& in = call.arguments;
  const int scale = in[0].type.scale;
  if (in[0].type.kind == Kind::kDecimal && to.kind == Kind::kDecimal) {
    return row_function(call, to, in, [=](Int128 number) { return rescale(number, scale, to); });
  }
  if (in[0].type.kind == Kind::kDecimal && to.kind == Kind::kDouble) {
    return row_function(call, to, in,
                        [=](Int128 number) { return Decimal{number, scale}.to_double(); });
  }
  if (!in[0].type.is_text()) return std::nullopt;
  switch (to.kind) {
    case Kind::kDouble:
      return row_function(call, to, in, [](std::string_view text) { return read_double(text); });
    case Kind::kDate:
      return row_function(call, to, in, [](std::string_view text) { return read_date(text); });
    case Kind::kChar:
    case Kind::kVarchar:
      return row_function(call, to, in, [=](std::string_view text) { return fit_text(text, to); });
    default:
      return std::nullopt;
  }
}

Term computed_cast(Environment& environment, const Term& term, const Type& to) {
  if (keeps_text(term.type, to)) {
    return {.type = to, .sql = term.sql, .is_constant = term.is_constant};
  }
  const Call call{environment, "cast", {term}};
  if (is_native_cast(term.type, to)) return native_function(call, to, sql_cast(term.sql, to));
  if (std::optional<Term> direct = direct_cast(call, to)) return std::move(*direct);
  return row_function(call, to, call.arguments, [from = term.type, to](const Value& value) {
    return convert(value, from, to);
  });
}

}  // namespace

Term cast(Environment& environment, const Term& term, const Type& to) {
  if (term.type == to) return term;
  if (!can_convert(term.type, to)) {
    fail(ErrorKind::kInvalidInput, "cannot cast ", term.type.name(), " to ", to.name());
  }
  if (!term.value) return computed_cast(environment, term, to);
  Value value = convert(*term.value, term.type, to);
  if (!holds_invalid_text(value, to)) return literal(std::move(value), to);
  Term result = computed_cast(environment, term, to);
  result.value = std::move(value);
  return result;
}

bool converts_implicitly(const Type& from, const Type& to) {
  if (from == to || from.kind == Kind::kVoid) return true;
  if (to.is_text()) return from.is_text() || from.is_number() || from.is_dated();
  if (from.is_text()) return to.kind == Kind::kDouble;
  return from.is_number() && to.is_number() && from.kind <= to.kind;
}

std::optional<Type> common_type(const Type& left, const Type& right) {
  if (std::optional<Type> wider = wider_in_family(left, right)) return wider;
  for (const auto& [text, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    if (text->is_text() && (other->is_number() || other->is_dated())) return *text;
  }
  return common_members(left, right);
}

std::optional<Type> union_type(const Type& left, const Type& right) {
  if (lower_case(left.name()) == lower_case(right.name())) return left;
  return wider_in_family(left, right);
}

std::optional<Type> comparison_type(const Type& left, const Type& right) {
  if (std::optional<Type> wider = wider_in_family(left, right)) return wider;
  if (!left.is_primitive() || !right.is_primitive()) return common_members(left, right);
  if (left.is_text() && right.is_dated()) return right;
  if (right.is_text() && left.is_dated()) return left;
  if (std::max(left.kind, right.kind) == Kind::kDate && (left.is_number() || right.is_number())) {
    return Kind::kString;
  }
  const auto is_numeric = [](const Type& type) {
    return type.kind != Kind::kDate && can_convert(type, Kind::kDouble);
  };
  if (is_numeric(left) && is_numeric(right)) return Kind::kDouble;
  return std::nullopt;
}

std::vector<Term> in_common_type(const Call& call, std::vector<Term> terms) {
  Type type;
  for (const Term& term : terms) {
    std::optional<Type> common = common_type(type, term.type);
    if (!common) {
      fail(ErrorKind::kInvalidInput, "the arguments of ", call.name,
           " have no type in common: ", type.name(), " and ", term.type.name());
    }
    type = std::move(*common);
  }
  for (Term& term : terms) term = cast(call.environment, term, type);
  return terms;
}

Type decimal_type(const Type& exact) {
  switch (exact.kind) {
    case Kind::kTinyint:
      return Type::decimal(3, 0);
    case Kind::kSmallint:
      return Type::decimal(5, 0);
    case Kind::kInt:
      return Type::decimal(10, 0);
    case Kind::kBigint:
      return Type::decimal(19, 0);
    default:
      return exact;
  }
}

bool widens_exactly(const Type& from, const Type& to) {
  if (to.kind == Kind::kDecimal && from.is_exact()) {
    return whole_digits(decimal_type(from)) <= whole_digits(to) && from.scale <= to.scale;
  }
  if (to.kind == Kind::kDouble && from.is_integer()) return from.kind != Kind::kBigint;
  const bool is_same_family =
      (from.is_integer() && to.is_integer()) || (from.is_floating() && to.is_floating());
  return is_same_family && from.kind <= to.kind;
}

}  // namespace skep::query
