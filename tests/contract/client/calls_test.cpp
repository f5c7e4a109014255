// What one program can rely on from every server. The cases tagged [any-server] talk to the one
// that SKEP_TEST_URI names, as tests/engines/run_client.py has them do, or else to a fresh Skep.

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <cstdlib>
#include <ranges>

#include "mock_hive.h"
#include "server/local_transport.h"

namespace skep::test {
namespace {

using namespace std::chrono_literals;

static_assert(std::ranges::input_range<PartitionRange>);

constexpr const char* kDb = "client_checks";

class AnyServer {
 public:
  AnyServer() { client.create_database(sample_database(kDb)); }
  AnyServer(const AnyServer&) = delete;
  AnyServer& operator=(const AnyServer&) = delete;
  ~AnyServer() { CHECK_NOTHROW(client.drop_database(kDb, /*cascade=*/true)); }

  Client connect(const ClientOptions& options = {}) {
    if (const char* uri = std::getenv("SKEP_TEST_URI")) return {uri, options};
    if (!own_) own_.emplace();
    return {own_->server.uri(), options};
  }

  hms::Table create(const Columns& keys = {}, const Parameters& parameters = {}) {
    hms::Table table = sample_table(kDb, "t", keys);
    table.parameters = parameters;
    client.create_table(table);
    return client.get_table(kDb, "t");
  }

  void add(const hms::Table& table, const std::vector<Strings>& all_values) {
    std::vector<hms::Partition> partitions;
    partitions.reserve(all_values.size());
    for (const Strings& values : all_values) partitions.push_back(sample_partition(table, values));
    client.add_partitions(partitions);
  }

 private:
  std::optional<Fixture> own_;

