#include "query/ddl/column_statistics.h"

#include <cmath>
#include <functional>

#include "base/error.h"
#include "query/syntax/parser.h"
#include "query/value/bytes.h"
#include "query/value/calendar.h"
#include "query/value/convert.h"
#include "query/value/print.h"

namespace skep::query::ddl {
namespace {

using Cells = std::vector<std::string>;

/// The values of `measures`, by what they mean.
struct Measured {
  [[nodiscard]] static std::int64_t count(const Value& value) {
    return value.is_null() ? 0 : value.integer();
  }

  std::int64_t rows;
  std::int64_t present;
  std::int64_t distinct;
  const Value& first;   ///< The least value, the sum of the lengths, or how many are true.
  const Value& second;  ///< The greatest value or length.
};

hms::Decimal stored_decimal(Int128 unscaled, int scale) {
  hms::Decimal decimal;
  decimal.scale = static_cast<std::int16_t>(scale);
  decimal.unscaled = big_integer_bytes(unscaled);
  return decimal;
}

template <class Data, class Store>
Data range(const Measured& measured, const Store& store) {
  Data data;
  data.numNulls = measured.rows - measured.present;
  data.numDVs = measured.distinct;
  if (measured.present > 0) {
    data.__set_lowValue(store(measured.first));
    data.__set_highValue(store(measured.second));
  }
  return data;
}

/// As in Hive, nulls count in the average.
template <class Data>
Data lengths(const Measured& measured) {
  Data data;
  data.numNulls = measured.rows - measured.present;
  data.maxColLen = Measured::count(measured.second);
  data.avgColLen = static_cast<double>(Measured::count(measured.first)) /
                   static_cast<double>(std::max<std::int64_t>(measured.rows, 1));
  if constexpr (requires { data.numDVs; }) data.numDVs = measured.distinct;
  return data;
}

hms::BooleanColumnStatsData truths(const Measured& measured) {
  hms::BooleanColumnStatsData data;
  data.numNulls = measured.rows - measured.present;
  data.numTrues = Measured::count(measured.first);
  data.numFalses = measured.present - data.numTrues;
  return data;
}

hms::DoubleColumnStatsData doubles(const Measured& measured) {
  auto data = range<hms::DoubleColumnStatsData>(measured, std::mem_fn(&Value::real));
  if (!std::isfinite(data.lowValue) || !std::isfinite(data.highValue))
    data.__isset.lowValue = data.__isset.highValue = false;
  return data;
}

std::int64_t seconds_of(const Value& value) { return Moment::of(value.wide()).seconds; }

hms::Date date_of_value(const Value& value) {
  hms::Date date;
  date.daysSinceEpoch = value.integer();
  return date;
}

hms::Timestamp timestamp_of_value(const Value& value) {
  hms::Timestamp timestamp;
  timestamp.secondsSinceEpoch = seconds_of(value);
  return timestamp;
}

hms::ColumnStatisticsData data_of(const Type& type, const Measured& measured, ServerKind server) {
  hms::ColumnStatisticsData data;
  if (type.kind == Kind::kBoolean) {
    data.__set_booleanStats(truths(measured));
  } else if (type.is_integer()) {
    data.__set_longStats(range<hms::LongColumnStatsData>(measured, std::mem_fn(&Value::integer)));
  } else if (type.is_floating()) {
    data.__set_doubleStats(doubles(measured));
  } else if (type.is_text()) {
    data.__set_stringStats(lengths<hms::StringColumnStatsData>(measured));
  } else if (type.kind == Kind::kBinary) {
    data.__set_binaryStats(lengths<hms::BinaryColumnStatsData>(measured));
  } else if (type.kind == Kind::kDecimal) {
    data.__set_decimalStats(range<hms::DecimalColumnStatsData>(
        measured, [&](const Value& value) { return stored_decimal(value.wide(), type.scale); }));
  } else if (type.kind == Kind::kDate) {
    data.__set_dateStats(range<hms::DateColumnStatsData>(measured, date_of_value));
  } else if (server == ServerKind::kHive4) {
    data.__set_timestampStats(range<hms::TimestampColumnStatsData>(measured, timestamp_of_value));
  } else {
    data.__set_longStats(range<hms::LongColumnStatsData>(measured, seconds_of));
  }
  return data;
}

std::string text_of(std::int64_t value) { return absl::StrCat(value); }

std::string text_of(double value) { return printed({value}, Kind::kDouble); }

std::string text_of(const hms::Date& date) { return printed({date.daysSinceEpoch}, Kind::kDate); }

std::string text_of(const hms::Timestamp& time) { return text_of(time.secondsSinceEpoch); }

std::string text_of(const hms::Decimal& decimal) {
  const std::string& bytes = decimal.unscaled;
  if (bytes.empty() || bytes.size() > sizeof(Int128) || decimal.scale < 0 ||
      decimal.scale > kMaxPrecision)
    return "";
  const Int128 unscaled = read_big_integer(bytes).value_or(0);
  const Value text =
      convert({unscaled}, Type::decimal(kMaxPrecision, decimal.scale), Kind::kString);
  return text.is_null() ? "" : text.text();
}

template <class Data>
Cells cells_of(const Data& data) {
  Cells cells = {"", "", text_of(data.numNulls), "", "", "", "", "", data.bitVectors.substr(0, 2)};
  if constexpr (requires { data.lowValue; }) {
    if (data.__isset.lowValue) cells[0] = text_of(data.lowValue);
    if (data.__isset.highValue) cells[1] = text_of(data.highValue);
  }
  if constexpr (requires { data.numDVs; }) cells[3] = text_of(data.numDVs);
  if constexpr (requires { data.avgColLen; }) {
    cells[4] = text_of(data.avgColLen);
    cells[5] = text_of(data.maxColLen);
  }
  if constexpr (requires { data.numTrues; }) {
    cells[6] = text_of(data.numTrues);
    cells[7] = text_of(data.numFalses);
  }
  return cells;
}

/// Gives `visit` the member of the union that is set.
void visit_statistics(auto& data, const auto& visit) {
  if (data.__isset.booleanStats) visit(data.booleanStats);
  if (data.__isset.longStats) visit(data.longStats);
  if (data.__isset.doubleStats) visit(data.doubleStats);
  if (data.__isset.stringStats) visit(data.stringStats);
  if (data.__isset.binaryStats) visit(data.binaryStats);
  if (data.__isset.decimalStats) visit(data.decimalStats);
  if (data.__isset.dateStats) visit(data.dateStats);
  if (data.__isset.timestampStats) visit(data.timestampStats);
}

/// One pair of UPDATE STATISTICS.
struct Amendment {
  /// Returns whether `data` has a statistic of that name.
  template <class Data>
  bool apply(Data& data) const {
    bool found = set("numNulls", data.numNulls);
    if constexpr (requires { data.numDVs; }) found |= set("numDVs", data.numDVs);
    if constexpr (requires { data.avgColLen; })
      found |= set("avgColLen", data.avgColLen) || set("maxColLen", data.maxColLen);
    if constexpr (requires { data.numTrues; })
      found |= set("numTrues", data.numTrues) || set("numFalses", data.numFalses);
    if constexpr (requires { data.lowValue; }) {
      if (set("lowValue", data.lowValue)) found = data.__isset.lowValue = true;
      if (set("highValue", data.highValue)) found = data.__isset.highValue = true;
    }
    return found;
  }

