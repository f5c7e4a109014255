#include <absl/strings/str_cat.h>

#include "support/api.h"

namespace skep::test {
namespace {

struct Partitioned : Fixture {
  std::vector<hms::Partition> several(const std::vector<Strings>& values) const {
    std::vector<hms::Partition> partitions;
    partitions.reserve(values.size());
    for (const Strings& one : values) partitions.push_back(sample_partition(table, one));
    return partitions;
  }

  hms::Table table =
      api.create(sample_table("db", "t", {column("c", "string"), column("n", "int")}));
};

}  // namespace

TEST_CASE_METHOD(Partitioned, "a partition gets Hive's defaults, and every way to read it agrees") {
  const hms::Partition added = api.add(table, {"de", "1"});
  CHECK(added.sd.location == sandbox.location("db/t/c=de/n=1"));
  CHECK(sandbox.has("db/t/c=de/n=1"));
  CHECK(added.createTime > 0);
  CHECK(added.parameters.contains(kLastDdlTime));
  CHECK(api.partition(table, {"de", "1"}) == added);
  CHECK(api.get(&Api::get_partition_by_name, "DB", "T", "c=de/n=1") == added);
  CHECK(api.get(&Api::get_partition_with_auth, "db", "t", {"de", "1"}, "etl", {}) == added);
  const std::vector all = {added};
  CHECK(api.get(&Api::get_partitions, "db", "t", kAll) == all);
  CHECK(api.get(&Api::get_partitions_with_auth, "db", "t", kAll, "etl", {}) == all);
  CHECK(api.get(&Api::get_partitions_ps_with_auth, "db", "t", {"", ""}, kAll, "etl", {}) == all);
  CHECK(api.get(&Api::get_partitions_by_names, "db", "t",
                {"c=de/n=1", "c=de/n=1", "c=fr/n=1", "?"}) == all);
  CHECK(api.get_num_partitions_by_filter("db", "t", "n = 1") == 1);
}

TEST_CASE_METHOD(Partitioned, "lists come in order of name, and limits count from the start") {
  api.add_partitions(several({{"b", "2"}, {"a", "10"}, {"a", "9"}, {"", "1"}}));
  const auto names = [&](std::int16_t limit) {
    return api.get(&Api::get_partition_names, "db", "t", limit);
  };
  CHECK(names(kAll) ==
        Strings{"c=__HIVE_DEFAULT_PARTITION__/n=1", "c=a/n=10", "c=a/n=9", "c=b/n=2"});
  CHECK(names(2).back() == "c=a/n=10");
  CHECK(names(0).empty());
  CHECK(values_of(api.get(&Api::get_partitions_by_filter, "db", "t", "n > 1", 2)) ==
        Strings{"a/10", "a/9"});
  CHECK(api.partition(table, {"", "1"}).values == Strings{"", "1"});
}

TEST_CASE_METHOD(Partitioned, "partial values match exactly") {
  api.add_partitions(several({{"1.5", "1"}, {"105", "1"}, {"1.55", "1"}, {"1.5", "11"}}));
  const auto names = [&](const Strings& values) {
    return api.get(&Api::get_partition_names_ps, "db", "t", values, kAll);
  };
  CHECK(names({"1.5"}) == Strings{"c=1.5/n=1", "c=1.5/n=11"});
  CHECK(names({"1.5", "1"}) == Strings{"c=1.5/n=1"});
  CHECK(names({"", "11"}) == Strings{"c=1.5/n=11"});
  CHECK(FAILURE(names({"a", "b", "c"})) ==
        "Meta: Incorrect number of partition values. numPartKeys=2, part_val=3");
}

TEST_CASE_METHOD(Fixture,
                 "field fault: values with a colon, a slash or a space are found by their names") {
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "string")}));
  for (const char* value : {"a:b", "a/b", "a b", ".."}) api.add(table, {value});
  const Strings names = api.partition_names(table);
  CHECK(names == Strings{"p=..", "p=a b", "p=a%2Fb", "p=a%3Ab"});
  CHECK(values_of(api.get(&Api::get_partitions_by_names, "db", "t", names)) ==
        Strings{"..", "a b", "a/b", "a:b"});
  CHECK(api.get(&Api::partition_name_to_vals, "p=a%2Fb/q=1") == Strings{"a/b", "1"});
  CHECK(api.get(&Api::partition_name_to_spec, "p=a%2Fb") == Parameters{{"p", "a/b"}});
}

