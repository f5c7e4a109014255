#include "store/store.h"

#include <future>

#include "base/digest.h"
#include "catalog/housekeeping.h"
#include "store/roles.h"
#include "support/api.h"
#include "support/embedded.h"

namespace skep::test {
namespace {

using store::Transaction;

std::unique_ptr<sql::Driver> driver_in(const Sandbox& sandbox) {
  return sql::open_driver(sandbox.store(), sql::IfMissing::kCreate);
}

void insert_role(Transaction& transaction, const std::string& name) {
  hms::Role role;
  role.roleName = name;
  store::insert_role(transaction, role);
  transaction.touch(store::Scope::of(DatabaseName(name)));
}

}  // namespace

TEST_CASE("a write that fails in a group takes no other with it, and leaves no gap in the log") {
  const Sandbox sandbox;
  store::Store store(driver_in(sandbox));
  constexpr int kWriters = 8;
  constexpr int kEach = 50;
  std::vector<std::future<int>> writers;
  writers.reserve(kWriters);
  for (int writer = 0; writer < kWriters; ++writer) {
    writers.push_back(std::async(std::launch::async, [&, writer] {
      int refused = 0;
      for (int i = 0; i < kEach; ++i) {
        const std::string failure = FAILURE(store.write([&](Transaction& transaction) {
          insert_role(transaction, absl::StrCat(i % 2 == 0 ? "kept" : "undone", writer, "_", i));
          if (i % 2 == 1) fail(ErrorKind::kFailed, "refused");
        }));
        refused += failure == "refused" ? 1 : 0;
      }
      return refused;
    }));
  }
  for (auto& writer : writers) CHECK(writer.get() == kEach / 2);

  const Strings roles = store.read(store::role_names);
  CHECK(roles.size() == kWriters * kEach / 2);
  CHECK_THAT(roles.back(), StartsWith("kept"));
  std::int64_t id = 0;
  store.read([&](const store::Snapshot& snapshot) {
    CHECK(store::read_changes(snapshot.sql, id).has_value());
    CHECK(store::last_change_id(snapshot.sql) == id);
  });
  CHECK(id == kWriters * kEach / 2);
}

TEST_CASE("a database that is not Skep's, or is newer, is refused untouched") {
  const Sandbox sandbox;
  std::string expected;
  SECTION("another program's") {
    driver_in(sandbox)->connect()->run_script("CREATE TABLE TBLS (TBL_ID BIGINT)");
    expected = "holds tables that are not Skep's";
  }
  SECTION("newer") {
    store::Store(driver_in(sandbox)).write([](Transaction& transaction) {
      transaction.sql.execute<"UPDATE skep_state SET schema_version = 999">();
    });
    expected = "has schema version 999";
  }
  SECTION("no database") {
    sandbox.write("store/catalog.db", std::string(5000, 'x'));
    expected = "not a database";
  }
  const std::string before = read_file(sandbox.path("store/catalog.db"));
  CHECK_THAT(FAILURE(store::Store{driver_in(sandbox)}), ContainsSubstring(expected));
  CHECK(digest(read_file(sandbox.path("store/catalog.db"))) == digest(before));
}

TEST_CASE("a lease excludes everyone else until it is given up") {
  const Sandbox sandbox;
  const auto driver = driver_in(sandbox);
  auto lease = driver->try_lease(5);
  REQUIRE(lease);
  CHECK_FALSE(driver_in(sandbox)->try_lease(5));
  CHECK(driver->try_lease(6));
  CHECK_FALSE(driver->try_lease(5));
  lease.reset();
  CHECK(driver->try_lease(5));
}

TEST_CASE("partitions share their descriptors, and unused ones are cleared away") {
  const Sandbox sandbox;
  const EmbeddedServer server(sandbox);
  Api api(server.port());
  const auto descriptors = [&] {
    return server.context().store.read([](const store::Snapshot& snapshot) {
      return sql::integers(
                 snapshot.sql.query<"SELECT id FROM skep_descriptors WHERE table_id <> 0">())
          .size();
    });
  };
  hms::Table table = api.create(sample_table("default", "t", {column("p", "int")}));
  for (const char* value : {"1", "2", "3"}) api.add(table, {value});
  CHECK(descriptors() == 2);

  api.drop_partition_of(table, {"3"});
  for (const char* name : {"second", "third"}) {
    table.sd.cols.push_back(column(name, "int"));
    api.alter(table, {{"CASCADE", "true"}});
  }
  catalog::compact(server.context());
  CHECK(descriptors() == 3);  // The format, the columns now, and those of the dropped partition.
  CHECK(api.partition(table, {"1"}).sd.cols == table.sd.cols);
}

TEST_CASE("the views answer queries written for Hive's tables") {
  Fixture fixture;
  auto& [sandbox, server, api] = fixture;
  hms::Table table = sample_table("db", "t", {column("p", "string")});
  table.parameters["k"] = "v";
  table = api.create(table);
  api.add(table, {"a/b"});
  api.add(table, {"c"}, sandbox.location("elsewhere"));
  api.drop(api.create(sample_table("db", "dropped")));

  const auto sql = driver_in(sandbox)->connect();
  CHECK(sql::strings(
            sql->query<"SELECT d.NAME || '.' || t.TBL_NAME || '.' || c.COLUMN_NAME || ' ' || "
                       "c.TYPE_NAME FROM DBS d"
                       " JOIN TBLS t ON t.DB_ID = d.DB_ID JOIN SDS s ON s.SD_ID = t.SD_ID"
                       " JOIN COLUMNS_V2 c ON c.CD_ID = s.CD_ID ORDER BY c.INTEGER_IDX">()) ==
        Strings{"db.t.id int", "db.t.name string"});
  CHECK(
      sql::strings(
          sql->query<
              "SELECT k.PKEY_NAME || ' ' || v.PART_KEY_VAL || ' ' || s.LOCATION FROM PARTITIONS p"
              " JOIN PARTITION_KEYS k ON k.TBL_ID = p.TBL_ID JOIN PARTITION_KEY_VALS v ON "
              "v.PART_ID = p.PART_ID"
              " JOIN SDS s ON s.SD_ID = p.SD_ID ORDER BY p.PART_NAME">()) ==
      Strings{"p a/b " + sandbox.location("db/t/p=a%2Fb"), "p c " + sandbox.location("elsewhere")});
  CHECK(sql::strings(sql->query<"SELECT PARAM_VALUE FROM TABLE_PARAMS WHERE PARAM_KEY = 'k'">()) ==
        Strings{"v"});
  CHECK(sql::strings(sql->query<"SELECT DISTINCT SLIB || ' ' || PARAM_KEY FROM SERDES JOIN "
                                "SERDE_PARAMS USING (SERDE_ID)">()) ==
        Strings{table.sd.serdeInfo.serializationLib + " serialization.format"});
  CHECK(sql::strings(sql->query<"SELECT DISTINCT PARAM_KEY FROM PARTITION_PARAMS">()) ==
        Strings{kLastDdlTime});
  CHECK(sql::strings(sql->query<"SELECT PARAM_KEY FROM DATABASE_PARAMS">()).empty());
  CHECK(sql::strings(sql->query<"SELECT SCHEMA_VERSION FROM VERSION">()) == Strings{"4.0.0"});
  CHECK_THROWS_AS(sql->execute<"DELETE FROM TBLS">(), Error);
}

TEST_CASE("a store of the first version opens whole, and gains what came later") {
  const Sandbox sandbox;
  {
    const auto driver = driver_in(sandbox);
    const auto sql = driver->connect();
    sql->run_script(read_file(SKEP_SOURCE_DIR "/schema/migrations/0001_catalog.sql"));
    sql->run_script(driver->views());
    sql->run_script(R"(
      UPDATE skep_state SET schema_version = 1, last_id = 4;
      INSERT INTO skep_catalogs VALUES (1, 'hive', 'file:/w', 5, '{}');
      INSERT INTO skep_databases VALUES (2, 1, 0, 'default', 'file:/w', '{}', '{}');
      INSERT INTO skep_tables VALUES (3, 2, 0, 'v', 7, 'VIRTUAL_VIEW', NULL, '', '[]', '{"k":"v"}', '{}', NULL, NULL);
      INSERT INTO skep_locks VALUES (4, 9000000000000, 1, '{}');
      INSERT INTO skep_lock_components VALUES (4, 1, 3, 'hive', 'default', 'v', '');)");
  }
  const Server server(sandbox);
  Api api(server.port());
  const hms::Table view = api.table("default", "v");
  CHECK(view.parameters == Parameters{{"k", "v"}});
  CHECK(api.get(&Api::show_locks, {}).locks.size() == 1);
  CHECK_FALSE(api.get(&Api::get_metastore_db_uuid).empty());
  api.alter(view);
  CHECK(api.get(&Api::get_next_notification, {}).events.at(0).eventId == 1);
}

}  // namespace skep::test
