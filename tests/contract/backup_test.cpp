#include <atomic>
#include <future>
#include <random>

#include <thread>
#include "store/shape.h"
#include "support/api.h"
#include "support/rows.h"

namespace skep::test {
namespace {

Outcome skep_on(const Sandbox& sandbox, const std::string& command, const std::string& file) {
  return run_skep(sandbox, {command, file, "--store=" + sandbox.store()});
}

/// Every row of every table.
std::multiset<std::string> contents_of(const Sandbox& sandbox) {
  std::multiset<std::string> rows;
  const Prompt prompt(sandbox);
  for (const auto& [table, columns] : store::expected_shape().tables) {
    prompt->stream(sql::Generated("SELECT * FROM " + table), [&](const sql::Cursor& row) {
      std::string line = table;
      for (int i = 0; i < std::ssize(columns); ++i)
        line += "|" + row.optional_string(i).value_or("NULL");
      rows.insert(line);
    });
  }
  return rows;
}

}  // namespace

TEST_CASE_METHOD(Fixture,
                 "a backup under load goes from SQLite to PostgreSQL to MySQL and back, whole",
                 "[sqlite]") {
  constexpr int kBatch = 10;
  hms::Table table = sample_table("db", "t", {column("round", "int"), column("n", "string")});
  table.parameters["odd"] = std::string("数量 😀 \0 ", 14);
  table = api.create(table);
  api.update_table_column_statistics(statistics_of(table, {integer_statistics("id", 1, 2)}));
  api.create_function(sample_function("db", "f"));
  api.drop(api.create(sample_table("db", "dropped")));
  std::atomic<int> rounds = 0;
  std::jthread writer([&, own = table](const std::stop_token& stop) mutable {
    for (Api client(server.port()); !stop.stop_requested(); ++rounds) {
      std::vector<hms::Partition> batch;
      batch.reserve(kBatch);
      for (int n = 0; n < kBatch; ++n)
        batch.push_back(sample_partition(own, {std::to_string(rounds), "é" + std::to_string(n)}));
      client.add_partitions(batch);
      own.retention = rounds + 1;
      client.alter(own);
    }
  });
  REQUIRE(eventually([&] { return rounds >= 100; }));
  const int acknowledged = rounds;
  REQUIRE(skep({"backup", "first"}).errors.empty());
  writer = {};

  const Sandbox postgresql(Backend::kPostgresql);
  const Sandbox mysql(Backend::kMysql);
  const Sandbox sqlite(Backend::kSqlite);
  std::string file = sandbox.path("first");
  for (const Sandbox* next : {&postgresql, &mysql, &sqlite}) {
    REQUIRE(skep_on(*next, "restore", file).errors.empty());
    CHECK(run_skep(*next, {"schema", "validate", "--store=" + next->store()}).status == 0);
    file = next->path("backup");
    REQUIRE(skep_on(*next, "backup", file).errors.empty());
  }
  CHECK((contents_of(postgresql) == contents_of(mysql)));
  CHECK((contents_of(postgresql) == contents_of(sqlite)));

  const Server restored(mysql);
  Api copy(restored.port());
  const int altered = copy.table("db", "t").retention;
  const auto partitions = copy.get(&Api::get_partitions, "db", "t", kAll);
  const auto added = std::ssize(partitions) / kBatch;
  CHECK(altered >= acknowledged);
  CHECK(partitions.size() % kBatch == 0);
  CHECK((added == altered || added == altered + 1));
  CHECK((partitions ==
         api.get(&Api::get_partitions_by_names, "db", "t", copy.partition_names(table))));
  CHECK(copy.table("db", "t").parameters.at("odd") == table.parameters.at("odd"));
  CHECK(copy.get(&Api::get_all_functions) == api.get(&Api::get_all_functions));
  hms::NotificationEventRequest request;
  request.__set_maxEvents(150);
  CHECK((copy.get(&Api::get_next_notification, request) ==
         api.get(&Api::get_next_notification, request)));
  CHECK_THAT(run_skep(mysql, {"trash", "--store=" + mysql.store()}).output,
             ContainsSubstring("db.dropped"));
  CHECK(copy.create(sample_table("db", "later")).id > table.id);
}

TEST_CASE_METHOD(Fixture, "a restore refuses a store that is not empty") {
  REQUIRE(skep({"backup", "file"}).status == 0);
  api.create(sample_table("db", "t"));
  const auto before = contents_of(sandbox);
  const Outcome outcome = skep({"restore", "file"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, ContainsSubstring("is not empty"));
  CHECK((contents_of(sandbox) == before));

  const Sandbox initialised;
  REQUIRE(run_skep(initialised, {"schema", "init", "--store=" + initialised.store()}).status == 0);
  CHECK(skep_on(initialised, "restore", sandbox.path("file")).status == 0);
}

TEST_CASE_METHOD(Fixture, "a damaged backup is refused before the store is touched", "[sqlite]") {
  REQUIRE(skep({"backup", "file"}).status == 0);
  const std::string whole = read_file(sandbox.path("file"));
  Strings damaged = {"", "not a backup", whole.substr(0, whole.size() - 1),
                     read_file(sandbox.path("store/catalog.db"))};
  std::mt19937 random(1);
  for (int i = 0; i < 10; ++i) {
    const size_t at = 10 + (random() % (whole.size() - 10));
    damaged.push_back(whole.substr(0, at));
    // Many bytes, since a change to one may only point at another copy of the same text.
    damaged.emplace_back(whole).replace(at, 16, 16, '\x55').resize(whole.size());
  }
  const Sandbox target;
  for (const std::string& bytes : damaged) {
    target.write("file", bytes);
    CHECK_THAT(skep_on(target, "restore", "file").errors, ContainsSubstring("file is damaged"));
    CHECK_FALSE(target.has("store"));
  }
  CHECK_THAT(skep_on(target, "restore", "none").errors, ContainsSubstring("none: No such file"));
}

TEST_CASE_METHOD(Fixture, "a backup is private, and replaces only an earlier backup", "[sqlite]") {
  namespace fs = std::filesystem;
  sandbox.write("out/notes");
  CHECK_THAT(skep({"backup", "out/notes"}).errors, ContainsSubstring("is not a backup"));
  CHECK_THAT(skep({"backup", "store/catalog.db"}).errors, ContainsSubstring("is not a backup"));
  CHECK_THAT(skep({"backup", "nowhere/file"}).errors, ContainsSubstring("nowhere: No such file"));
  CHECK(skep({"backup", "out/file"}).status == 0);
  CHECK(skep({"backup", "out/file"}).status == 0);
  CHECK(sandbox.files("out") == Strings{"file", "notes"});
  CHECK(fs::status(sandbox.path("out/file")).permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
}

}  // namespace skep::test
