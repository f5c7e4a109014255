#include "query/functions/time/arguments.h"

#include "query/functions/coercion.h"
#include "query/functions/kernels.h"

namespace skep::query {
namespace {

Term cast_if(bool is_taken, const Call& call, size_t index, Kind kind, std::string_view expected) {
  const Term& argument = call.arguments[index];
  if (!is_taken && argument.type.kind != Kind::kVoid) call.wrong_type(index, expected);
  return cast(call.environment, argument, kind);
}

}  // namespace

Term date_argument(const Call& call, size_t index) {
  if (!call.arguments[index].type.is_text()) return cast_time_argument(call, index, Kind::kDate);
  const Call reading{.environment = call.environment, .name = "to_date", .arguments = {}};
  return row_function(reading, Kind::kDate, {call.arguments[index]},
                      [](std::string_view text) { return read_plain_date(text); });
}

Term cast_time_argument(const Call& call, size_t index, Kind kind) {
  const Type& type = call.arguments[index].type;
  return cast_if(type.is_text() || type.is_dated(), call, index, kind,
                 "a date, a timestamp or a string");
}

Term int_argument(const Call& call, size_t index) {
  const Type& type = call.arguments[index].type;
  return cast_if(type.is_integer() && type.kind != Kind::kBigint, call, index, Kind::kInt,
                 "a tinyint, a smallint or an int");
}

Term string_argument(const Call& call, size_t index) {
  return cast_if(call.arguments[index].type.is_text(), call, index, Kind::kString, "a string");
}

}  // namespace skep::query
