// Several clients and several servers on one store at once.

#include <absl/strings/str_join.h>

#include <atomic>
#include <future>
#include <list>

#include "support/api.h"

namespace skep::test {

TEST_CASE("field fault: servers that start at once on one new store each see the others' tables") {
  const Sandbox sandbox;
  std::list<Process> servers;
  for (int i = 0; i < 4; ++i)
    servers.emplace_back(sandbox, Strings{"serve", "--port=0", "--store=" + sandbox.store()});
  Strings names;
  for (Process& server : servers) {
    names.push_back("t" + std::to_string(names.size()));
    Api(server.wait_for_port()).create(sample_table("default", names.back()));
  }
  for (Process& server : servers)
    CHECK(Api(server.wait_for_port()).get(&Api::get_all_tables, "default") == names);
}

TEST_CASE_METHOD(Fixture, "field fault: starting again on a store leaves its tables untouched") {
  const hms::Table table = api.create(sample_table("db", "t"));
  server.kill();
  const Server again(sandbox);
  CHECK(Api(again.port()).table("db", "t") == table);
}

TEST_CASE_METHOD(Fixture, "a read sees every acknowledged write, and no batch half done") {
  constexpr int kRounds = 200;
  constexpr int kBatch = 8;
  const Server second(sandbox);
  hms::Table table = api.create(sample_table("db", "t", {column("a", "int"), column("b", "int")}));
  std::atomic<int> acknowledged = 0;
  const auto count_faults = [&](int port) {
    Api reader(port);
    int faults = 0;
    for (int known = 0; known < kRounds;) {
      known = acknowledged;
      const auto count = std::ssize(reader.get(&Api::get_partition_names, "db", "t", kAll));
      if (reader.table("db", "t").retention < known || count < std::int64_t{known} * kBatch ||
          count % kBatch != 0)
        ++faults;
    }
    return faults;
  };
  std::vector<std::future<int>> readers;
  for (const int port : {server.port(), second.port(), second.port()})
    readers.push_back(std::async(std::launch::async, count_faults, port));

  const std::string failure = FAILURE(for (int round = 1; round <= kRounds; ++round) {
    std::vector<hms::Partition> batch;  // Spread over the whole table, so it touches many pages.
    batch.reserve(kBatch);
    for (int a = 0; a < kBatch; ++a)
      batch.push_back(sample_partition(table, {std::to_string(a), std::to_string(round)}));
    api.add_partitions(batch);
    table.retention = round;
    api.alter(table);
    acknowledged = round;
  });
  acknowledged = kRounds;
  CHECK(failure == "none");
  for (auto& reader : readers) CHECK(reader.get() == 0);
}

TEST_CASE_METHOD(Fixture, "adding a partition survives the drop of its last sibling") {
  const hms::Table table =
      api.create(sample_table("db", "t", {column("a", "int"), column("b", "int")}));
  const auto churn = [&](const std::string& own) {
    Api client(server.port());
    return FAILURE(for (int i = 0; i < 400; ++i) {
      client.add(table, {"1", own});
      client.drop_partition_of(table, {"1", own});
    });
  };
  std::vector<std::future<std::string>> clients;
  for (const char* own : {"1", "2", "3"})
    clients.push_back(std::async(std::launch::async, churn, own));
  for (auto& client : clients) CHECK(client.get() == "none");
}

TEST_CASE_METHOD(Fixture,
                 "racing creates, renames and drops leave every table with its directory") {
  const Server second(sandbox);
  const auto churn = [&](int port, int seed) {
    Api client(port);
    Strings unexpected;
    for (int i = 0; i < 150; ++i) {
      hms::Table table = sample_table("db", "t" + std::to_string((i * 7 + seed) % 3));
      table.parameters["DO_NOT_UPDATE_STATS"] = "true";
      const std::string failure =
          i % 3 == 0   ? FAILURE(client.create_table(table))
          : i % 3 == 1 ? FAILURE(client.rename(table, "db", "t" + std::to_string((i + seed) % 4)))
                       : FAILURE(client.drop(table));
      if (failure.starts_with("Meta") || failure.starts_with("Transport"))
        unexpected.push_back(failure);
    }
    return unexpected;
  };
  std::vector<std::future<Strings>> clients;
  clients.reserve(4);
  for (int seed = 0; seed < 4; ++seed)
    clients.push_back(
        std::async(std::launch::async, churn, seed % 2 == 0 ? server.port() : second.port(), seed));
  for (auto& client : clients) CHECK(absl::StrJoin(client.get(), "\n").empty());
  for (const std::string& name : api.get(&Api::get_all_tables, "db")) {
    CHECK(api.table("db", name).sd.location == sandbox.location("db/" + name));
    CHECK(sandbox.has("db/" + name));
  }
}

}  // namespace skep::test
