#include "store/store.h"

#include <future>

#include "base/clock.h"
#include "catalog/housekeeping.h"
#include "catalog/move_lease.h"
#include "counting_driver.h"
#include "store/roles.h"
#include "store/txns.h"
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

TEST_CASE("queries that are started together keep their own rows, read in any order or never") {
  const Sandbox sandbox;
  store::Store store(driver_in(sandbox));
  store.write([](Transaction& transaction) {
    for (const char* name : {"a", "b", "c"}) insert_role(transaction, name);
  });
  store.read([](const store::Snapshot& snapshot) {
    const auto after = [&](std::string_view name) {
      return snapshot.sql.query<"SELECT name FROM skep_roles WHERE name > ? ORDER BY name">(name);
    };
    const sql::Rows first = after("a");
    after("").reset();
    const sql::Rows second = after("c");
    const sql::Rows third = after("b");
    CHECK(sql::strings(second).empty());
    CHECK(sql::strings(third) == Strings{"c"});
    CHECK(sql::strings(first) == Strings{"b", "c"});
    after("").reset();
  });
  CHECK(store.read(store::role_names) == Strings{"a", "b", "c"});
}

TEST_CASE("the first look-up of a write sees all that the other replica has committed") {
  const Sandbox sandbox;
  store::Store one(driver_in(sandbox));
  store::Store other(driver_in(sandbox));
  constexpr size_t kEach = 100;
  const auto count_on = [](store::Store& store) {
    for (size_t i = 0; i < kEach; ++i) {
      store.write([](Transaction& transaction) {
        insert_role(transaction, absl::StrCat("r", store::role_names(transaction).size()));
      });
    }
  };
  auto beside = std::async(std::launch::async, count_on, std::ref(other));
  count_on(one);
  beside.get();
  CHECK(one.read(store::role_names).size() == 2 * kEach);
}

TEST_CASE("a write that waits its turn looks at no lease and no clock until it has it") {
  const Sandbox sandbox;
  const EmbeddedServer server(sandbox);
  Effort effort;
  store::Store store(counting(driver_in(sandbox), effort));
  const catalog::Catalog catalog{server.context().settings, store, server.context().warehouse};
  // Returns the time at which the other writer let go.
  const auto behind_another = [&](const std::function<void()>& write) {
    const auto other = server.context().store.driver().connect();
    other->begin_write();
    store::lock_counters(*other).get();
    auto waiting = std::async(std::launch::async, write);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    CHECK(effort.lease_checks == 0);
    const std::int64_t time = now_millis();
    other->rollback();
    waiting.get();
    return time;
  };

  SECTION("a lease, which another server may take meanwhile") {
    catalog::MoveLease lease(catalog.context);
    REQUIRE(lease.take());
    store.write(
        [&](Transaction& transaction) { store::insert_move(transaction, lease.number(), {}); });
    behind_another(
        [&] { store.write([&](Transaction& transaction) { lease.confirm(transaction); }); });
    CHECK(effort.lease_checks == 1);
  }
  SECTION("a new transaction's first heartbeat") {
    hms::OpenTxnRequest request;
    request.num_txns = 1;
    const std::int64_t time = behind_another([&] { std::ignore = catalog.txns.open({}, request); });
    CHECK(store.read(store::uncommitted_txns).at(0).heartbeat_at >= time);
  }
}

TEST_CASE("a lease excludes everyone else until it is given up") {
  const Sandbox sandbox;
  const store::Store store(driver_in(sandbox));
  sql::Driver* driver = &store.driver();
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

}  // namespace skep::test
