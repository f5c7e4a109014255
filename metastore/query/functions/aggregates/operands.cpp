#include "query/functions/aggregates/operands.h"

#include "query/engine/sql_text.h"
#include "query/functions/coercion.h"
#include "query/functions/kernels.h"

namespace skep::query {

Term double_operand(const Call& call, size_t index) {
  const Term& operand = call.arguments[index];
  const Type& type = operand.type;
  if (type.kind == Kind::kTimestamp) {
    // Unlike a cast, it keeps the fraction.
    return row_function(call, Kind::kDouble, {operand}, [](Int128 timestamp) {
      const Moment moment = Moment::of(timestamp);
      return static_cast<double>(moment.seconds) + moment.nanos / 1e9;
    });
  }
  if (!type.is_number() && !type.is_text() && type.kind != Kind::kVoid) {
    call.wrong_type(index, "a number, a timestamp or a string");
  }
  return cast(call.environment, operand, Kind::kDouble);
}

Term gathered_doubles(const Call& call) {
  const Type doubles = Type::array(Kind::kDouble);
  const Term converted = double_operand(call, 0);
  if (!call.is_distinct) return native_aggregate(call, doubles, "list", converted.sql);
  // Values are told apart before they are converted: '1' is not '1.0'.
  const Term& operand =
      call.arguments[0].type.kind == Kind::kTimestamp ? converted : call.arguments[0];
  const Term distinct{.type = Type::array(operand.type),
                      .sql = "list_sort(" + call.aggregate("list", operand.sql) + ")"};
  return cast(call.environment, distinct, doubles);
}

Term native_aggregate(const Call& call, const Type& type, std::string_view name,
                      std::string_view operands) {
  return {.type = type, .sql = sql_cast(call.aggregate(name, operands), type)};
}

}  // namespace skep::query
