#include <future>

#include "support/api.h"

namespace skep::test {
namespace {

Parameters expecting(const std::string& version) {
  return {{"expected_parameter_key", "metadata_location"}, {"expected_parameter_value", version}};
}

hms::Table at_version(hms::Table table, const std::string& version) {
  table.parameters["metadata_location"] = version;
  return table;
}

}  // namespace

TEST_CASE_METHOD(Fixture, "a table gets Hive's defaults") {
  hms::Table sent = sample_table("DB", "Orders", {column("Day", "date")});
  sent.sd.cols = {column("Größe Ä", "int")};
  sent.createTime = 1;
  const hms::Table table = api.create(sent);
  CHECK(table.dbName == "db");
  CHECK(table.tableName == "orders");
  CHECK(table.sd.cols == Columns{column("größe ä", "int")});
  CHECK(table.partitionKeys == Columns{column("day", "date")});
  CHECK(table.createTime > 1);
  CHECK(table.parameters.size() == 1);
  CHECK(std::stoi(table.parameters.at(kLastDdlTime)) > 1);
  CHECK(table.sd.location == sandbox.location("db/orders"));
  CHECK(sandbox.has("db/orders"));
  CHECK((table.__isset.rewriteEnabled && table.sd.__isset.storedAsSubDirectories));
}

TEST_CASE_METHOD(
    Fixture, "every field of a table comes back byte for byte, and null stays apart from empty") {
  const std::string awkward = std::string("a\0b", 3) + " \"\\\n\x01 数量 🐝 '; DROP TABLE x; -- ";
  hms::Table table = api.create(sample_table("db", "t"));
  table.owner = awkward;
  table.retention = -7;
  table.lastAccessTime = 9;
  table.parameters.insert({{awkward, awkward}, {"key", ""}, {"KEY", "x "}, {"", "x"}});
  table.__set_viewOriginalText("");
  table.sd.cols[0].__set_comment("");
  table.sd.cols.push_back(column("third", "int"));
  table.sd.cols[2].__set_comment(awkward);
  table.sd.compressed = true;
  table.sd.numBuckets = 4;
  table.sd.bucketCols = {"id"};
  table.sd.sortCols.emplace_back().col = "name";
  table.sd.parameters = {{"a", awkward}};
  table.sd.serdeInfo.__set_name(awkward);
  table.sd.serdeInfo.parameters["field.delim"] = "\x01";
  table.sd.skewedInfo.skewedColNames = {"id"};
  table.sd.skewedInfo.skewedColValues = {{"1"}, {}};
  table.sd.skewedInfo.skewedColValueLocationMaps = {{{"1", awkward}, "somewhere"}};
  api.alter(table, {{"DO_NOT_UPDATE_STATS", "true"}});
  CHECK(api.table("db", "t") == table);
}

TEST_CASE_METHOD(Fixture,
                 "field fault: long types, long properties and non-ASCII text are kept whole") {
  hms::Table table = sample_table("db", "t", {column("p", "string")});
  std::string type = "struct<first:int";
  while (type.size() < 5000) type += ",field" + std::to_string(type.size()) + ":string";
  table.sd.cols = {column("c", type + ">")};
  table.sd.cols[0].__set_comment("数量🐝");
  table.parameters = {{"comment", "数量🐝"}};
  hms::Table stored = api.create(table);
  CHECK(stored.sd.cols == table.sd.cols);
  CHECK(stored.parameters.at("comment") == "数量🐝");
  stored.parameters["long"] = std::string(5'000'000, 'x');
  api.alter(stored);
  CHECK((api.table("db", "t") == stored));
  api.add(table, {"数量🐝"});
  CHECK(api.partition_names(table) == Strings{"p=数量🐝"});
}

TEST_CASE_METHOD(Fixture, "field fault: get_table and get_table_req both work on one connection") {
  const hms::Table table = api.create(sample_table("db", "t"));
  hms::GetTableRequest request;
  request.dbName = "db";
  request.tblName = "T";
  CHECK(api.get(&Api::get_table_req, request).table == table);
}

TEST_CASE_METHOD(Fixture, "a view has no directory") {
  hms::Table view = sample_table("db", "v");
  view.tableType = "VIRTUAL_VIEW";
  view.sd.serdeInfo = {};
  view.__set_viewOriginalText("SELECT 1");
  view = api.create(view);
  CHECK_FALSE(view.sd.__isset.location);
  CHECK_FALSE(sandbox.has("db/v"));
  view.sd.cols = {column("id", "array<int>")};
  view.partitionKeys = {column("p", "int")};
  api.alter(view);
  hms::Partition partition = sample_partition(view, {"1"});
  partition.__isset.sd = false;
  api.get(&Api::add_partition, partition);
  api.rename(view, "default", "w");
  CHECK_FALSE(api.partition(api.table("default", "w"), {"1"}).__isset.sd);
  api.drop_table("default", "w", true);
  CHECK(api.get(&Api::get_all_tables, "default").empty());
}

TEST_CASE_METHOD(Fixture, "a bad table is refused with Hive's error, and leaves nothing") {
  api.create(sample_table("db", "t"));
  const auto create = [&](const std::function<void(hms::Table&)>& spoil) {
    hms::Table table = sample_table("db", "u");
    spoil(table);
    return FAILURE(api.create_table(table));
  };
  CHECK(create([](auto& table) { table.tableName = "T"; }) ==
        "AlreadyExists: Table t already exists");
  CHECK(create([](auto& table) { table.dbName = "none"; }) == "InvalidObject: none");
  CHECK(create([](auto& table) { table.tableName = "é"; }) ==
        "InvalidObject: é is not a valid object name");
  CHECK(create([](auto& table) { table.sd.cols[0].type = "foo"; }) ==
        "InvalidObject: Invalid column type: foo");
  CHECK(create([](auto& table) { table.partitionKeys = {column("p", "INT")}; }) ==
        "InvalidObject: Invalid column type: INT");
  CHECK(create([](auto& table) { table.sd.cols[1].name = "ID"; }) ==
        "InvalidObject: Duplicate column name: id");
  CHECK(create([](auto& table) { table.tableType = "OTHER"; }) ==
        "InvalidObject: Invalid table type: OTHER");
  CHECK(create([](auto& table) { table.__isset.sd = false; }) ==
        "Meta: The table has no storage descriptor");
  CHECK(create([](auto& table) { table.parameters["k"] = "\xFF"; }) ==
        "InvalidObject: The object holds text that is not UTF-8");
  CHECK(api.get(&Api::get_all_tables, "db") == Strings{"t"});
  CHECK_FALSE(sandbox.has("db/u"));
  CHECK(FAILURE(api.table("none", "t")) == "NoSuchObject: none.t table not found");
  CHECK(FAILURE(api.drop_table("db", "u", true)) == "NoSuchObject: db.u table not found");
}

TEST_CASE_METHOD(Fixture, "tables are found by pattern, type and filter") {
  hms::Table view = sample_table("db", "view");
  view.tableType = "VIRTUAL_VIEW";
  view.parameters = {{"presto_view", "true"}, {"comment", "Presto View"}};
  view.owner = "analyst";
  view.lastAccessTime = 20;
  for (const hms::Table& table :
       {view, sample_table("db", "a"), external(sample_table("db", "ab"))})
    api.create(table);
  const auto filter = [&](const std::string& text, std::int16_t limit = kAll) {
    return api.get(&Api::get_table_names_by_filter, "db", text, limit);
  };

  CHECK(api.get(&Api::get_tables, "db", "A*") == Strings{"a", "ab"});
  CHECK(api.get(&Api::get_tables_by_type, "db", "*", "EXTERNAL_TABLE") == Strings{"ab"});
  CHECK(api.get(&Api::get_all_tables, "none").empty());
  CHECK(filter(R"(hive_filter_field_params__presto_view = "true")") == Strings{"view"});
  CHECK(filter(R"(hive_filter_field_params__comment <> "x")") == Strings{"view"});
  CHECK(filter(R"(hive_filter_field_owner__ like "e.*" or hive_filter_field_last_access__ > 9)",
               2) == Strings{"a", "ab"});
  CHECK(FAILURE(filter("other = 1")) == "Meta: Invalid key name in filter: other");
  CHECK(api.get(&Api::get_table_names_by_filter, "none", "", kAll).empty());

  const auto summaries = api.get(&Api::get_table_meta, "d*", "*", {"VIRTUAL_VIEW"});
  REQUIRE(summaries.size() == 1);
  CHECK(summaries[0].comments == "Presto View");
  CHECK(api.get(&Api::get_table_objects_by_name, "db", {"AB", "none", "a", "ab"}) ==
        std::vector{api.table("db", "a"), api.table("db", "ab")});
  hms::GetTablesRequest request;
  request.dbName = "db";
  request.__set_tblNames({"view"});
  CHECK(api.get(&Api::get_table_objects_by_name_req, request).tables ==
        std::vector{api.table("db", "view")});
}

TEST_CASE_METHOD(Fixture, "a table's schema is its fields and then its partition keys") {
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  CHECK(api.get(&Api::get_fields, "db", "t") == table.sd.cols);
  CHECK(api.get(&Api::get_schema, "db", "t") ==
        Columns{table.sd.cols[0], table.sd.cols[1], column("p", "int")});
  CHECK(FAILURE(api.get(&Api::get_fields, "db", "u")) == "UnknownTable: db.u table not found");
}

TEST_CASE_METHOD(Fixture, "an alter that breaks a rule fails with Hive's error") {
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  api.create(sample_table("db", "u"));
  sandbox.write("db/taken/file");
  hms::Table narrowed = table;
  narrowed.sd.cols = {column("m", "smallint"), column("r", "int")};
  hms::Table rekeyed = table;
  rekeyed.partitionKeys = {column("q", "int")};

  CHECK(FAILURE(api.alter(sample_table("db", "none"))) ==
        "InvalidOperation: db.none table not found");
  CHECK(FAILURE(api.rename(table, "db", "u")) == "InvalidOperation: new table db.u already exists");
  CHECK(FAILURE(api.rename(table, "db", "taken")) ==
        "InvalidOperation: New location for this table db.taken already exists : " +
            sandbox.location("db/taken"));
  CHECK_THAT(FAILURE(api.rename(table, "none", "t")),
             StartsWith("InvalidOperation: Unable to change partition or table."));
  CHECK(FAILURE(api.alter(rekeyed)) == "InvalidOperation: partition keys can not be changed.");
  CHECK(FAILURE(api.alter(narrowed)) ==
        "InvalidOperation: The following columns have types incompatible with the existing columns "
        "in their respective positions :\nm,r");
  CHECK(api.table("db", "t") == table);

  api.setMetaConf("metastore.disallow.incompatible.col.type.changes", "false");
  CHECK(FAILURE(Api(server.port()).alter(narrowed)) != "none");
  CHECK(FAILURE(api.alter(narrowed)) == "none");
}

TEST_CASE_METHOD(Fixture, "field fault: an Iceberg table may drop a column in the middle") {
  hms::Table table = external(sample_table("db", "t"));
  table.parameters["table_type"] = "iceberg";
  table.sd.cols = {column("a", "int"), column("b", "string"), column("c", "int")};
  table = api.create(table);
  table.sd.cols.erase(table.sd.cols.begin() + 1);
  api.alter(table);
  CHECK(api.table("db", "t").sd.cols == Columns{column("a", "int"), column("c", "int")});
}

TEST_CASE_METHOD(Fixture, "only a cascade changes the columns of partitions") {
  hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  const Columns original = api.add(table, {"1"}).sd.cols;
  table.sd.cols.push_back(column("second", "int"));
  api.alter_table_with_cascade("db", "t", table, false);
  CHECK(api.partition(table, {"1"}).sd.cols == original);
  table.sd.cols.push_back(column("third", "int"));
  api.alter_table_with_cascade("db", "t", table, true);
  CHECK(api.partition(table, {"1"}).sd.cols == table.sd.cols);
}

TEST_CASE_METHOD(Fixture, "visible files are counted on create and on alter") {
  for (const char* file : {"db/t/a", "db/t/sub/b", "db/t/_SUCCESS", "db/t/.staging/c"})
    sandbox.write(file, "123");
  hms::Table table = sample_table("db", "t");
  table.parameters["COLUMN_STATS_ACCURATE"] = "{}";
  table = api.create(table);
  CHECK(table.parameters == Parameters{{"numFiles", "2"},
                                       {"totalSize", "6"},
                                       {kLastDdlTime, table.parameters[kLastDdlTime]}});
  sandbox.write("db/t/c", "1");
  api.alter(table, {{"DO_NOT_UPDATE_STATS", "true"}});
  CHECK(api.table("db", "t").parameters.at("totalSize") == "6");
  api.alter(table);
  CHECK(api.table("db", "t").parameters.at("totalSize") == "7");
}

TEST_CASE_METHOD(Fixture, "field fault: a conditional alter sent twice is no conflict") {
  const hms::Table table = api.create(at_version(external(sample_table("db", "t")), "v1"));
  const hms::Table second = at_version(table, "v2");
  api.alter(second, expecting("v1"));
  CHECK(FAILURE(api.alter(second, expecting("v1"))) == "none");
  CHECK(api.table("db", "t").parameters.at("metadata_location") == "v2");

  hms::Table rival = second;
  rival.parameters["writer"] = "another";
  CHECK(FAILURE(api.alter(rival, expecting("v1"))) ==
        "Meta: The table has been modified. The parameter value for key 'metadata_location' is "
        "'v2'. The expected value was 'v1'");

  api.alter(at_version(table, "v3"), expecting("v2"));
  CHECK(FAILURE(api.alter(second, expecting("v1"))) == "none");
  CHECK(api.table("db", "t").parameters.at("metadata_location") == "v3");
  CHECK(FAILURE(api.alter(sample_table("db", "t"), expecting("v3"))) ==
        "Meta: New value for expected key metadata_location is not set");
}

TEST_CASE_METHOD(Fixture, "field fault: of conditional alters on two servers, exactly one wins") {
  const Server second(sandbox);
  Api other(second.port());
  api.create(at_version(external(sample_table("db", "t")), "start"));
  for (int round = 0; round < 100; ++round) {
    const hms::Table table = api.table("db", "t");
    const auto attempt = [&](Api& client, const std::string& who) {
      return FAILURE(client.alter(at_version(table, who + std::to_string(round)),
                                  expecting(table.parameters.at("metadata_location"))));
    };
    auto theirs = std::async(std::launch::async, [&] { return attempt(other, "b"); });
    const Strings outcomes = {attempt(api, "a"), theirs.get()};
    const bool first_won = outcomes[0] == "none";
    REQUIRE(outcomes[first_won ? 0 : 1] == "none");
    REQUIRE_THAT(outcomes[first_won ? 1 : 0], StartsWith("Meta: The table has been modified."));
    REQUIRE(other.table("db", "t").parameters.at("metadata_location") ==
            (first_won ? "a" : "b") + std::to_string(round));
  }
}

}  // namespace skep::test
