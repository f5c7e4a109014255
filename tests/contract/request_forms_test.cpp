// Hive 4's request structs, beside the calls that they replace.

#include "support/api.h"
#include "support/requests.h"

namespace skep::test {
namespace {

struct Partitioned : Fixture {
  explicit Partitioned(const Strings& settings = {}) : Fixture(settings) {
    for (const Strings& values : std::vector<Strings>{{"de", "10"}, {"de", "9"}, {"fr", "10"}}) {
      hms::Partition partition = sample_partition(table, values);
      partition.parameters = {{"big_1", "x"}, {"small", "y"}};
      all.push_back(api.get(&Api::add_partition, partition));
    }
  }

  hms::Table table =
      api.create(sample_table("db", "t", {column("c", "string"), column("n", "int")}));
  std::vector<hms::Partition> all;
};

hms::Table avro_table(const std::string& key, const std::string& value) {
  hms::Table table = sample_table("db", "avro", {column("p", "int")});
  table.sd.serdeInfo.serializationLib = "org.apache.hadoop.hive.serde2.avro.AvroSerDe";
  table.parameters[key] = value;
  return table;
}

std::string record_with(const std::string& name) {
  return R"({"type": "record", "name": "r", "fields": [{"name": ")" + name +
         R"(", "type": "long"}]})";
}

}  // namespace

TEST_CASE_METHOD(Partitioned, "each request form reads the same partitions as its twin") {
  auto one = about<hms::GetPartitionRequest>(table);
  one.values = {"de", "9"};
  CHECK(api.get(&Api::get_partition_req, one).partition == all[1]);
  CHECK(api.get(&Api::get_partitions_req, about<hms::PartitionsRequest>(table)).partitions == all);
  CHECK(api.get(&Api::fetch_partition_names_req, about<hms::PartitionsRequest>(table)) ==
        api.partition_names(table));

  auto partial = about<hms::GetPartitionsPsWithAuthRequest>(table);
  CHECK(api.get(&Api::get_partitions_ps_with_auth_req, partial).partitions == all);
  partial.__set_values({"fr"});
  CHECK(api.get(&Api::get_partitions_ps_with_auth_req, partial).partitions == std::vector{all[2]});
  auto partial_names = about<hms::GetPartitionNamesPsRequest>(table);
  partial_names.__set_values({"", "9"});
  CHECK(api.get(&Api::get_partition_names_ps_req, partial_names).names == Strings{"c=de/n=9"});
  auto filtered = about<hms::GetPartitionsByFilterRequest>(table);
  filtered.filter = "n > 9";
  filtered.limit = 1;
  CHECK(api.get(&Api::get_partitions_by_filter_req, filtered) == std::vector{all[0]});

  api.update_partition_column_statistics(
      statistics_of(table, {integer_statistics("id", 1, 2)}, "c=de/n=9"));
  auto named = about<hms::GetPartitionsByNamesRequest>(table);
  named.dbName = "@hive#db";
  named.__set_names({"c=de/n=9", "c=fr/n=10"});
  named.__set_getColumnStats(true);
  const auto with_statistics = api.get(&Api::get_partitions_by_names_req, named).partitions;
  CHECK(with_statistics.at(0).colStats.statsObj == std::vector{integer_statistics("id", 1, 2)});
  CHECK(with_statistics.at(1) == all[2]);
}

TEST_CASE_METHOD(Partitioned, "a request can leave out columns, parameters and fields") {
  auto request = about<hms::PartitionsRequest>(table);
  api.get(&Api::get_partitions_req, request);  // Whole partitions are now in the cache.
  request.__set_skipColumnSchemaForPartition(true);
  request.__set_includeParamKeyPattern("%l%");
  request.__set_excludeParamKeyPattern("transient%");
  const hms::Partition trimmed = api.get(&Api::get_partitions_req, request).partitions.at(0);
  CHECK(trimmed.sd.cols.empty());
  CHECK(trimmed.parameters == Parameters{{"small", "y"}});

  auto specs = about<hms::GetPartitionsRequest>(table);
  specs.projectionSpec.__set_fieldList({"values", "sd.serdeInfo.serializationLib"});
  specs.filterSpec.__set_filterMode(hms::PartitionFilterMode::BY_EXPR);
  specs.filterSpec.__set_filters({"c = 'de' or c = 'fr'", "n = 9"});
  const auto shared =
      api.get(&Api::get_partitions_with_specs, specs).specs.at(0).sharedSDPartitionSpec;
  REQUIRE(shared.partitions.size() == 1);
  CHECK(shared.partitions[0].values == all[1].values);
  CHECK(shared.sd.serdeInfo.serializationLib == table.sd.serdeInfo.serializationLib);
  CHECK_FALSE((shared.partitions[0].__isset.parameters || shared.sd.__isset.cols ||
               shared.sd.__isset.location));
  specs.projectionSpec.fieldList = {"colour"};
  CHECK(FAILURE(api.get(&Api::get_partitions_with_specs, specs)) ==
        "Meta: Invalid field in the projection: colour");
}

