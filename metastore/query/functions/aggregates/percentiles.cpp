#include <cmath>

#include "query/functions/aggregates/histogram.h"
#include "query/functions/aggregates/operands.h"
#include "query/functions/aggregates/subjects.h"
#include "query/functions/coercion.h"
#include "query/functions/kernels.h"

namespace skep::query {
namespace {

constexpr std::int64_t kDefaultBins = 10'000;

// The second argument: a constant fraction, or an array of them. The result has the same type.
Term fractions_argument(const Call& call, bool takes_ends) {
  const bool is_array = call.arguments[1].type.kind == Kind::kArray;
  const Type type = is_array ? Type::array(Kind::kDouble) : Kind::kDouble;
  const Value value =
      call.environment.execution.constant(cast(call.environment, call.arguments[1], type))
          .value_or(Value{});
  const auto is_fraction = [takes_ends](const Value& item) {
    if (item.is_null()) return false;
    return takes_ends ? item.real() >= 0 && item.real() <= 1 : item.real() > 0 && item.real() < 1;
  };
  if (is_array && !value.is_null() ? !std::ranges::all_of(value.list(), is_fraction)
                                   : !is_fraction(value)) {
    call.wrong_type(1, takes_ends ? "a constant from 0 to 1, or an array of them"
                                  : "a constant above 0 and below 1, or an array of them");
  }
  return literal(value, type);
}

Value at_fractions(const Value& fractions, const std::function<double(double)>& compute) {
  if (std::holds_alternative<double>(fractions.data)) return {compute(fractions.real())};
  Value::List results;
  for (const Value& fraction : fractions.list()) results.push_back({compute(fraction.real())});
  return {std::move(results)};
}

// `counts` has each value, in rising order, with the number of its rows.
Value exact_percentiles(const Value::List& counts, const Value& fractions) {
  if (counts.empty()) return {};
  std::vector<double> ends;
  double rows = 0;
  for (const Value& entry : counts) {
    rows += static_cast<double>(entry.list()[1].integer());
    ends.push_back(rows);
  }
  const auto value_at = [&](double position) {
    const auto index = static_cast<size_t>(std::ranges::upper_bound(ends, position) - ends.begin());
    return static_cast<double>(counts[index].list()[0].integer());
  };
  return at_fractions(fractions, [&](double fraction) {
    const double position = (rows - 1) * fraction;
    const double lower = std::floor(position);
    const double upper = std::ceil(position);
    if (value_at(lower) == value_at(upper)) return value_at(lower);
    return (upper - position) * value_at(lower) + (position - lower) * value_at(upper);
  });
}

Term percentile(const Call& call) {
  call.expect(2);
  const Term counts = native_aggregate(call, Type::map(Kind::kBigint, Kind::kBigint), "histogram",
                                       call.as(0, Kind::kBigint).sql);
  const Term fractions = fractions_argument(call, true);
  return row_function(call, fractions.type, {counts, fractions},
                      [](const Value& entries, const Value& wanted) {
                        return exact_percentiles(entries.list(), wanted);
                      });
}

Term bins_argument(const Call& call, size_t index) {
  const Value bins =
      index < call.arguments.size() ? call.constant(index, Kind::kBigint) : Value{kDefaultBins};
  if (bins.is_null() || bins.integer() < 2) call.wrong_type(index, "a number of bins, at least 2");
  return literal(bins, Kind::kBigint);
}

Histogram histogram_of(const Value& values, std::int64_t bins, const Execution& execution) {
  Histogram histogram(static_cast<size_t>(bins));
  for (const Value& value : values.list()) {
    execution.check_cancelled();
    if (!value.is_null()) histogram.add(value.real());
  }
  return histogram;
}

Term approximate_percentile(const Call& call) {
  call.expect(2, 3);
  const Term fractions = fractions_argument(call, false);
  return row_function(
      call, fractions.type, {gathered_doubles(call), fractions, bins_argument(call, 2)},
      [&execution = call.environment.execution](const Value& values, const Value& wanted,
                                                std::int64_t bins) -> Value {
        const Histogram histogram = histogram_of(values, bins, execution);
        if (histogram.bins().empty()) return {};
        return at_fractions(wanted, [&](double fraction) { return histogram.quantile(fraction); });
      });
}

Term numeric_histogram(const Call& call) {
  call.expect(2);
  return row_function(
      call, Type::array(Type::structure({{"x", Kind::kDouble}, {"y", Kind::kDouble}})),
      {gathered_doubles(call), bins_argument(call, 1)},
      [&execution = call.environment.execution](const Value& values, std::int64_t bins) -> Value {
        const Histogram histogram = histogram_of(values, bins, execution);
        if (histogram.bins().empty()) return {};
        Value::List result;
        for (const auto& [centre, height] : histogram.bins()) {
          result.push_back({Value::List{{centre}, {height}}});
        }
        return {std::move(result)};
      });
}

}  // namespace

std::vector<Function> percentile_functions() {
  constexpr auto kRole = Function::Role::kAggregate;
  return {
      {"percentile",
       "percentile(integer, fraction | array) - The exact value below which that part of the rows "
       "lies.",
       percentile, kRole},
      {"percentile_approx",
       "percentile_approx(number, fraction | array[, bins]) - A percentile, estimated from a "
       "histogram of 10000 bins unless told otherwise.",
       approximate_percentile, kRole},
      {"histogram_numeric",
       "histogram_numeric(number, bins) - An array of the bins' centres, x, and heights, y.",
       numeric_histogram, kRole},
  };
}

}  // namespace skep::query
