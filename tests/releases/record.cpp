// Makes the fixture of this build's format. It runs only when named; see README.md.

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/gzip.h"
#include "releases/answers.h"
#include "store/shape.h"
#include "support/furnishing.h"
#include "support/lock_request.h"
#include "support/requests.h"
#include "support/rows.h"

namespace skep::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPlace = "file:/mnt/";

std::string place(const std::string& name) { return kPlace + name; }

hms::Table view(const std::string& name, const std::string& type) {
  hms::Table table = sample_table("db", name);
  table.tableType = type;
  table.__set_viewOriginalText("SELECT * FROM acid");
  table.__set_viewExpandedText("SELECT `id`, `name` FROM `db`.`acid`");
  return table;
}

void add_databases(Api& api) {
  hms::CatalogDefinition lake;
  lake.catalog.name = "lake";
  lake.catalog.__set_locationUri(place("lake"));
  api.create_catalog(lake);
  hms::Table far = sample_table("default", "far");
  far.__set_catName("lake");
  api.create_table(far);
  hms::Database database = sample_database("db");
  database.__set_managedLocationUri(place("managed"));
  database.__set_parameters({{"team", "数量 😀"}});
  api.create_database(database);
  api.create_function(sample_function("db", "up"));
}

void add_measured_table(Api& api) {
  hms::Table table = external(at(sample_table("db", "measured"), place("outside")));
  std::vector<hms::ColumnStatisticsObj> columns = {integer_statistics("id", -1, 9)};
  const auto add = [&](const std::string& type) -> hms::ColumnStatisticsData& {
    const std::string name = "a_" + type.substr(0, type.find('('));
    table.sd.cols.push_back(column(name, type));
    hms::ColumnStatisticsObj& added = columns.emplace_back();
    added.colName = name;
    added.colType = type;
    return added.statsData;
  };
  const auto fill = [](auto data) {
    data.numNulls = 3;
    data.__set_bitVectors(std::string("HL\0\xff", 4));
    return data;
  };
  hms::DoubleColumnStatsData fractions;
  fractions.__set_lowValue(0.1);
  hms::DecimalColumnStatsData decimals;
  decimals.highValue.unscaled = {0x30, 0x39};
  decimals.highValue.scale = 2;
  decimals.__isset.highValue = true;
  add("boolean").__set_booleanStats(fill(hms::BooleanColumnStatsData()));
  add("double").__set_doubleStats(fill(fractions));
  add("string").__set_stringStats(fill(hms::StringColumnStatsData()));
  add("binary").__set_binaryStats(fill(hms::BinaryColumnStatsData()));
  add("decimal(9,2)").__set_decimalStats(fill(decimals));
  add("date").__set_dateStats(fill(hms::DateColumnStatsData()));
  add("timestamp").__set_timestampStats(fill(hms::TimestampColumnStatsData()));
  api.update_table_column_statistics(statistics_of(api.create(table), columns));
}

void add_partitioned_table(Api& api) {
  hms::Table facts = sample_table("db", "facts", {column("day", "string")});
  facts.parameters = {{"odd", std::string("é \0 \" ", 7)}, {"empty", ""}, {"version", "1"}};
  facts = api.create(facts);
  api.add(facts, {"a/b"});
  api.add(facts, {"elsewhere"}, place("elsewhere"));
  api.add(facts, {"dropped"});
  api.drop_partition_of(facts, {"dropped"});
  facts.sd.cols.push_back(column("tags", "map<string,array<int>>"));
  facts.parameters["version"] = "2";
  api.alter(facts, {{"expected_parameter_key", "version"}, {"expected_parameter_value", "1"}});
  api.add(facts, {"wider"});
  api.markPartitionForEvent("db", "facts", {{"day", "a/b"}});
  api.update_partition_column_statistics(
      statistics_of(facts, {integer_statistics("id", 1, 9)}, "day=a%2Fb"));
  api.rename(api.create(sample_table("db", "unnamed")), "db", "parent");
  add_keys(api, facts, api.table("db", "parent"));
  constrain(api, facts);
}

void add_long_parameters(Api& api) {
  hms::Table table = api.create(with_long_parameters(sample_table("db", "described")));
  table.parameters["schema.part.1"] += "changed";
  api.alter(table);
}