TEST_CASE_METHOD(Partitioned,
                 "an expression that cannot be decoded prunes nothing and drops nothing") {
  auto request = about<hms::PartitionsByExprRequest>(table);
  request.expr = "\x01\x02 not Kryo";
  CHECK_THAT(FAILURE(api.get(&Api::get_partitions_by_expr, request)),
             StartsWith("Application: Unsupported partition expression"));
  auto drop = about<hms::DropPartitionsRequest>(table);
  drop.parts.__set_exprs({{}});
  drop.parts.exprs[0].expr = request.expr;
  CHECK_THAT(FAILURE(api.get(&Api::drop_partitions_req, drop)),
             StartsWith("Meta: Unsupported partition expression"));

  request.expr = "\xff";
  CHECK(api.get(&Api::get_partitions_spec_by_expr, request).specs.at(0).partitionList.partitions ==
        all);
  request.__set_order("1,0:+-");
  request.limit = 2;
  CHECK(api.get(&Api::get_partition_names_req, request) == Strings{"c=de/n=9", "c=fr/n=10"});

  api.setMetaConf("metastore.expression.proxy",
                  "org.apache.hadoop.hive.metastore.MsckPartitionExpressionProxy");
  drop.parts.exprs = {{}, {}};
  drop.parts.exprs[0].expr = "(c='de' AND n='9')";
  drop.parts.exprs[1].expr = "(c='it' AND n='9')";
  drop.ifExists = false;
  CHECK_THAT(FAILURE(api.get(&Api::drop_partitions_req, drop)), StartsWith("NoSuchObject"));
  drop.ifExists = true;
  CHECK(api.get(&Api::drop_partitions_req, drop).partitions == std::vector{all[1]});
}

TEST_CASE("a limit on partitions refuses larger reads, but not of names") {
  Partitioned fixture({"metastore.limit.partition.request=2"});
  Api& api = fixture.api;
  CHECK_THAT(FAILURE(api.filter(fixture.table, "")),
             StartsWith("Meta: Number of partitions scanned (=3) on table 't' exceeds limit (=2)"));
  CHECK(api.filter(fixture.table, "c = 'de'").size() == 2);
  CHECK(api.get(&Api::get_partitions, "db", "t", 2).size() == 2);
  CHECK(api.partition_names(fixture.table).size() == 3);
}

TEST_CASE_METHOD(Partitioned, "each request form makes the change of its twin") {
  auto append = about<hms::AppendPartitionsRequest>(table);
  append.__set_partition_name("c=it/n=1");
  auto rename = about<hms::RenamePartitionRequest>(table);
  rename.partition = api.get(&Api::append_partition_req, append);
  rename.values = std::exchange(rename.partition.values, {"it", "2"});
  api.get(&Api::rename_partition_req, rename);
  auto alter = about<hms::AlterPartitionsRequest>(table);
  alter.partitions = {api.partition(table, {"it", "2"})};
  alter.__set_writeId(4);
  api.get(&Api::alter_partitions_req, alter);
  CHECK(api.partition(table, {"it", "2"}).writeId == 4);
  auto drop = about<hms::DropPartitionRequest>(table);
  drop.__set_values({"it", "2"});
  api.drop_partition_req(drop);
  CHECK(api.partition_names(table).size() == 3);

  auto update = about<hms::TableParamsUpdate>(table);
  update.parameters = {{"version", "1"}};
  api.update_table_params({update});
  auto conditional = about<hms::AlterTableRequest>(table);
  conditional.definition = api.table("db", "t");
  conditional.__set_expectedParameterKey("version");
  conditional.__set_expectedParameterValue("0");
  CHECK_THAT(FAILURE(api.get(&Api::alter_table_req, conditional)),
             ContainsSubstring("'version' is '1'"));
  update.parameters = {{"EXTERNAL", "true"}};
  CHECK_THAT(FAILURE(api.update_table_params({update})), ContainsSubstring("Only alter_table"));

  CHECK(api.get(&Api::drop_table_req, about<hms::DropTableRequest>(table)).finished);
  hms::DropDatabaseRequest database;
  database.dbName = "db";
  api.get(&Api::drop_database_req, database);
  CHECK(FAILURE(api.get(&Api::drop_database_req, database)) == "NoSuchObject: db");
  database.ignoreUnknownDb = true;
  api.get(&Api::drop_database_req, database);
}

