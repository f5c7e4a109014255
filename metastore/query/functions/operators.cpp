#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <limits>

#include "query/functions/arithmetic.h"
#include "query/functions/comparison.h"
#include "query/functions/kernels.h"

namespace skep::query {
namespace {

template <Operation kOperation>
Term operate(const Call& call) {
  return arithmetic(call, kOperation);
}

/// The widest of the arguments' types, or bigint for bare nulls.
Kind bits_kind(const Call& call) {
  Kind kind = Kind::kVoid;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Type& type = call.arguments[i].type;
    if (!type.is_integer() && type.kind != Kind::kVoid) call.wrong_type(i, "an integer");
    kind = std::max(kind, type.kind);
  }
  return kind == Kind::kVoid ? Kind::kBigint : kind;
}

Term combine_bits(const Call& call) {
  call.expect(2);
  const Kind kind = bits_kind(call);
  const std::string left = call.as(0, kind).sql;
  const std::string right = call.as(1, kind).sql;
  return native_function(call, kind,
                         call.name == "^"
                             ? absl::StrCat("xor(", left, ", ", right, ")")
                             : absl::StrCat("(", left, " ", call.name, " ", right, ")"));
}

Term invert_bits(const Call& call) {
  call.expect(1);
  const Kind kind = bits_kind(call);
  return native_function(call, kind, "(~ " + call.as(0, kind).sql + ")");
}

Term connective(const Call& call) {
  call.expect(2, std::numeric_limits<size_t>::max());
  std::vector<std::string> operands(call.arguments.size());
  for (size_t i = 0; i < operands.size(); ++i) operands[i] = call.as(i, Kind::kBoolean).sql;
  return native_function(
      call, Kind::kBoolean,
      "(" + absl::StrJoin(operands, call.name == "and" ? " AND " : " OR ") + ")");
}

Term negation(const Call& call) {
  call.expect(1);
  return native_function(call, Kind::kBoolean, "(NOT " + call.as(0, Kind::kBoolean).sql + ")");
}

/// The name says what follows IS: `isnottrue`.
Term is_test(const Call& call) {
  call.expect(1);
  const bool is_negated = call.name.starts_with("isnot");
  const std::string_view wanted = call.name.substr(is_negated ? 5 : 2);
  const Term tested = wanted == "null" ? call.arguments[0] : call.as(0, Kind::kBoolean);
  return native_function(
      call, Kind::kBoolean,
      absl::StrCat("(", tested.sql, is_negated ? " IS NOT " : " IS ", wanted, ")"));
}

}  // namespace

std::vector<Function> operator_functions() {
  return {
      {"+", "a + b - The sum", operate<Operation::kAdd>},
      {"-", "a - b - The difference", operate<Operation::kSubtract>},
      {"*", "a * b - The product", operate<Operation::kMultiply>},
      {"/", "a / b - The quotient, or NULL if b is zero", operate<Operation::kDivide>},
      {"% mod", "a % b - The remainder, with the sign of a", operate<Operation::kRemainder>},
      {"pmod", "pmod(a, b) - The remainder, with the sign of b", operate<Operation::kModulo>},
      {"div", "a div b - The whole part of the quotient of two integers", integer_division},
      {"positive", "positive(a) - a", signed_number},
      {"negative", "negative(a) - a with the other sign", signed_number},
      {"&", "a & b - The bits that are set in both", combine_bits},
      {"|", "a | b - The bits that are set in either", combine_bits},
      {"^", "a ^ b - The bits that are set in only one", combine_bits},
      {"~", "~ a - The bits that are not set in a", invert_bits},
      {"= ==", "a = b - Whether they are equal", comparison},
      {"<> !=", "a <> b - Whether they differ", comparison},
      {"<", "a < b - Whether a is less than b", comparison},
      {"<=", "a <= b - Whether a is at most b", comparison},
      {">", "a > b - Whether a is greater than b", comparison},
      {">=", "a >= b - Whether a is at least b", comparison},
      {"<=>", "a <=> b - Whether they are equal or both NULL", comparison},
      {"between", "a between low and high - Whether a is in the range, ends included", between},
      {"in", "a in (b, ...) - Whether a equals any in the list", in_list},
      {"and", "a and b - Whether both are true", connective},
      {"or", "a or b - Whether either is true", connective},
      {"not !", "not a - The opposite of a", negation},
      {"isnull", "isnull(a) - Whether a is NULL", is_test},
      {"isnotnull", "isnotnull(a) - Whether a is not NULL", is_test},
      {"istrue", "istrue(a) - Whether a is true", is_test},
      {"isnottrue", "isnottrue(a) - Whether a is false or NULL", is_test},
      {"isfalse", "isfalse(a) - Whether a is false", is_test},
      {"isnotfalse", "isnotfalse(a) - Whether a is true or NULL", is_test},
  };
}

}  // namespace skep::query
