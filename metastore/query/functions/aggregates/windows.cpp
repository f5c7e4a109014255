#include <absl/strings/str_cat.h>

#include "query/functions/aggregates/operands.h"
#include "query/functions/aggregates/subjects.h"
#include "query/functions/coercion.h"

// DuckDB has each of these under the same name.
namespace skep::query {
namespace {

// Hive puts the window's ORDER BY in place of any arguments.
Term position(const Call& call) { return native_aggregate(call, Kind::kInt, call.name, ""); }

Term share(const Call& call) { return native_aggregate(call, Kind::kDouble, call.name, ""); }

Term tile(const Call& call) {
  call.expect(1);
  return native_aggregate(call, Kind::kInt, call.name, call.as(0, Kind::kInt).sql);
}

Term neighbour(const Call& call) {
  call.expect(1, 3);
  const Type& type = call.arguments[0].type;
  std::string operands = call.arguments[0].sql;
  if (call.arguments.size() > 1) {
    const Value distance = call.constant(1, Kind::kInt);
    if (distance.is_null() || distance.integer() < 0)
      call.wrong_type(1, "a number of rows, at least 0");
    absl::StrAppend(&operands, ", ", distance.integer());
  }
  if (call.arguments.size() > 2) {
    absl::StrAppend(&operands, ", ", cast(call.environment, call.arguments[2], type).sql);
  }
  return native_aggregate(call, type, call.name, operands);
}

Term end_of_frame(const Call& call) {
  call.expect(1, 2);
  const bool skips_nulls =
      call.arguments.size() == 2 && call.constant(1, Kind::kBoolean) == Value{true};
  return native_aggregate(call, call.arguments[0].type, call.name,
                          call.arguments[0].sql + (skips_nulls ? " IGNORE NULLS" : ""));
}

}  // namespace

std::vector<Function> window_functions() {
  constexpr auto kRole = Function::Role::kWindow;
  return {
      {"row_number", "row_number() - The row's place in its partition, from 1.", position, kRole},
      {"rank", "rank() - The place of the first row that ties with this one.", position, kRole},
      {"dense_rank", "dense_rank() - The rank, with no gaps after ties.", position, kRole},
      {"percent_rank", "percent_rank() - The rank, scaled to run from 0 to 1.", share, kRole},
      {"cume_dist", "cume_dist() - The part of the rows that come before or tie with this one.",
       share, kRole},
      {"ntile", "ntile(n) - The row's group, when its partition is cut into n.", tile, kRole},
      {"lead", "lead(value[, rows[, default]]) - The value in a later row.", neighbour, kRole},
      {"lag", "lag(value[, rows[, default]]) - The value in an earlier row.", neighbour, kRole},
      {"first_value", "first_value(value[, skip_nulls]) - The value in the frame's first row.",
       end_of_frame, kRole},
      {"last_value", "last_value(value[, skip_nulls]) - The value in the frame's last row.",
       end_of_frame, kRole},
  };
}

}  // namespace skep::query
