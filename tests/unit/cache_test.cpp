#include "cache/cache.h"

#include "cache/partition_reader.h"
#include "support/api.h"
#include "support/embedded.h"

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
          transaction.counters.last_change_id);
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

}  // namespace skep::test