TEST_CASE("field fault: a date filter finds its partition in every time zone") {
  const Sandbox sandbox;
  for (const std::string zone : {"west8", "east-12"}) {
    const Server server(sandbox, {}, {"TZ=" + zone});
    Api api(server.port());
    const hms::Table table = api.create(sample_table("default", zone, {column("d", "date")}));
    for (const char* day : {"2022-12-31", "2023-01-01", "2023-01-02"}) api.add(table, {day});
    CHECK(api.filter(table, R"(d = "2023-01-01")") == Strings{"2023-01-01"});
    CHECK(api.filter(table, "d = 2023-01-01") == Strings{"2023-01-01"});
  }
}

TEST_CASE_METHOD(
    Fixture, "field fault: integer filters with a null partition, leading zeros and 10,000 terms") {
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  for (const char* value : {"1", "06", "20000", "__HIVE_DEFAULT_PARTITION__"})
    api.add(table, {value});
  CHECK(api.filter(table, "p > 0") == Strings{"06", "1", "20000"});
  CHECK(api.filter(table, "p = 6") == Strings{"06"});
  std::string flat = "p = 1";
  std::string nested = std::string(9'999, '(') + "p = 1";
  for (int i = 2; i <= 10'000; ++i) {
    absl::StrAppend(&flat, " or p = ", i);
    absl::StrAppend(&nested, " or p = ", i, ")");
  }
  CHECK(api.filter(table, flat) == Strings{"06", "1"});
  CHECK(api.filter(table, nested) == Strings{"06", "1"});
}

TEST_CASE_METHOD(Partitioned, "a batch with one bad partition adds none, and makes no directory") {
  api.add(table, {"fr", "1"});
  CHECK(
      FAILURE(api.add_partitions(several({{"de", "1"}, {"fr", "1"}}))) ==
      "AlreadyExists: Partition already exists: Partition(values:[fr, 1], dbName:db, tableName:t)");
  CHECK(FAILURE(api.add_partitions(several({{"de", "1"}, {"a"}}))) ==
        "Meta: Invalid partition key & values; keys [c, n, ], values [a, ]");
  CHECK(FAILURE(api.add_partitions(several({{"de", "1"}, {"de", "1"}}))) ==
        "Meta: Duplicate partitions in the list: c=de/n=1");
  CHECK_THAT(FAILURE(api.add_partitions(several({{"de", "1"}, {std::string(2400, 'x'), "1"}}))),
             EndsWith("longer than 2400 bytes"));
  CHECK_THAT(FAILURE(api.add_partitions(several({{"de", "1"}, {std::string(300, 'x'), "1"}}))),
             EndsWith("File name too long"));
  std::vector<hms::Partition> mixed = several({{"de", "1"}, {"it", "1"}});
  mixed[1].tableName = "other";
  CHECK_THAT(FAILURE(api.add_partitions(mixed)),
             StartsWith("Meta: Partition does not belong to target table"));
  CHECK(api.partition_names(table) == Strings{"c=fr/n=1"});
  CHECK_FALSE(sandbox.has("db/t/c=de/n=1"));
}

TEST_CASE_METHOD(Partitioned, "calls on missing partitions and tables fail with Hive's errors") {
  CHECK(FAILURE(api.partition(table, {"de", "1"})) == "NoSuchObject: partition values=[de, 1]");
  CHECK(FAILURE(api.drop_partition_of(table, {"de", "1"})) ==
        "NoSuchObject: partition values=[de, 1]");
  CHECK_THAT(FAILURE(api.alter_partition("db", "t", sample_partition(table, {"de", "1"}))),
             StartsWith("InvalidOperation: alter is not possible"));
  const hms::Table missing = sample_table("db", "none");
  CHECK(FAILURE(api.add(missing, {"1"})) ==
        "InvalidObject: Unable to add partition because table or database do not exist");
  CHECK(FAILURE(api.filter(missing, "")) == "NoSuchObject: db.none table not found");
  CHECK(FAILURE(api.partition_names(missing)) == "NoSuchObject: db.none table not found");
  CHECK(api.get(&Api::get_partition_names, "@hive#db", "none", kAll).empty());
  CHECK_THAT(FAILURE(api.filter(table, "c = ")),
             StartsWith("Meta: Error parsing partition filter; "));
}

TEST_CASE_METHOD(Partitioned, "requests add what is missing and drop what is there") {
  api.get(&Api::append_partition, "db", "t", {"de", "1"});
  api.get(&Api::append_partition_by_name, "db", "t", "c=it/n=1");
  hms::AddPartitionsRequest add;
  add.dbName = "db";
  add.tblName = "t";
  add.partitions = several({{"de", "1"}, {"fr", "1"}});
  add.ifNotExists = true;
  CHECK(values_of(api.get(&Api::add_partitions_req, add).partitions) == Strings{"fr/1"});

  hms::DropPartitionsRequest drop;
  drop.dbName = "db";
  drop.tblName = "t";
  drop.parts.__set_exprs({{}});
  CHECK_THAT(FAILURE(api.get(&Api::drop_partitions_req, drop)), ContainsSubstring("Unsupported"));
  drop.parts = {};
  drop.parts.__set_names({"c=de/n=1", "c=zz/n=1"});
  drop.ifExists = false;
  CHECK(FAILURE(api.get(&Api::drop_partitions_req, drop)) ==
        "NoSuchObject: Some partitions to drop are missing");
  drop.ifExists = true;
  CHECK(values_of(api.get(&Api::drop_partitions_req, drop).partitions) == Strings{"de/1"});
  CHECK(api.drop_partition_by_name("db", "t", "c=it/n=1", true));
  CHECK(api.partition_names(table) == Strings{"c=fr/n=1"});
  CHECK(sandbox.has("db/t/c=de/n=1"));
  CHECK_FALSE(sandbox.has("db/t/c=it"));
}

TEST_CASE_METHOD(Partitioned, "an alter changes all of its partitions or none") {
  hms::Partition partition = api.add(table, {"de", "1"});
  const hms::Partition before = partition;
  sandbox.write("moved/data");
  partition.parameters["k"] = "v";
  partition.sd.location = sandbox.location("moved");
  CHECK(FAILURE(api.alter_partitions("db", "t",
                                     {partition, sample_partition(table, {"zz", "1"})})) != "none");
  CHECK(api.partition(table, {"de", "1"}) == before);
  api.alter_partitions("db", "t", {partition});
  partition.parameters.insert({{"numFiles", "1"}, {"totalSize", "4"}});
  CHECK(api.partition(table, {"de", "1"}) == partition);
}

TEST_CASE_METHOD(Partitioned,
                 "renaming a partition moves its files, unless its table is external") {
  hms::Partition partition = api.add(table, {"de", "1"});
  api.add(table, {"fr", "1"});
  sandbox.write("db/t/c=de/n=1/data");
  partition.values = {"fr", "1"};
  CHECK(FAILURE(api.rename_partition("db", "t", {"de", "1"}, partition)) ==
        "InvalidOperation: Partition already exists:db.t.[fr, 1]");
  partition.values = {"at", "9"};
  api.rename_partition("db", "t", {"de", "1"}, partition);
  CHECK(sandbox.files("db/t") == Strings{"c=at/n=9/data"});

  api.alter(external(table));
  partition.values = {"ch", "2"};
  api.rename_partition("db", "t", {"at", "9"}, partition);
  CHECK(api.partition(table, {"ch", "2"}).sd.location == sandbox.location("db/t/c=at/n=9"));
  CHECK(api.partition_names(table) == Strings{"c=ch/n=2", "c=fr/n=1"});
}

TEST_CASE_METHOD(Partitioned,
                 "an exchange moves partitions to another table, with files and statistics") {
  const hms::Table target = api.create(sample_table("default", "u", table.partitionKeys));
  api.create(sample_table("db", "other", {column("c", "string")}));
  api.add_partitions(several({{"de", "1"}, {"de", "2"}, {"fr", "1"}}));
  api.add(target, {"fr", "1"});
  sandbox.write("db/t/c=de/n=2/data");
  api.update_partition_column_statistics(
      statistics_of(table, {integer_statistics("id", 1, 5)}, "c=de/n=2"));
  const auto exchange = [&](const Parameters& spec, const char* database, const char* name) {
    return api.get(&Api::exchange_partitions, spec, "db", "t", database, name);
  };

  CHECK(FAILURE(exchange({{"c", "fr"}}, "default", "u")) ==
        "Meta: The partition c=fr/n=1 already exists in the table u");
  CHECK_THAT(FAILURE(exchange({{"c", "de"}}, "db", "other")),
             StartsWith("Meta: The tables have different schemas."));
  CHECK_THAT(FAILURE(exchange({{"n", "1"}}, "default", "u")),
             EndsWith("values for the leading keys"));
  const auto moved = exchange({{"C", "de"}}, "default", "u");
  CHECK(moved == api.get(&Api::get_partitions_ps, "default", "u", {"de"}, kAll));
  CHECK(values_of(moved) == Strings{"de/1", "de/2"});
  CHECK(api.partition_names(table) == Strings{"c=fr/n=1"});
  CHECK(sandbox.files("warehouse/u") == Strings{"c=de/n=2/data"});
  CHECK_FALSE(sandbox.has("db/t/c=de"));
  CHECK(api.get(&Api::get_partition_column_statistics, "default", "u", "c=de/n=2", "id")
            .statsObj.size() == 1);
}

TEST_CASE_METHOD(Partitioned, "partition specs carry the same partitions as lists do") {
  api.add_partitions(several({{"de", "1"}, {"fr", "1"}}));
  api.add(table, {"it", "1"}, sandbox.location("elsewhere"));
  const auto before = api.get(&Api::get_partitions, "db", "t", kAll);
  CHECK(api.get(&Api::get_partitions_pspec, "db", "t", -1).at(0).partitionList.partitions ==
        before);
  hms::Table grouped = table;
  grouped.parameters["hive.hcatalog.partition.spec.grouping.enabled"] = "true";
  api.alter(grouped);
  const auto specs = api.get(&Api::get_partitions_pspec, "db", "t", -1);
  REQUIRE(specs.size() == 2);
  CHECK(specs[0].sharedSDPartitionSpec.partitions.at(1).relativePath == "/c=fr/n=1");
  CHECK(api.get(&Api::get_part_specs_by_filter, "db", "t", "c = 'it'", -1) ==
        std::vector{specs[1]});

  for (const hms::Partition& partition : before)
    api.drop_partition("db", "t", partition.values, false);
  CHECK(api.add_partitions_pspec(specs) == 3);
  for (const hms::Partition& partition : before)
    CHECK(api.partition(table, partition.values).sd == partition.sd);
}

TEST_CASE_METHOD(Partitioned, "partition values come distinct, ordered and limited") {
  api.add_partitions(several({{"a", "3"}, {"b", "1"}, {"b", "2"}, {"c", "0"}}));
  hms::PartitionValuesRequest request;
  request.dbName = "db";
  request.tblName = "t";
  request.partitionKeys = {column("c", "string")};
  const auto values = [&] {
    Strings found;
    for (const auto& row : api.get(&Api::get_partition_values, request).partitionValues)
      found.push_back(row.row.at(0));
    return found;
  };
  CHECK(values() == Strings{"a", "b", "c"});
  request.__set_filter("n > 0");
  request.__set_partitionOrder({column("n", "int")});
  CHECK(values() == Strings{"b", "a"});
  request.ascending = false;
  request.maxParts = 1;
  CHECK(values() == Strings{"a"});
}

TEST_CASE_METHOD(Partitioned, "a connection can restrict the values of new partitions") {
  api.setMetaConf("hive.metastore.partition.name.whitelist.pattern", "[a-z0-9]*");
  CHECK(api.partition_name_has_valid_characters({"de"}, false));
  CHECK_FALSE(api.partition_name_has_valid_characters({"DE"}, false));
  CHECK_THAT(FAILURE(api.add(table, {"DE", "1"})),
             StartsWith("Meta: Partition value 'DE' contains a character not matched"));
}

}  // namespace skep::test
