#include "model/column_statistics.h"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <limits>

namespace skep {
namespace {

using boost::multiprecision::cpp_int;

/// A decimal's digits are a big-endian two's complement number, as in Java's BigInteger.
cpp_int at_scale(const hms::Decimal& decimal, int scale) {
  cpp_int number = !decimal.unscaled.empty() && (decimal.unscaled.front() & 0x80) != 0 ? -1 : 0;
  for (const char byte : decimal.unscaled) number = number * 256 + static_cast<unsigned char>(byte);
  for (int digits = decimal.scale; digits < scale; ++digits) number *= 10;
  return number;
}

bool is_less(const hms::Decimal& left, const hms::Decimal& right) {
  const int scale = std::max(left.scale, right.scale);
  return at_scale(left, scale) < at_scale(right, scale);
}
bool is_less(const hms::Date& left, const hms::Date& right) {
  return left.daysSinceEpoch < right.daysSinceEpoch;
}
bool is_less(const hms::Timestamp& left, const hms::Timestamp& right) {
  return left.secondsSinceEpoch < right.secondsSinceEpoch;
}
bool is_less(std::int64_t left, std::int64_t right) { return left < right; }
bool is_less(double left, double right) { return left < right; }

/// A negative count means unknown, and so is any sum with it.
std::int64_t add_counts(std::int64_t left, std::int64_t right) {
  if (left < 0 || right < 0) return -1;
  return left + std::min(right, std::numeric_limits<std::int64_t>::max() - left);
}

template <class Statistics>
void merge_kind(Statistics& total, const Statistics& more) {
  total.numNulls = add_counts(total.numNulls, more.numNulls);
  total.__isset.bitVectors = false;
  if constexpr (requires { total.histogram; }) total.__isset.histogram = false;
  if constexpr (requires { total.numDVs; }) total.numDVs = std::max(total.numDVs, more.numDVs);
  if constexpr (requires { total.numTrues; }) {
    total.numTrues = add_counts(total.numTrues, more.numTrues);
    total.numFalses = add_counts(total.numFalses, more.numFalses);
  }
  if constexpr (requires { total.maxColLen; }) {
    total.maxColLen = std::max(total.maxColLen, more.maxColLen);
    total.avgColLen = std::max(total.avgColLen, more.avgColLen);
  }
  if constexpr (requires { total.lowValue; }) {
    if (more.__isset.lowValue &&
        (!total.__isset.lowValue || is_less(more.lowValue, total.lowValue))) {
      total.__set_lowValue(more.lowValue);
    }
    if (more.__isset.highValue &&
        (!total.__isset.highValue || is_less(total.highValue, more.highValue))) {
      total.__set_highValue(more.highValue);
    }
  }
}

bool is_reasonable(const hms::Decimal& decimal) {
  constexpr int kMostDigits = 100;  // Hive's decimals have 38.
  return decimal.unscaled.size() <= kMostDigits && std::abs(decimal.scale) <= kMostDigits;
}

}  // namespace

bool is_well_formed(const hms::ColumnStatisticsData& data) {
  const auto& has = data.__isset;
  const std::initializer_list<bool> kinds = {has.booleanStats, has.longStats,     has.doubleStats,
                                             has.stringStats,  has.binaryStats,   has.decimalStats,
                                             has.dateStats,    has.timestampStats};
  return std::ranges::count(kinds, true) == 1 && is_reasonable(data.decimalStats.lowValue) &&
         is_reasonable(data.decimalStats.highValue);
}

bool merge_statistics(hms::ColumnStatisticsData& total, const hms::ColumnStatisticsData& more) {
  using Data = hms::ColumnStatisticsData;
  const auto merge_if = [&](bool both_have, auto member) {
    if (both_have) merge_kind(total.*member, more.*member);
    return both_have;
  };
  const auto& left = total.__isset;
  const auto& right = more.__isset;
  return merge_if(left.booleanStats && right.booleanStats, &Data::booleanStats) ||
         merge_if(left.longStats && right.longStats, &Data::longStats) ||
         merge_if(left.doubleStats && right.doubleStats, &Data::doubleStats) ||
         merge_if(left.stringStats && right.stringStats, &Data::stringStats) ||
         merge_if(left.binaryStats && right.binaryStats, &Data::binaryStats) ||
         merge_if(left.decimalStats && right.decimalStats, &Data::decimalStats) ||
         merge_if(left.dateStats && right.dateStats, &Data::dateStats) ||
         merge_if(left.timestampStats && right.timestampStats, &Data::timestampStats);
}

}  // namespace skep