 public:
  Client client = connect({.batch_size = 2});
};

Strings sorted_values(std::ranges::input_range auto&& partitions) {
  std::vector<hms::Partition> all;
  std::ranges::copy(partitions, std::back_inserter(all));
  Strings values = values_of(all);
  std::ranges::sort(values);
  return values;
}

}  // namespace

TEST_CASE_METHOD(AnyServer, "the client takes a table through its life", "[any-server]") {
  CHECK(client.database_names("client_c*") == Strings{kDb});
  hms::Database database = client.get_database(kDb);
  database.parameters["team"] = "销售";
  client.alter_database(kDb, database);
  CHECK(client.get_database(kDb).parameters.at("team") == "销售");

  hms::Table table = create({column("day", "string")});
  add(table, {{"1"}, {"2"}});
  CHECK(values_of(client.get_partitions(kDb, "t", "day > '1'")) == Strings{"2"});
  hms::Partition second = client.get_partition(kDb, "t", "day=2");
  second.parameters["checked"] = "yes";
  client.alter_partitions({second});
  CHECK(client.get_partition(kDb, "t", "day=2").parameters.at("checked") == "yes");
  client.drop_partition(kDb, "t", "day=1");
  CHECK(client.partition_names(kDb, "t") == Strings{"day=2"});

  table.tableName = "renamed";
  client.alter_table(kDb, "t", table);
  CHECK(client.table_names(kDb) == Strings{"renamed"});
  client.drop_table(kDb, "renamed", {.purge = true});
  CHECK_FALSE(client.table_exists(kDb, "renamed"));
}

TEST_CASE_METHOD(AnyServer, "the client's errors have kinds", "[any-server]") {
  CHECK(KIND(client.get_database("none")) == ErrorKind::kNoSuchObject);
  CHECK(KIND(client.get_table(kDb, "t")) == ErrorKind::kNoSuchObject);
  CHECK(KIND(client.partition_names(kDb, "t")) == ErrorKind::kNoSuchObject);
  CHECK(KIND(client.partitions(kDb, "t", "day = '1'")) == ErrorKind::kNoSuchObject);
  CHECK(KIND(client.create_database(sample_database(kDb))) == ErrorKind::kAlreadyExists);
  hms::Table mistyped = sample_table(kDb, "t");
  mistyped.sd.cols.at(0).type = "nonsense";
  CHECK(KIND(client.create_table(mistyped)) == ErrorKind::kInvalidObject);
  CHECK(KIND(client.alter_table(kDb, "t", sample_table(kDb, "t"))) == ErrorKind::kInvalidOperation);
  CHECK(KIND(client.set_setting("no.such.key", "1")) == ErrorKind::kFailed);
  create({column("day", "string")});
  CHECK(KIND(client.drop_database(kDb)) == ErrorKind::kInvalidOperation);
  CHECK(KIND(client.get_partition(kDb, "t", "day=1")) == ErrorKind::kNoSuchObject);
  for (const char* filter : {"day = = 1", "other = '1'", "day = 1"}) {
    CAPTURE(filter);
    CHECK(KIND(client.partitions(kDb, "t", filter)) == ErrorKind::kInvalidInput);
    CHECK(KIND(client.get_partitions(kDb, "t", filter)) == ErrorKind::kInvalidInput);
  }
}

TEST_CASE_METHOD(AnyServer, "a range selects what one call would", "[any-server]") {
  add(create({column("at", "string"), column("n", "int")}),
      {{"10:00", "9"}, {"10:30", "10"}, {"1000", "-1"}, {"a/b=c%", "1"}, {"Z z", "2"}});
  const std::vector<std::pair<std::string, Strings>> cases = {
      {"", {"1000/-1", "10:00/9", "10:30/10", "Z z/2", "a/b=c%/1"}},
      {"n > 2", {"10:00/9", "10:30/10"}},
      {"at = 'a/b=c%'", {"a/b=c%/1"}},
      {"at >= '10:00' and at < '10:30'", {"10:00/9"}},
      {"at = 'none'", {}}};
  for (const auto& [filter, expected] : cases) {
    CAPTURE(filter);
    CHECK(sorted_values(client.get_partitions(kDb, "t", filter)) == expected);
    CHECK(sorted_values(client.partitions(kDb, "t", filter)) == expected);
  }
  CHECK(client.partition_names(kDb, "t", "n = 1") == Strings{"at=a%2Fb%3Dc%25/n=1"});
}

TEST_CASE_METHOD(AnyServer, "a range passes over partitions that have gone", "[any-server]") {
  add(create({column("day", "string")}), {{"1"}, {"2"}, {"3"}, {"4"}, {"5"}});
  PartitionRange range = connect({.batch_size = 2}).partitions(kDb, "t");
  client.drop_partition(kDb, "t", "day=3");
  client.drop_partition(kDb, "t", "day=4");
  CHECK(sorted_values(range) == Strings{"1", "2", "5"});
  CHECK(sorted_values(client.get_partitions_by_names(
            kDb, "t", {"day=5", "day=3", "day=1", "day=5"})) == Strings{"1", "5"});
  CHECK(client.get_partitions_by_names(kDb, "t", {}).empty());
}

TEST_CASE("a range keeps within the server's limit on partitions") {
  Fixture limited({"hive.metastore.limit.partition.request=2"});
  const hms::Table table = limited.api.create(sample_table("db", "t", {column("p", "int")}));
  const Strings values = {"1", "2", "3", "4", "5"};
  for (const std::string& value : values) limited.api.add(table, {value});
  PartitionRange range = Client(limited.server.uri()).partitions("db", "t");
  CHECK(sorted_values(range) == values);
}

TEST_CASE_METHOD(AnyServer, "the client adds all partitions, or the new ones", "[any-server]") {
  const hms::Table table = create({column("day", "string")});
  CHECK(client.partition_names(kDb, "t").empty());
  add(table, {{"1"}});
  const std::vector both = {sample_partition(table, {"2"}), sample_partition(table, {"1"})};
  CHECK(KIND(client.add_partitions(both)) == ErrorKind::kAlreadyExists);
  CHECK(client.partition_names(kDb, "t") == Strings{"day=1"});
  client.add_partitions(both, {.if_not_exists = true});
  client.add_partitions({});
  CHECK(client.partition_names(kDb, "t") == Strings{"day=1", "day=2"});
}

TEST_CASE_METHOD(AnyServer, "the client moves and drops partitions", "[any-server]") {
  const hms::Table table = create({column("day", "string")});
  client.create_table(sample_table(kDb, "u", table.partitionKeys));
  add(table, {{"1"}, {"2"}, {"3"}});
  hms::Partition renamed = client.get_partition(kDb, "t", "day=1");
  renamed.values = {"4"};
  client.rename_partition({"1"}, renamed);
  client.exchange_partitions({{"day", "4"}}, {kDb, "t"}, {kDb, "u"});
  CHECK(client.partition_names(kDb, "u") == Strings{"day=4"});
  CHECK(KIND(client.drop_partitions(kDb, "t", {"day=2", "day=4"})) == ErrorKind::kNoSuchObject);
  CHECK(client.partition_names(kDb, "t") == Strings{"day=2", "day=3"});
  client.drop_partitions(kDb, "t", {"day=2", "day=3"});
  CHECK(client.partition_names(kDb, "t").empty());
  CHECK(client.view_names(kDb).empty());
}

TEST_CASE_METHOD(AnyServer, "the client cascades, keeps counts and truncates", "[any-server]") {
  hms::Table table = create({column("day", "string")});
  add(table, {{"1"}});
  const auto stored = [&] { return client.get_partition(kDb, "t", "day=1"); };
  table.sd.cols.push_back(column("more", "int"));
  client.alter_table(kDb, "t", table, {.cascade = true});
  hms::Partition partition = stored();
  CHECK(partition.sd.cols.back().name == "more");
  partition.parameters["numFiles"] = partition.parameters["numRows"] = "7";
  client.alter_partitions({partition}, {.keep_statistics = true});
  CHECK(stored().parameters.at("numFiles") == "7");
  if (client.server_kind() == ServerKind::kHive2) {
    CHECK(KIND(client.truncate_table(kDb, "t")) == ErrorKind::kUnsupported);
  } else if (table.tableType == "MANAGED_TABLE") {
    client.truncate_table(kDb, "t");
    CHECK(stored().parameters.at("numRows") == "0");
  }
}

TEST_CASE_METHOD(AnyServer, "the client keeps constraints", "[any-server]") {
  hms::SQLAllTableConstraints constraints;
  hms::SQLPrimaryKey& key = constraints.primaryKeys.emplace_back();
  key.dbName = kDb;
  key.tblName = "t";
  key.column = "id";
  key.position = 1;
  key.__set_name("client_key");
  client.create_table(sample_table(kDb, "t"), constraints);
  CHECK(client.get_constraints(kDb, "t").primaryKeys.at(0).name == key.name);
  client.drop_constraint(kDb, "t", key.name);
  CHECK(client.get_constraints(kDb, "t").primaryKeys.empty());
  client.add_constraints(constraints);
  CHECK(client.get_constraints(kDb, "t").primaryKeys.size() == 1);
}

TEST_CASE_METHOD(AnyServer, "the client keeps column statistics", "[any-server]") {
  const bool is_partitioned = GENERATE(false, true);
  const Target target{kDb, "t", is_partitioned ? "day=a%2Fb" : ""};
  if (is_partitioned) {
    add(create({column("day", "string")}), {{"a/b"}});
  } else {
    create();
  }
  const auto highest = [&](const std::string& engine) {
    const auto found = client.get_statistics(target, {"id", "name"}, engine);
    return found.empty() ? -1 : found.at(0).statsData.longStats.highValue;
  };
  CHECK(highest("hive") == -1);
  client.set_statistics(target, {integer_statistics("id", 1, 7)});
  if (client.server_kind() >= ServerKind::kHive4) {
    client.set_statistics(target, {integer_statistics("id", 1, 8)}, "spark");
    CHECK(highest("spark") == 8);
    client.delete_statistics(target, "id", "spark");
    CHECK(highest("spark") == -1);
  } else {
    CHECK(KIND(client.set_statistics(target, {integer_statistics("id", 1, 8)}, "spark")) ==
          ErrorKind::kUnsupported);
  }
  CHECK(highest("hive") == 7);
  client.delete_statistics(target, "id");
  CHECK(highest("hive") == -1);
}

TEST_CASE_METHOD(AnyServer, "a conditional alter is honoured or refused", "[any-server]") {
  hms::Table table = create({}, {{"version", "1"}});
  const auto commit = [&](const std::string& from, const std::string& to) {
    table.parameters["version"] = to;
    return client.alter_table_if(kDb, "t", table, {"version", from});
  };
  const hms::Table before = table;
  CHECK(KIND(std::ignore = client.alter_table_if(kDb, "none", table, {"version", "1"})) ==
        ErrorKind::kInvalidOperation);
  CHECK(KIND(std::ignore = client.alter_table_if(kDb, "t", table, {"absent", "1"})) ==
        ErrorKind::kInvalidInput);
  if (client.server_kind() == ServerKind::kHive3) {  // The Hive 2 of these tests is 2.3.10.
    CHECK(KIND(commit("0", "2")) == ErrorKind::kUnsupported);
    CHECK(client.get_table(kDb, "t") == before);
    return;
  }
  CHECK(commit("0", "2") == AlterResult::kConflict);
  CHECK(client.get_table(kDb, "t") == before);
  CHECK(commit("1", "2") == AlterResult::kAltered);
  CHECK(commit("1", "3") == AlterResult::kConflict);
  CHECK(client.get_table(kDb, "t").parameters.at("version") == "2");
}

TEST_CASE_METHOD(AnyServer, "a lock keeps others out until it goes", "[any-server]") {
  const Target table{kDb, "t"};
  Client other = connect();
  {
    const Lock first = client.lock(table);
    CHECK(first.held());
    CHECK_NOTHROW(first.confirm());
    CHECK(KIND(std::ignore = other.lock(table, {.wait = 0ms})) == ErrorKind::kLockBusy);
    CHECK(KIND(std::ignore = other.lock({kDb, "t", "day=1"}, {.wait = 50ms})) ==
          ErrorKind::kLockBusy);
    CHECK(other.lock({kDb, "u"}, {.wait = 0ms}).held());
  }
  // Those that gave up have left the queue.
  Lock reader = other.lock(table, {.type = hms::LockType::SHARED_READ, .wait = 0ms});
  CHECK(client.lock(table, {.type = hms::LockType::SHARED_READ, .wait = 0ms}).held());
  reader.release();
  CHECK_FALSE(reader.held());
  CHECK(KIND(reader.confirm()) == ErrorKind::kNoSuchLock);
  CHECK(client.lock({kDb}, {.wait = 0ms}).held());
}

TEST_CASE_METHOD(AnyServer, "settings belong to one client", "[any-server]") {
  const std::string key = "hive.metastore.client.capability.check";
  client.set_setting(key, "false");
  CHECK(client.get_setting(key) == "false");
  // Hive 2.3 lets other connections see them.
  if (client.server_kind() != ServerKind::kHive2) CHECK(connect().get_setting(key) == "true");
}

TEST_CASE_METHOD(AnyServer, "insert-only tables are for programs that ask", "[any-server]") {
  if (client.server_kind() == ServerKind::kHive2) return;  // It has none.
  hms::Table table = sample_table(kDb, "t", {column("day", "string")});
  table.parameters = {{"transactional", "true"}, {"transactional_properties", "insert_only"}};
  Client able =
      connect({.insert_only_tables = true, .processor_capabilities = {"HIVEMANAGEDINSERTWRITE"}});
  able.create_table(table);
  CHECK(able.get_table(kDb, "t").tableType == "MANAGED_TABLE");
  CHECK_THAT(FAILURE(client.get_table(kDb, "t")), ContainsSubstring("insert-only tables"));
  CHECK(client.table_exists(kDb, "t"));
  CHECK(client.partition_names(kDb, "t").empty());
  CHECK(able.get_partitions_by_names(kDb, "t", {"day=1"}).empty());
  Client unchecked = connect(site_options({{"hive.metastore.client.capability.check", "false"}}));
  CHECK(unchecked.get_table(kDb, "t").tableName == "t");
}

TEST_CASE_METHOD(AnyServer, "the default catalog can be named", "[any-server]") {
  const hms::Table table = create({column("day", "string")});
  Client named = connect({.catalog = "hive"});
  CHECK(named.database_names("client_c*") == Strings{kDb});
  CHECK(named.table_names(kDb) == Strings{"t"});
  named.alter_database(kDb, named.get_database(kDb));
  named.alter_table(kDb, "t", named.get_table(kDb, "t"));
  named.add_partitions({sample_partition(table, {"1"})});
  named.alter_partitions({named.get_partition(kDb, "t", "day=1")});
  CHECK(sorted_values(named.partitions(kDb, "t", "day = '1'")) == Strings{"1"});
  named.set_statistics({kDb, "t", "day=1"}, {integer_statistics("id", 1, 2)});
  CHECK(named.get_partition_statistics(kDb, "t", {"day=1"}, {"id"}).size() == 1);
  named.delete_statistics({kDb, "t", "day=1"}, "id");
  named.drop_partition(kDb, "t", "day=1");
  named.drop_table(kDb, "t");
}

TEST_CASE_METHOD(Fixture, "the client reads Skep's events in order") {
  Client client(server.uri(), {});
  CHECK(client.server_kind() == ServerKind::kSkep);
  const std::int64_t start = client.current_event_id();
  CHECK(client.events_after(start).empty());
  client.create_table(sample_table("db", "t"));
  client.drop_table("db", "t");
  Strings seen;
  for (const auto& event : client.events_after(start)) {
    seen.push_back(absl::StrCat(event.eventId - start, " ", event.eventType, " ", event.tableName));
  }
  CHECK(seen == Strings{"1 CREATE_TABLE t", "2 DROP_TABLE t"});
  CHECK(client.events_after(start, 1).size() == 1);
}

TEST_CASE("the client works in process, and locks there too") {
  const Sandbox sandbox;
  server::Metastore metastore(
      Settings::from({{"skep.store", sandbox.store()},
                      {"hive.metastore.warehouse.dir", sandbox.location("warehouse")}}),
      sql::IfMissing::kCreate);
  Client client(server::connect_locally(metastore));
  const Lock lock = client.lock({"default"}, {.heartbeat = 1ms});
  for (int round = 0; round < 100; ++round) REQUIRE(client.database_names() == Strings{"default"});
  CHECK_NOTHROW(lock.confirm());
}

}  // namespace skep::test
