#include <absl/strings/str_cat.h>

#include <cmath>

#include "query/functions/aggregates/operands.h"
#include "query/functions/aggregates/subjects.h"
#include "query/functions/kernels.h"

namespace skep::query {
namespace {

// Hive's own way, whose last digits depend on the order of the values.
std::optional<double> running_variance(const Value::List& values, bool is_sample) {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const Value& value : values) {
    if (value.is_null()) continue;
    count += 1;
    sum += value.real();
    const double distance = (count * value.real()) - sum;
    if (count > 1) squares += distance * distance / (count * (count - 1));
  }
  if (is_sample) count -= 1;
  return count > 0 ? std::optional(squares / count) : std::nullopt;
}

Term unoptimized_variance(const Call& call, const std::string& value, bool is_sample) {
  // The variance of DuckDB's own name fails on NaN.
  if (!call.over.empty() || (call.order.empty() && !call.is_distinct)) {
    return native_aggregate(call, Kind::kDouble, is_sample ? "covar_samp" : "covar_pop",
                            value + ", " + value);
  }
  const Term values = call.is_distinct ? gathered_doubles(call)
                                       : native_aggregate(call, Type::array(Kind::kDouble), "list",
                                                          value + call.order);
  return row_function(call, Kind::kDouble, {values}, [is_sample](const Value& all) {
    return running_variance(all.list(), is_sample);
  });
}

// Outside a window, Hive's optimizer computes it from sums, and the digits follow from that.
Term variance(const Call& call) {
  call.expect(1);
  const bool is_sample = call.name.ends_with("_samp");
  const std::string value = double_operand(call, 0).sql;
  if (!call.over.empty() || !call.environment.is_optimized)
    return unoptimized_variance(call, value, is_sample);
  return row_function(
      call, Kind::kDouble,
      {native_aggregate(call, Kind::kDouble, "sum", value + " * " + value),
       native_aggregate(call, Kind::kDouble, "sum", value),
       native_aggregate(call, Kind::kDouble, "count", call.arguments[0].sql)},
      [is_sample](double squares, double sum, double count) -> std::optional<double> {
        if (is_sample && count == 1) return std::nullopt;
        return (squares - sum * sum / count) / (is_sample ? count - 1 : count);
      });
}

Term deviation(const Call& call) {
  return row_function(call, Kind::kDouble, {variance(call)},
                      [](double square) { return std::sqrt(square); });
}

// One of DuckDB's aggregates of `y` and `x`.
Term of_pairs(const Call& call, std::string_view name, Kind result = Kind::kDouble) {
  call.expect(2);
  return native_aggregate(call, result, name,
                          double_operand(call, 0).sql + ", " + double_operand(call, 1).sql);
}

// DuckDB has it under the same name, with the same rules.
Term same_of_pairs(const Call& call) { return of_pairs(call, call.name); }

// Of those values at `index` that have a partner.
Term mean_of_side(const Call& call, size_t index) {
  call.expect(2);
  Call side = call;
  side.arguments = {
      {.type = call.arguments[index].type,
       .sql = absl::StrCat("(CASE WHEN ", call.arguments[1 - index].sql, " IS NOT NULL THEN ",
                           call.arguments[index].sql, " END)")}};
  return mean(side);
}

struct Line {
  double x_mean;
  double y_mean;
  double xx;  ///< The sums of the products of the distances from the means.
  double yy;
  double xy;
};

// Null if x does not vary, where DuckDB's own would give NaN.
Term of_line(const Call& call, std::optional<double> (*compute)(const Line& line)) {
  return row_function(
      call, Kind::kDouble,
      {of_pairs(call, "regr_avgx"), of_pairs(call, "regr_avgy"), of_pairs(call, "regr_sxx"),
       of_pairs(call, "regr_syy"), of_pairs(call, "regr_sxy")},
      [compute](double x_mean, double y_mean, double xx, double yy, double xy) {
        return xx == 0 ? std::nullopt : compute({x_mean, y_mean, xx, yy, xy});
      });
}

std::optional<double> correlation(const Line& line) {
  if (line.yy == 0) return std::nullopt;
  return line.xy / std::sqrt(line.yy) / std::sqrt(line.xx);
}

std::optional<double> slope(const Line& line) { return line.xy / line.xx; }

std::optional<double> intercept(const Line& line) {
  return line.y_mean - line.xy / line.xx * line.x_mean;
}

std::optional<double> determination(const Line& line) {
  return line.yy == 0 ? 1 : line.xy * line.xy / line.xx / line.yy;
}

}  // namespace

std::vector<Function> statistics_functions() {
  constexpr auto kRole = Function::Role::kAggregate;
  return {
      {"variance var_pop", "variance(number) - The variance of a population.", variance, kRole},
      {"var_samp", "var_samp(number) - The variance of a sample.", variance, kRole},
      {"std stddev stddev_pop", "stddev(number) - The standard deviation of a population.",
       deviation, kRole},
      {"stddev_samp", "stddev_samp(number) - The standard deviation of a sample.", deviation,
       kRole},
      {"covar_pop", "covar_pop(x, y) - The covariance of a population.", same_of_pairs, kRole},
      {"covar_samp", "covar_samp(x, y) - The covariance of a sample.", same_of_pairs, kRole},
      {"corr", "corr(y, x) - Pearson's coefficient of correlation.",
       [](const Call& call) { return of_line(call, correlation); }, kRole},
      {"regr_slope", "regr_slope(y, x) - The slope of the line of least squares.",
       [](const Call& call) { return of_line(call, slope); }, kRole},
      {"regr_intercept", "regr_intercept(y, x) - The y of the line of least squares where x is 0.",
       [](const Call& call) { return of_line(call, intercept); }, kRole},
      {"regr_r2", "regr_r2(y, x) - The coefficient of determination.",
       [](const Call& call) { return of_line(call, determination); }, kRole},
      {"regr_sxx", "regr_sxx(y, x) - The sum of the squares of x's distances from its mean.",
       same_of_pairs, kRole},
      {"regr_syy", "regr_syy(y, x) - The sum of the squares of y's distances from its mean.",
       same_of_pairs, kRole},
      {"regr_sxy", "regr_sxy(y, x) - The sum of the products of the distances from the means.",
       same_of_pairs, kRole},
      {"regr_avgx", "regr_avgx(y, x) - The mean of x where neither is null.",
       [](const Call& call) { return mean_of_side(call, 1); }, kRole},
      {"regr_avgy", "regr_avgy(y, x) - The mean of y where neither is null.",
       [](const Call& call) { return mean_of_side(call, 0); }, kRole},
      {"regr_count", "regr_count(y, x) - The number of rows in which neither is null.",
       [](const Call& call) { return of_pairs(call, "regr_count", Kind::kBigint); }, kRole},
  };
}

}  // namespace skep::query
