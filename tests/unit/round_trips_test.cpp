// On a database server, a call's time is mostly its round trips. They are counted by the metric.

#include <absl/strings/str_cat.h>

#include "base/metrics.h"
#include "store/tables.h"
#include "support/api.h"
#include "support/embedded.h"

namespace skep::test {
namespace {

constexpr int kMany = 200;

struct Trips {
  /// Its first write opens the connections that later ones use.
  Trips() { api.drop(api.create(sample_table("default", "first"))); }

  static std::uint64_t of(const std::function<void()>& work) {
    const std::uint64_t before = metrics::registry().store_exchanges.value();
    work();
    return metrics::registry().store_exchanges.value() - before;
  }

  /// Each of its partitions has a directory under `parent`, with one file.
  hms::Table create_partitioned(const std::string& name, const std::string& parent) {
    const hms::Table table =
        api.create(at(sample_table("default", name, {column("day", "string"), column("n", "int")}),
                      sandbox.location(name)));
    std::vector<hms::Partition> batch;
    batch.reserve(kMany);
    for (int i = 0; i < kMany; ++i) {
      const std::string directory = absl::StrCat(parent, "/day=d/n=", i);
      sandbox.write(directory + "/file");
      batch.push_back(sample_partition(table, {"d", absl::StrCat(i)}, sandbox.location(directory)));
    }
    api.add_partitions(batch);
    return table;
  }

  Sandbox sandbox;
  EmbeddedServer server{sandbox};
  Api api{server.port()};
};

}  // namespace

TEST_CASE_METHOD(Trips, "partitions located elsewhere share the round trips of their table's drop",
                 "[servers]") {
  const hms::Table table = create_partitioned("t", "elsewhere");
  SECTION("when none is shared") {
    CHECK(of([&] { api.drop(table); }) < kMany / 4);
    CHECK(sandbox.files("elsewhere").empty());
  }
  SECTION("but for one each, once a directory has been left for another user") {
    const std::string shared = "elsewhere/day=d/n=0";
    api.create(external(at(sample_table("default", "user"), sandbox.location(shared))));
    CHECK(of([&] { api.drop(table); }) < kMany + kMany / 4);
    CHECK(sandbox.files(shared).size() == 1);
    CHECK(sandbox.files("elsewhere").size() == 1);
  }
}

TEST_CASE_METHOD(Trips, "dropping partitions with their files takes one round trip for each",
                 "[servers]") {
  create_partitioned("t", "t");
  hms::DropPartitionsRequest request;
  request.dbName = "default";
  request.tblName = "t";
  request.parts.__set_names(api.get(&Api::get_partition_names, "default", "t", kAll));
  request.__set_deleteData(true);
  CHECK(of([&] { api.get(&Api::drop_partitions_req, request); }) < kMany + 40);
  CHECK(sandbox.files("t").empty());
}

TEST_CASE_METHOD(Trips, "a database's tables take one round trip each to drop", "[servers]") {
  api.create_database(sample_database("db", sandbox.location("db")));
  for (int i = 0; i < kMany; ++i) api.create(sample_table("db", absl::StrCat("t", i)));
  CHECK(of([&] { api.drop_database("db", true, true); }) < kMany + 60);
  CHECK_FALSE(sandbox.has("db"));
}

TEST_CASE_METHOD(Trips, "what was foreseen outlasts a write to another table, but not to its own",
                 "[servers]") {
  const auto changes = [](const store::Snapshot& snapshot) {
    return sql::integers(snapshot.sql.query<"SELECT count(*) FROM skep_changes">());
  };
  server.context().store.write([&](store::Transaction& transaction) {
    const auto before = transaction.sql.at_once([&] { return changes(transaction); });
    store::record_commit(transaction, 1, "digest");
    CHECK(of([&] { CHECK(changes(transaction) == before); }) == 0);

    transaction.sql.execute<"SAVEPOINT inner_part">();
    transaction.sql.execute<"DELETE FROM skep_changes">();
    CHECK(transaction.sql.at_once([&] { return changes(transaction); }) ==
          std::vector<std::int64_t>{0});
    transaction.sql.execute<"ROLLBACK TO SAVEPOINT inner_part">();
    CHECK(changes(transaction) == before);
  });
}

}  // namespace skep::test
