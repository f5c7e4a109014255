#include <set>

#include "query/functions/aggregates/operands.h"
#include "query/functions/aggregates/subjects.h"
#include "query/functions/coercion.h"
#include "query/functions/collections/constructors.h"
#include "query/functions/kernels.h"
#include "query/value/numbers.h"
#include "query/value/order.h"

namespace skep::query {
namespace {

// A row counts if none of the arguments is null.
Term count(const Call& call) {
  if (call.is_distinct) call.expect(1, SIZE_MAX);
  const std::vector<std::string> operands = sql_of(call.arguments);
  std::string counted = operands.empty() ? "*" : operands[0];
  if (operands.size() > 1) {
    counted = absl::StrCat("CASE WHEN ", absl::StrJoin(operands, " IS NOT NULL AND "),
                           " IS NOT NULL THEN ", sql_struct(operands), " END");
  }
  return {.type = Kind::kBigint, .sql = call.aggregate("count", counted)};
}

// DuckDB's `sum` or `avg`.
std::string of_doubles(const Call& call, std::string_view name) {
  if (!call.is_distinct) return call.aggregate(name, double_operand(call, 0).sql);
  return absl::StrCat("list_", name, "(", gathered_doubles(call).sql, ")");
}

// Of integers or decimals, with all the digits that there is room for.
Term exact_sum(const Call& call) {
  const Term& operand = call.arguments[0];
  return native_aggregate(call, Type::decimal(kMaxPrecision, operand.type.scale), "sum",
                          operand.sql);
}

Term sum(const Call& call) {
  call.expect(1);
  const Type& type = call.arguments[0].type;
  if (type.is_integer()) {
    return row_function(call, Kind::kBigint, {exact_sum(call)},
                        [](Int128 total) { return static_cast<std::int64_t>(total); });
  }
  if (type.kind == Kind::kDecimal) {
    const Type result = Type::decimal(std::min(type.precision + 10, kMaxPrecision), type.scale);
    return row_function(call, result, {exact_sum(call)},
                        [result](Int128 total) { return rescale(total, result.scale, result); });
  }
  std::string total = of_doubles(call, "sum");
  if (type.is_text()) {
    // Text that is not a number adds nothing, but keeps the sum from being null.
    total = absl::StrCat("coalesce(", total, ", CASE WHEN ", count(call).sql, " > 0 THEN 0 END)");
  }
  return {.type = Kind::kDouble, .sql = std::move(total)};
}

// Of decimals, rounded half up. `type` has room for the argument's digits on both sides.
Term mean_as(const Call& call, const Type& type) {
  return row_function(
      call, type, {exact_sum(call), count(call)},
      [places = type.scale - call.arguments[0].type.scale](Int128 total, std::int64_t rows) {
        Int128 rest = total < 0 ? -total : total;
        Int128 result = rest / rows;
        for (int place = 0; place < places; ++place) {
          rest = rest % rows * 10;
          result = (result * 10) + (rest / rows);
        }
        if (rest % rows * 2 >= rows) ++result;
        return total < 0 ? -result : result;
      });
}

// Outside a window, Hive's optimizer divides the sum by the count, which includes any text. It
// takes a decimal quotient of six places or more to have the mean's type already, and so leaves it
// with those of a division. If the sum was there before, it casts that to the mean's type first.
Term average(const Call& call) {
  constexpr int kLeastQuotientScale = 6;
  Term direct = mean(call);
  if (!call.over.empty() || !call.environment.is_optimized) return direct;
  const auto divided = [&](Term total) {
    return call_function(call.environment, "/", {std::move(total), count(call)});
  };
  const Type& type = direct.type;
  if (type.scale < kLeastQuotientScale && type.precision < kMaxPrecision)
    return cast(call.environment, divided(sum(call)), type);
  if (!call.follows_sum) return divided(sum(call));
  // Hive's answer is null where the sum outgrows the mean's type. The mean itself never does.
  return mean_as(call, divided(direct).type);
}

// A value that DuckDB orders as Hive orders `sql`, with null members first.
std::string nulls_first_key(const std::string& sql, const Type& type) {
  std::vector<std::string> parts = {sql + " IS NOT NULL"};
  if (type.kind == Kind::kArray) {
    parts.push_back(absl::StrCat("list_transform(", sql,
                                 ", lambda item: ", nulls_first_key("item", type.element()), ")"));
  } else if (type.kind == Kind::kStruct) {
    for (size_t i = 0; i < type.fields.size(); ++i) {
      parts.push_back(nulls_first_key(
          absl::StrCat("struct_extract(", sql, ", '", sql_field(i), "')"), type.fields[i].type));
    }
  } else {
    parts.push_back(sql);
  }
  return sql_struct(parts);
}

// Within nested values a null loses either way. For `min` that is DuckDB's own order.
Term extreme(const Call& call) {
  call.expect(1);
  const Term& operand = call.arguments[0];
  if (operand.type.holds(Kind::kMap)) call.wrong_type(0, "a value without maps");
  if (call.name == "min" || operand.type.is_primitive()) {
    return {.type = operand.type, .sql = call.aggregate(call.name, operand.sql)};
  }
  return native_aggregate(call, operand.type, "arg_max",
                          operand.sql + ", " + nulls_first_key(operand.sql, operand.type));
}

Term collect_list(const Call& call) {
  call.expect(1);
  const Term& operand = call.arguments[0];
  return {.type = Type::array(operand.type),
          .sql = absl::StrCat(
              "coalesce(list_filter(",
              call.aggregate("list", operand.sql + (call.is_distinct ? "" : call.order)),
              ", lambda item: item IS NOT NULL), [])")};
}

// In the order in which they are first seen, which DuckDB's DISTINCT does not keep.
Term collect_set(const Call& call) {
  const Term all = collect_list(call);
  return row_function(call, all.type, {all}, [type = all.type.element()](const Value& values) {
    const auto precedes = [&type](const Value* left, const Value* right) {
      return compare(*left, *right, type) < 0;
    };
    std::set<const Value*, decltype(precedes)> seen(precedes);
    Value::List distinct;
    for (const Value& value : values.list()) {
      if (seen.insert(&value).second) distinct.push_back(value);
    }
    return Value{std::move(distinct)};
  });
}

}  // namespace

Term mean(const Call& call) {
  call.expect(1);
  const Type& type = call.arguments[0].type;
  if (type.kind != Kind::kDecimal) return {.type = Kind::kDouble, .sql = of_doubles(call, "avg")};
  const int added = std::min(4, kMaxPrecision - type.precision);
  return mean_as(call, Type::decimal(type.precision + added, type.scale + added));
}

std::vector<Function> aggregate_functions() {
  constexpr auto kRole = Function::Role::kAggregate;
  std::vector<Function> functions = {
      {"count",
       "count(*), count([DISTINCT] value, ...) - The number of rows, or of those without nulls.",
       count, kRole},
      {"sum", "sum(number) - The total.", sum, kRole},
      {"avg", "avg(number) - The mean.", average, kRole},
      {"min", "min(value) - The least.", extreme, kRole},
      {"max", "max(value) - The greatest.", extreme, kRole},
      {"collect_list", "collect_list(value) - An array of the values that are not null.",
       collect_list, kRole},
      {"collect_set", "collect_set(value) - An array of the distinct values that are not null.",
       collect_set, kRole},
  };
  for (const auto subject : {statistics_functions, percentile_functions, window_functions}) {
    std::ranges::copy(subject(), std::back_inserter(functions));
  }
  return functions;
}

}  // namespace skep::query
