#include <absl/strings/str_cat.h>

#include <cmath>

#include "query/functions/aggregates/operands.h"
#include "query/functions/aggregates/subjects.h"
#include "query/functions/kernels.h"

namespace skep::query {
namespace {

struct Spread {
  // Youngs and Cramer's update. DuckDB uses Welford's, whose last digits are not Hive's.
  void add(double value) {
    count += 1;
    sum += value;
    if (count <= 1) return;
    const double distance = count * value - sum;
    squares += distance * distance / (count * (count - 1));
  }

  double count = 0;
  double sum = 0;
  double squares = 0;  ///< Of the distances from the mean.
};

// The squares' sum, divided by `divisor(count)`. Null unless that is positive.
Term divided_squares(const Call& call, double (*divisor)(double count)) {
  const std::array<Term, 1> values = {gathered_doubles(call)};
  return call.environment.execution.call(
      call.name, Kind::kDouble, values,
      [divisor](std::span<const Column> in, Column& out, size_t rows) {
        const Column all = in[0].elements();
        for (size_t row = 0; row < rows; ++row) {
          const auto [first, count] = in[0].is_null(row) ? Column::Range{} : in[0].range(row);
          Spread spread;
          for (size_t i = first; i < first + count; ++i) {
            if (!all.is_null(i)) spread.add(all.get<double>(i));
          }
          const double by = spread.count == 0 ? 0 : divisor(spread.count);
          kernels::put(out, row, by > 0 ? std::optional(spread.squares / by) : std::nullopt);
        }
      });
}

Term variance(const Call& call) {
  call.expect(1);
  const bool is_sample = call.name.ends_with("_samp");
  // To gather each row's frame would take time by the square of a partition's size.
  if (!call.over.empty()) {
    return native_aggregate(call, Kind::kDouble, is_sample ? "var_samp" : "var_pop",
                            double_operand(call, 0).sql);
  }
  if (is_sample) return divided_squares(call, [](double count) { return count - 1; });
  return divided_squares(call, [](double count) { return count; });
}

Term deviation(const Call& call) {
  return {.type = Kind::kDouble, .sql = "sqrt(" + variance(call).sql + ")"};
}

// One of DuckDB's aggregates of `y` and `x`.
Term of_pairs(const Call& call, std::string_view name, Kind result = Kind::kDouble) {
  call.expect(2);
  return native_aggregate(call, result, name,
                          double_operand(call, 0).sql + ", " + double_operand(call, 1).sql);
}

// DuckDB has it under the same name, with the same rules.
Term same_of_pairs(const Call& call) { return of_pairs(call, call.name); }

// Applies a function of one argument to those values at `index` that have a partner.
Term of_one_side(const Call& call, size_t index, Term (*bind)(const Call&)) {
  call.expect(2);
  Call side = call;
  side.arguments = {
      {.type = call.arguments[index].type,
       .sql = absl::StrCat("(CASE WHEN ", call.arguments[1 - index].sql, " IS NOT NULL THEN ",
                           call.arguments[index].sql, " END)")}};
  return bind(side);
}

Term squares_of(const Call& call, size_t index) {
  if (!call.over.empty()) return same_of_pairs(call);
  return of_one_side(call, index, [](const Call& side) {
    return divided_squares(side, [](double) { return 1.0; });
  });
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
       [](const Call& call) { return squares_of(call, 1); }, kRole},
      {"regr_syy", "regr_syy(y, x) - The sum of the squares of y's distances from its mean.",
       [](const Call& call) { return squares_of(call, 0); }, kRole},
      {"regr_sxy", "regr_sxy(y, x) - The sum of the products of the distances from the means.",
       same_of_pairs, kRole},
      {"regr_avgx", "regr_avgx(y, x) - The mean of x where neither is null.",
       [](const Call& call) { return of_one_side(call, 1, average); }, kRole},
      {"regr_avgy", "regr_avgy(y, x) - The mean of y where neither is null.",
       [](const Call& call) { return of_one_side(call, 0, average); }, kRole},
      {"regr_count", "regr_count(y, x) - The number of rows in which neither is null.",
       [](const Call& call) { return of_pairs(call, "regr_count", Kind::kBigint); }, kRole},
  };
}

}  // namespace skep::query