  bool set(std::string_view own_name, auto& statistic) const {
    if (name == own_name) read(statistic);
    return name == own_name;
  }

  [[nodiscard]] Value as(const Type& wanted) const {
    Value value = convert({text}, Kind::kString, wanted);
    if (value.is_null())
      fail(ErrorKind::kInvalidInput, name, " is '", text, "', which is not a ", wanted.name());
    return value;
  }

  void read(std::int64_t& number) const { number = as(Kind::kBigint).integer(); }
  void read(double& number) const { number = as(Kind::kDouble).real(); }
  void read(hms::Decimal& number) const { number = stored_decimal(as(type).wide(), type.scale); }
  void read(hms::Date& date) const { date = date_of_value(as(type)); }
  void read(hms::Timestamp& time) const { read(time.secondsSinceEpoch); }

  const Type& type;
  const std::string& name;
  const std::string& text;
};

}  // namespace

bool has_statistics(const Type& type) {
  return type.kind > Kind::kVoid && type.kind <= Kind::kTimestamp;
}

std::array<std::string, kMeasures> measures(const Field& column) {
  const std::string name = quoted_name(column.name);
  const auto of = [&](const char* before, const char* after) { return before + name + after; };
  const Type& type = column.type;
  const std::string count = of("count(", ")");
  if (type.kind == Kind::kBoolean) return {count, count, of("count(if(", ", 1, NULL))"), count};
  const std::string distinct = type.kind == Kind::kBinary ? count : of("count(DISTINCT ", ")");
  if (type.is_text() || type.kind == Kind::kBinary)
    return {count, distinct, of("sum(length(", "))"), of("max(length(", "))")};
  return {count, distinct, of("min(", ")"), of("max(", ")")};
}

hms::ColumnStatisticsObj column_statistics(const Field& column, std::int64_t rows,
                                           std::span<const Value> measured, ServerKind server) {
  hms::ColumnStatisticsObj statistics;
  statistics.colName = column.name;
  statistics.colType = column.type.name();
  statistics.statsData = data_of(
      column.type,
      {rows, Measured::count(measured[0]), Measured::count(measured[1]), measured[2], measured[3]},
      server);
  return statistics;
}

void set_statistic(hms::ColumnStatisticsData& data, const Type& type, const std::string& name,
                   const std::string& text) {
  bool is_known = false;
  visit_statistics(data, [&](auto& kind) { is_known = Amendment{type, name, text}.apply(kind); });
  if (!is_known)
    fail(ErrorKind::kInvalidInput, "A column of type ", type.name(), " has no statistic ", name);
}

Cells statistics_cells(const hms::ColumnStatisticsData& data) {
  Cells cells = {"", "", "", "", "", "", "", "", ""};
  visit_statistics(data, [&](const auto& kind) { cells = cells_of(kind); });
  return cells;
}

}  // namespace skep::query::ddl
