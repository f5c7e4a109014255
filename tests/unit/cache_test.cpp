#include "cache/cache.h"

#include "cache/partition_reader.h"
#include "support/api.h"
#include "support/embedded.h"
#include "support/furnishing.h"
#include "support/requests.h"

namespace skep::test {
namespace {

using store::Scope;

constexpr size_t kBudget = size_t{4} * 1024 * 1024;

struct CacheFixture {
  void touch(const Scope& changed) {
    store.write([&](store::Transaction& transaction) { transaction.touch(changed); });
  }
  void fill(const Scope& filled) {
    cache.fill_reply(cache.find_reply(filled, "key").ticket, "key", "reply");
  }
  bool has(const Scope& asked) { return cache.find_reply(asked, "key").reply != nullptr; }

  Sandbox sandbox;
  EmbeddedServer server{sandbox};
  store::Store& store = server.context().store;
  cache::Cache cache{store, kBudget};
  Scope scope = Scope::of(TableName("db", "t"));
};

}  // namespace

TEST_CASE_METHOD(CacheFixture, "a write invalidates its own scope and no other") {
  const Scope other = Scope::of(TableName("db", "u"));
  fill(scope);
  fill(other);
  touch(scope);
  CHECK_FALSE(has(scope));
  CHECK(has(other));
}

TEST_CASE_METHOD(CacheFixture, "a slow fill cannot put back what a write invalidated") {
  const auto ticket = cache.find_reply(scope, "key").ticket;
  touch(scope);
  SECTION("when the write is applied before the fill") { CHECK_FALSE(has(scope)); }
  SECTION("when it is applied after") {}
  cache.fill_reply(ticket, "key", "stale");
  CHECK_FALSE(has(scope));
}

TEST_CASE_METHOD(CacheFixture, "falling behind the pruned log empties the cache") {
  fill(scope);
  touch(scope);
  store.write([&](store::Transaction& transaction) {
    while (!store::has_old_changes(transaction.sql)) {
      for (int i = 0; i < 1000; ++i) transaction.touch(Scope::of(DatabaseName("other")));
      transaction.sql.execute<"UPDATE skep_state SET last_change_id = ?">(
          transaction.counters().last_change_id);
    }
    store::prune_changes(transaction.sql);
  });
  CHECK_FALSE(has(scope));
  fill(scope);
  CHECK(has(scope));
}

TEST_CASE_METHOD(CacheFixture, "the cache stays within its budget, and keeps what is in use") {
  fill(scope);
  for (int i = 0; i < 1000; ++i) {
    const auto ticket =
        cache.find_reply(Scope::of(TableName("db", std::to_string(i))), "key").ticket;
    cache.fill_reply(ticket, "key", std::string(20'000, 'x'));
    REQUIRE(cache.bytes_used() <= kBudget);
    REQUIRE(has(scope));
  }
  CHECK(cache.bytes_used() > kBudget / 2);
}

TEST_CASE_METHOD(CacheFixture,
                 "an index is built when it pays, and an append rereads only its own page") {
  Api api(server.port());
  const hms::Table table = api.create(sample_table("default", "t", {column("p", "int")}));
  std::vector<hms::Partition> partitions;
  for (int i = 1000; i < 3000; ++i)
    partitions.push_back(sample_partition(table, {std::to_string(i)}, table.sd.location));
  api.add_partitions(partitions);
  const TableName name("default", "t");
  const cache::PartitionReader reader(store, cache);
  const auto count = [&](const Selector& selector) {
    return reader.read(name, selector, cache::Projection::kNames)->size();
  };
  const auto is_indexed = [&] { return cache.find_index(Scope::partitions_of(name)).is_fresh; };

  CHECK(count({Selector::Values{{"1500"}}}) == 1);
  CHECK_FALSE(is_indexed());
  for (int i = 0; i < 200; ++i) count({Selector::Values{{"1500"}}});
  CHECK(is_indexed());

  // A row deleted behind the log's back stays in the index for as long as its page is not reread.
  store.write([](store::Transaction& transaction) {
    transaction.sql.execute<"DELETE FROM skep_partitions WHERE name = 'p=1000'">();
  });
  api.add(table, {"9999"});
  CHECK_FALSE(is_indexed());
  CHECK(count({}) == 2001);
  CHECK(is_indexed());
}

TEST_CASE("a table too large for an index is read as it is now, whatever has changed") {
  Fixture fixture({"skep.cache.size=256KB"});
  Api& api = fixture.api;
  const auto create = [&](const std::string& key) {
    const hms::Table made = api.create(sample_table("db", "t", {column(key, "int")}));
    std::vector<hms::Partition> partitions;
    partitions.reserve(1000);
    for (int i = 0; i < 1000; ++i)
      partitions.push_back(sample_partition(made, {std::to_string(i)}, made.sd.location));
    api.add_partitions(partitions);
    REQUIRE(api.get(&Api::get_partitions, "db", "t", kAll).size() == 1000);
    return made;
  };
  hms::Table table = create("p");
  CHECK(api.filter(table, "p > 997") == Strings{"998", "999"});
  CHECK_THAT(FAILURE(api.partition(table, {"1000"})), StartsWith("NoSuchObject"));

  table.sd.cols.push_back(column("added", "int"));
  api.add(table, {"1000"});
  CHECK(api.partition(table, {"1000"}).sd.cols == table.sd.cols);
  api.rename(table, "db", "u");
  CHECK_THAT(FAILURE(api.partition(table, {"1"})), ContainsSubstring("table not found"));

  table = create("q");
  api.drop(table);
  table = create("r");
  CHECK(api.filter(table, "r > 998") == Strings{"999"});
  api.drop(table);
  CHECK_THAT(FAILURE(api.filter(table, "none = 1")), ContainsSubstring("table not found"));
}

TEST_CASE("reads without an index see at once what another replica has written") {
  Fixture fixture({"skep.cache.size=64KB"});
  Api& reader = fixture.api;
  const EmbeddedServer other(fixture.sandbox);
  Api writer(other.port());
  hms::Table table = writer.create(sample_table("db", "t", {column("p", "string")}));
  std::vector<hms::Partition> partitions;
  partitions.reserve(300);
  for (int i = 0; i < 300; ++i)
    partitions.push_back(sample_partition(table, {"a" + std::to_string(i)}, table.sd.location));
  writer.add_partitions(partitions);

  // The second read finds the store as the first left it.
  const auto check_same = [&](const std::string& value) {
    for (int read = 0; read < 2; ++read) {
      CHECK(reader.partition(table, {value}) == writer.partition(table, {value}));
      CHECK(reader.filter(table, "p >= 'a98'") == writer.filter(table, "p >= 'a98'"));
    }
  };
  check_same("a1");
  writer.add(table, {"a:"});  // Its name sorts before the others.
  check_same("a:");
  CHECK(reader.filter(table, "p >= 'a98'") == Strings{"a:", "a98", "a99"});
  table.sd.cols.push_back(column("added", "int"));
  writer.add(table, {"b"});
  check_same("b");
  writer.rename(table, "db", "u");
  table = writer.create(sample_table("db", "t", {column("p", "string")}));
  CHECK_THAT(FAILURE(reader.partition(table, {"a1"})), StartsWith("NoSuchObject"));
  writer.add(table, {"a1"});
  check_same("a1");
}

TEST_CASE_METHOD(CacheFixture, "a glance that needs a second round trip still sees one snapshot") {
  const auto [first, second] = store.glance([&](const store::Snapshot& snapshot) {
    const std::int64_t before = store::last_change_id(snapshot.sql);
    touch(scope);
    return std::pair(before, store::last_change_id(snapshot.sql));
  });
  CHECK(first == second);
}

TEST_CASE_METHOD(CacheFixture, "what was foreseen is answered truly, and forgotten at a write") {
  const auto count = [](const store::Snapshot& snapshot) {
    return sql::integers(snapshot.sql.query<"SELECT count(*) FROM skep_changes">());
  };
  store.write([&](store::Transaction& transaction) {
    const auto before = transaction.sql.at_once([&] { return count(transaction); });
    REQUIRE(before.size() == 1);
    CHECK(count(transaction) == before);
    transaction.touch(scope);
    CHECK(count(transaction) == std::vector{before[0] + 1});
  });
  const auto foresee_and_count = [&](const store::Snapshot& snapshot) {
    return snapshot.sql.at_once([&] { return count(snapshot); }).at(0);
  };
  const std::int64_t before = store.read(foresee_and_count);
  touch(scope);
  CHECK(store.read(foresee_and_count) == before + 1);
}

TEST_CASE_METHOD(Fixture, "cached grants, roles, keys and functions follow all that they name") {
  constexpr auto kRole = hms::PrincipalType::ROLE;
  constexpr auto kUser = hms::PrincipalType::USER;
  const Server uncached(sandbox, {"skep.cache.size=0"});
  Api other(uncached.port());
  const hms::Table parent = api.create(sample_table("db", "parent"));
  hms::Table facts = api.create(sample_table("db", "facts", {column("day", "string")}));
  api.add(facts, {"a/b"});
  const auto answers_of = [&](Api& asked) {
    hms::HiveObjectRef object;
    object.__set_dbName("db");
    object.__set_objectName("facts");
    object.__set_columnName("id");
    std::string bytes;
    for (int type = hms::HiveObjectType::GLOBAL; type <= hms::HiveObjectType::COLUMN; ++type) {
      object.__set_objectType(static_cast<hms::HiveObjectType::type>(type));
      object.__set_partValues(type == hms::HiveObjectType::PARTITION ? Strings{"a/b"} : Strings());
      bytes += encode(asked.get(&Api::get_privilege_set, object, "ann", {}));
      for (const auto& grant : asked.get(&Api::list_privileges, "readers", kRole, object))
        bytes += encode(grant);
    }
    for (const auto& grant : asked.get(&Api::list_privileges, "readers", kRole, {}))
      bytes += encode(grant);
    for (const auto& role : asked.get(&Api::list_roles, "ann", kUser)) bytes += encode(role);
    return bytes + encode(asked.get(&Api::get_all_functions)) +
           encode(asked.get(&Api::get_foreign_keys, about<hms::ForeignKeysRequest>(facts))) +
           encode(asked.get(&Api::get_all_table_constraints,
                            about<hms::TableConstraintsRequest>(facts)));
  };
  hms::Role readers;
  readers.roleName = "readers";
  other.create_role(readers);
  const std::vector<std::function<void()>> changes = {
      [&] { other.grant_role("readers", "ann", kUser, "etl", kUser, false); },
      [&] { grant_at_every_level(other); },
      [&] { other.drop_partition_of(facts, {"a/b"}); },
      [&] { add_keys(other, facts, parent); },
      [&] { other.rename(parent, "db", "renamed"); },
      [&] { other.drop(other.table("db", "renamed")); },
      [&] { other.create_function(sample_function("db", "f")); },
      [&] { other.drop_database("db", true, true); },
      [&] { REQUIRE(skep({"undrop", "db"}).status == 0); },
      [&] { other.drop_function("db", "f"); },
      [&] { other.revoke_role("readers", "ann", kUser); },
      [&] { other.drop_role("readers"); },
  };
  std::string before = answers_of(api);
  for (size_t step = 0; step < changes.size(); ++step) {
    CAPTURE(step);
    changes[step]();
    const std::string after = answers_of(other);
    CHECK(after != before);
    CHECK((before = answers_of(api)) == after);
  }
}

}  // namespace skep::test