void add_access(Api& api) {
  hms::Role readers;
  readers.roleName = "readers";
  readers.__set_ownerName("etl");
  api.create_role(readers);
  const auto user = hms::PrincipalType::USER;
  api.grant_role("readers", "analyst", user, "etl", user, true);
  grant_at_every_level(api);
  api.add_token("identifier", "token");
  api.add_master_key("key");
}

void lock_for_update(Api& api, std::int64_t transaction) {
  hms::LockRequest request = lock_request("db", "acid");
  request.__set_txnid(transaction);
  request.component.front().__set_operationType(hms::DataOperationType::UPDATE);
  api.get(&Api::lock, request);
}

/// One committed, one aborted, one that holds a lock and one that waits for it.
void add_transactions(Api& api) {
  const hms::Table acid = api.create(transactional(sample_table("db", "acid"), "insert_only"));
  commit_write(api, acid);
  hms::Table summary = view("summary", "MATERIALIZED_VIEW");
  summary.__isset.creationMetadata = true;
  summary.creationMetadata.tablesUsed = {"db.acid"};
  api.create(summary);
  api.create(view("everything", "VIRTUAL_VIEW"));
  hms::AbortTxnRequest aborted;
  aborted.txnid = begin_write(api, acid);
  api.abort_txn(aborted);

  auto written = about<hms::WriteNotificationLogRequest>(acid);
  written.txnId = begin_write(api, acid);
  written.writeId = 3;
  written.fileInfo.filesAdded = {acid.sd.location + "/delta_0000003_0000003/000000_0"};
  lock_for_update(api, written.txnId);
  api.get(&Api::add_write_notification_log, written);
  api.get(&Api::get_lock_materialization_rebuild, "db", "summary", written.txnId);
  lock_for_update(api, begin_write(api, acid));
}

void add_trash(Api& api) {
  api.drop(api.create(sample_table("db", "dropped")));
  api.drop(api.create(view("dropped_view", "VIRTUAL_VIEW")));
  api.create_database(sample_database("gone"));
  api.create(sample_table("gone", "too"));
  api.drop_database("gone", true, true);
}

nlohmann::json fill(const Sandbox& sandbox) {
  Strings words = {"serve", "--port=0", "--store=" + sandbox.store(), "--warehouse=/mnt/warehouse"};
  for (const std::string& setting : lasting_settings()) words.push_back("--hiveconf=" + setting);
  Process server(sandbox, words);
  Api api(server.wait_for_port());
  api.get(&Api::set_ugi, "etl", {});
  for (const auto add : {add_databases, add_measured_table, add_partitioned_table,
                         add_long_parameters, add_access, add_transactions, add_trash})
    add(api);
  hms::RuntimeStat statistic;
  statistic.payload = "plan";
  api.add_runtime_stats(statistic);
  nlohmann::json answers = answers_of(api, sandbox);
  REQUIRE(server.stop(SIGTERM) == 0);
  return answers;
}

/// But those of moves, which are finished at the next start, and of tokens, which take Kerberos.
void require_rows_in_every_table(const Sandbox& sandbox) {
  const Prompt prompt(sandbox);
  for (const auto& [table, columns] : store::expected_shape().tables) {
    if (table == "skep_moves" || table == "skep_delegation_tokens") continue;
    CAPTURE(table);
    REQUIRE(prompt.ask("SELECT count(*) FROM " + table) != Strings{"0"});
  }
}

}  // namespace

TEST_CASE("record a fixture", "[.record]") {
  const fs::path target =
      releases_directory() / ("format-" + std::to_string(store::latest_schema_version()));
  REQUIRE_FALSE(fs::exists(target));
  REQUIRE(fs::is_empty("/mnt"));

  const Sandbox sandbox(Backend::kSqlite);
  const nlohmann::json answers = fill(sandbox);
  require_rows_in_every_table(sandbox);
  REQUIRE(run_skep(sandbox, {"backup", "backup.gz", "--store=" + sandbox.store()}).status == 0);
  REQUIRE_FALSE(sandbox.has("store/catalog.db-wal"));

  fs::create_directory(target);
  fs::copy_file(sandbox.path("backup.gz"), target / "backup.gz");
  gzip_file(sandbox.path("store/catalog.db"), target / "store.db.gz");
  std::ofstream lines(target / "answers.jsonl");
  for (const auto& [subject, answer] : answers.items())
    lines << nlohmann::json::array({subject, answer}) << '\n';
}

}  // namespace skep::test
