#include "support/samples.h"

namespace skep::test {

hms::FieldSchema column(const std::string& name, const std::string& type) {
  hms::FieldSchema field;
  field.name = name;
  field.type = type;
  return field;
}

hms::Database sample_database(const std::string& name, const std::string& location) {
  hms::Database database;
  database.name = name;
  if (!location.empty()) database.__set_locationUri(location);
  return database;
}

hms::Table sample_table(const std::string& database, const std::string& name, const Columns& keys) {
  hms::Table table;
  table.dbName = database;
  table.tableName = name;
  table.__set_owner("etl");
  table.tableType = "MANAGED_TABLE";
  table.partitionKeys = keys;
  table.__isset.sd = true;
  table.sd.cols = {column("id", "int"), column("name", "string")};
  table.sd.numBuckets = -1;
  table.sd.__set_inputFormat("org.apache.hadoop.mapred.TextInputFormat");
  table.sd.__set_outputFormat("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat");
  table.sd.__isset.serdeInfo = true;
  table.sd.serdeInfo.__set_serializationLib("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe");
  table.sd.serdeInfo.parameters = {{"serialization.format", "1"}};
  return table;
}

hms::Table with_long_parameters(hms::Table table, int parts) {
  constexpr size_t kPartBytes = 4'000;
  std::string part;
  while (part.size() < kPartBytes) part += R"({"name":"column","type":"string","nullable":true},)";
  for (int i = 0; i < parts; ++i) table.parameters["schema.part." + std::to_string(i)] = part;
  return table;
}

hms::Table at(hms::Table table, const std::string& location) {
  table.sd.__set_location(location);
  return table;
}

hms::Table external(hms::Table table) {
  table.tableType = "EXTERNAL_TABLE";
  table.parameters["EXTERNAL"] = "TRUE";
  return table;
}

hms::Partition sample_partition(const hms::Table& table, const Strings& values,
                                const std::string& location) {
  hms::Partition partition;
  partition.dbName = table.dbName;
  partition.tableName = table.tableName;
  partition.values = values;
  partition.__set_sd(table.sd);
  partition.sd.location = location;
  partition.sd.__isset.location = !location.empty();
  return partition;
}

hms::Function sample_function(const std::string& database, const std::string& name) {
  hms::Function function;
  function.dbName = database;
  function.functionName = name;
  function.className = "com.example.Upper";
  function.__set_ownerType(hms::PrincipalType::USER);
  function.__set_functionType(hms::FunctionType::JAVA);
  return function;
}

hms::ColumnStatisticsObj integer_statistics(const std::string& column, std::int64_t low,
                                            std::int64_t high) {
  hms::LongColumnStatsData data;
  data.__set_lowValue(low);
  data.__set_highValue(high);
  data.numNulls = 1;
  data.numDVs = high - low + 1;
  hms::ColumnStatisticsObj statistics;
  statistics.colName = column;
  statistics.colType = "int";
  statistics.statsData.__set_longStats(data);
  return statistics;
}

hms::ColumnStatistics statistics_of(const hms::Table& table,
                                    const std::vector<hms::ColumnStatisticsObj>& columns,
                                    const std::string& partition) {
  hms::ColumnStatistics statistics;
  statistics.statsDesc.isTblLevel = partition.empty();
  statistics.statsDesc.dbName = table.dbName;
  statistics.statsDesc.tableName = table.tableName;
  if (!partition.empty()) statistics.statsDesc.__set_partName(partition);
  statistics.statsObj = columns;
  return statistics;
}

}  // namespace skep::test