TEST_CASE_METHOD(Fixture, "Hive 4's ways to list tables are exact and never stale") {
  hms::Table table = api.create(sample_table("db", "a_b"));
  api.create(sample_table("db", "axb"));
  const auto by_filter = [&](const std::string& filter) {
    return api.get(&Api::get_table_names_by_filter, "db", filter, kAll);
  };
  CHECK(by_filter(R"(hive_filter_field_tableName__ like "(?i)A_.*")") == Strings{"a_b"});
  hms::GetTablesRequest listing;
  listing.dbName = "db";
  listing.__set_tablesPattern("a_*");
  listing.__isset.projectionSpec = true;
  listing.projectionSpec.__set_fieldList({"tableName", "owner"});
  CHECK(api.get(&Api::get_table_objects_by_name_req, listing).tables.at(0).owner == "etl");
  CHECK(by_filter("hive_filter_field_params__k = 'v'").empty());
  CHECK(by_filter("hive_filter_field_owner__ = 'other'").empty());

  table.parameters["k"] = "v";
  api.alter(table);
  CHECK(by_filter("hive_filter_field_params__k = 'v'") == Strings{"a_b"});
  table.owner = "other";
  api.alter(table);
  CHECK(api.get(&Api::get_table_objects_by_name_req, listing).tables.at(0).owner == "other");
  CHECK(by_filter("hive_filter_field_owner__ = 'other'") == Strings{"a_b"});
}

TEST_CASE_METHOD(Fixture, "the columns of an Avro table come from its schema, as it is now") {
  hms::Table table = api.create(avro_table("avro.schema.literal", record_with("inline")));
  CHECK(api.get(&Api::get_fields_req, about<hms::GetFieldsRequest>(table)).fields.at(0).name ==
        "inline");
  CHECK(api.get(&Api::get_schema, "db", "avro").at(1).name == "p");

  table.parameters = {{"avro.schema.literal", "none"},
                      {"avro.schema.url", sandbox.location("r.avsc")}};
  api.alter(table);
  CHECK_THAT(FAILURE(api.get(&Api::get_fields, "db", "avro")),
             ContainsSubstring("There is no file"));
  for (const std::string name : {"first", "second"}) {
    sandbox.write("r.avsc", "\xEF\xBB\xBF" + record_with(name) + "\r\n");
    CHECK(api.get(&Api::get_fields, "db", "avro").at(0).name == name);
  }
  sandbox.write("r.avsc", "password=secret");
  CHECK_THAT(FAILURE(api.get(&Api::get_fields, "db", "avro")),
             ContainsSubstring("not JSON") && !ContainsSubstring("pass"));
}

TEST_CASE_METHOD(Fixture, "statistics travel with a table, and runtime statistics are kept") {
  hms::Table table = sample_table("db", "t");
  table.__set_colStats(
      statistics_of(sample_table("else", "where"), {integer_statistics("id", 1, 2)}));
  table.colStats.engine = "impala";
  api.create_table(table);
  auto request = about<hms::GetTableRequest>(table);
  request.__set_getColumnStats(true);
  CHECK_FALSE(api.get(&Api::get_table_req, request).table.__isset.colStats);
  request.__set_engine("impala");
  CHECK(api.get(&Api::get_table_req, request).table.colStats.statsObj == table.colStats.statsObj);
  auto removal = about<hms::DeleteColumnStatisticsRequest>(table);
  removal.engine = "impala";
  removal.__set_tableLevel(true);
  api.delete_column_statistics_req(removal);
  CHECK_FALSE(api.get(&Api::get_table_req, request).table.__isset.colStats);

  hms::RuntimeStat runtime;
  runtime.payload = std::string("\0\xff", 2);
  for (runtime.weight = 1; runtime.weight <= 3; ++runtime.weight) api.add_runtime_stats(runtime);
  hms::GetRuntimeStatsRequest newest;
  newest.maxWeight = 4;
  const auto kept = api.get(&Api::get_runtime_stats, newest);
  REQUIRE(kept.size() == 2);
  CHECK(kept[1].weight == 2);
  CHECK(kept[1].payload == runtime.payload);
}

}  // namespace skep::test
