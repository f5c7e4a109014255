#include <future>
#include <limits>

#include "support/api.h"

namespace skep::test {
namespace {

using Objects = std::vector<hms::ColumnStatisticsObj>;

struct Statistics : Fixture {
  Objects of_table(const std::string& database, const std::string& name,
                   const std::string& engine = "hive") {
    hms::TableStatsRequest request;
    request.dbName = database;
    request.tblName = name;
    request.colNames = {"NAME", "id", "other"};
    request.engine = engine;
    return api.get(&Api::get_table_statistics_req, request).tableStats;
  }

  static hms::PartitionsStatsRequest about(const Strings& partitions) {
    hms::PartitionsStatsRequest request;
    request.dbName = "db";
    request.tblName = "parts";
    request.colNames = {"id"};
    request.partNames = partitions;
    return request;
  }

  void add_with_statistics(const std::string& value, std::int64_t low, std::int64_t high) {
    api.add(parts, {value});
    api.update_partition_column_statistics(
        statistics_of(parts, {integer_statistics("id", low, high)}, "p=" + value));
  }

  hms::Table table = api.create(sample_table("db", "t"));
  hms::Table parts = api.create(sample_table("db", "parts", {column("p", "int")}));
  Objects both = {integer_statistics("id", 1, 5), integer_statistics("name", 2, 3)};
};

}  // namespace

TEST_CASE_METHOD(
    Statistics, "statistics are written, read and deleted, and the table says which are accurate") {
  api.update_table_column_statistics(statistics_of(table, both));
  CHECK(of_table("db", "t") == both);
  CHECK(of_table("db", "t", "impala").empty());
  CHECK(api.get(&Api::get_table_column_statistics, "db", "t", "ID").statsObj == Objects{both[0]});
  CHECK(api.table("db", "t").parameters.at("COLUMN_STATS_ACCURATE") ==
        R"({"COLUMN_STATS":{"id":"true","name":"true"}})");

  CHECK(api.delete_table_column_statistics("db", "t", "id", ""));
  CHECK(of_table("db", "t") == Objects{both[1]});
  CHECK(api.table("db", "t").parameters.at("COLUMN_STATS_ACCURATE") ==
        R"({"COLUMN_STATS":{"name":"true"}})");
  CHECK_THAT(FAILURE(api.delete_table_column_statistics("db", "t", "id", "")),
             StartsWith("NoSuchObject: "));
  CHECK_THAT(FAILURE(api.get(&Api::get_table_column_statistics, "db", "t", "id")),
             StartsWith("NoSuchObject: "));
}

TEST_CASE_METHOD(Statistics, "every kind of statistics comes back as it was sent") {
  std::vector<hms::ColumnStatisticsData> kinds(7);
  kinds[0].__isset.booleanStats = true;
  kinds[0].booleanStats.numTrues = INT64_MAX;
  kinds[1].__isset.doubleStats = true;
  kinds[1].doubleStats.__set_lowValue(-std::numeric_limits<double>::infinity());
  kinds[1].doubleStats.__set_highValue(0.1 + 0.2);
  kinds[2].__isset.stringStats = true;
  kinds[2].stringStats.avgColLen = 1e300;
  kinds[2].stringStats.__set_bitVectors(std::string("\0\xFF\x80", 3));
  kinds[3].__isset.binaryStats = true;
  kinds[4].__isset.decimalStats = kinds[4].decimalStats.__isset.lowValue = true;
  kinds[4].decimalStats.lowValue.unscaled = "\xFB";
  kinds[5].__isset.dateStats = kinds[5].dateStats.__isset.highValue = true;
  kinds[5].dateStats.highValue.daysSinceEpoch = -3;
  kinds[6].__isset.timestampStats = true;
  kinds[6].timestampStats.__set_histogram("\xC3");
  for (const hms::ColumnStatisticsData& data : kinds) {
    both[0].statsData = data;
    api.update_table_column_statistics(statistics_of(table, {both[0]}));
    CHECK(of_table("db", "t") == Objects{both[0]});
  }
}

TEST_CASE_METHOD(Statistics, "bad statistics change nothing") {
  CHECK_THAT(FAILURE(api.update_table_column_statistics(
                 statistics_of(table, {both[0], integer_statistics("other", 1, 2)}))),
             StartsWith("InvalidInput: Column other doesn't exist"));
  both[1].statsData = {};
  CHECK_THAT(FAILURE(api.update_table_column_statistics(statistics_of(table, both))),
             StartsWith("InvalidObject: "));
  CHECK(FAILURE(api.update_partition_column_statistics(statistics_of(parts, {both[0]}, "p=1"))) ==
        "NoSuchObject: partition values=[1]");
  CHECK(of_table("db", "t").empty());
}

TEST_CASE_METHOD(Statistics, "statistics follow a rename, and go when their column changes") {
  api.update_table_column_statistics(statistics_of(table, both));
  add_with_statistics("1", 1, 5);
  api.rename(table, "default", "u");
  CHECK(of_table("default", "u") == both);

  table = api.table("default", "u");
  table.sd.cols[0].type = parts.sd.cols[0].type = "string";
  api.alter(table);
  CHECK(of_table("default", "u") == Objects{both[1]});
  api.alter(parts, {{"CASCADE", "true"}});
  CHECK(api.get(&Api::get_partitions_statistics_req, about({"p=1"})).partStats.empty());
  CHECK_FALSE(api.partition(parts, {"1"}).parameters.contains("COLUMN_STATS_ACCURATE"));
}

TEST_CASE_METHOD(Statistics, "an aggregate covers the partitions that have statistics") {
  add_with_statistics("1", 1, 5);
  add_with_statistics("2", -3, 2);
  add_with_statistics("3", 0, 100);
  api.add(parts, {"4"});
  const hms::AggrStats aggregate =
      api.get(&Api::get_aggr_stats_for, about({"p=1", "p=2", "p=4", "p=5"}));
  CHECK(aggregate.partsFound == 2);
  hms::ColumnStatisticsObj expected = integer_statistics("id", -3, 5);
  expected.statsData.longStats.numNulls = 2;
  expected.statsData.longStats.numDVs = 6;
  CHECK(aggregate.colStats == Objects{expected});

  hms::SetPartitionsStatsRequest merge;
  merge.colStats = {statistics_of(parts, {integer_statistics("id", -3, 2)}, "p=1")};
  merge.__set_needMerge(true);
  api.set_aggr_stats_for(merge);
  CHECK(api.get(&Api::get_partitions_statistics_req, about({"p=1"})).partStats.at("p=1") ==
        Objects{expected});
}

TEST_CASE_METHOD(Statistics, "field fault: calls with 70,000 partition names succeed") {
  add_with_statistics("69999", 1, 5);
  Strings names;
  for (int i = 0; i < 70'000; ++i) names.push_back("p=" + std::to_string(i));
  CHECK(api.get(&Api::get_partitions_by_names, "db", "parts", names).size() == 1);
  CHECK(api.get(&Api::get_aggr_stats_for, about(names)).partsFound == 1);
}

TEST_CASE_METHOD(Statistics,
                 "field fault: two first writes of one column's statistics leave one entry") {
  const Server second(sandbox);
  Api other(second.port());
  api.add(parts, {"1"});
  for (int round = 0; round < 20; ++round) {
    const auto write = [&](Api& client, std::int64_t high) {
      client.update_table_column_statistics(
          statistics_of(table, {integer_statistics("id", 0, high)}));
      client.update_partition_column_statistics(
          statistics_of(parts, {integer_statistics("id", 0, high)}, "p=1"));
    };
    auto theirs = std::async(std::launch::async, [&] { write(other, 1); });
    write(api, 2);
    theirs.get();
    REQUIRE(of_table("db", "t").size() == 1);
    write(other, 3);
    REQUIRE(api.get(&Api::get_partitions_statistics_req, about({"p=1"})).partStats.at("p=1") ==
            Objects{integer_statistics("id", 0, 3)});
    REQUIRE(api.delete_table_column_statistics("db", "t", "id", "hive"));
    REQUIRE(api.delete_partition_column_statistics("db", "parts", "p=1", "id", "hive"));
  }
}

}  // namespace skep::test
