#include <catch2/generators/catch_generators.hpp>

#include "mock_hive.h"

namespace skep::test {

using namespace std::chrono_literals;

TEST_CASE("the client refuses what is not an address") {
  const std::string uris = GENERATE("", " ", "localhost:9083", "thrift://", "thrift://h:65536",
                                    "thrift://127.0.0.1:1,,thrift://127.0.0.1:2");
  CHECK(KIND(Client(uris, {})) == ErrorKind::kInvalidInput);
}

TEST_CASE_METHOD(Fixture, "the client tries each address, and says which it tried") {
  Server gone(sandbox);
  gone.kill();
  CHECK(Client(gone.uri() + ", " + server.uri(), {}).get_database("db").name == "db");
  CHECK_THAT(
      FAILURE(Client(gone.uri(), {.retry_delay = 1ms})),
      StartsWith("no metastore answers at " + gone.uri()) && EndsWith("`skep serve` starts one"));
}

TEST_CASE_METHOD(Fixture, "a write goes to the next server if the first has gone before it") {
  Server first(sandbox);
  Client client(first.uri() + "," + server.uri(), {.retry_delay = 1ms, .call_retries = 0});
  client.set_setting("metastore.client.socket.timeout", "5s");
  client.set_setting("hive.metastore.client.socket.timeout", "7s");
  first.kill();
  client.create_table(sample_table("db", "t"));
  CHECK(client.get_setting("hive.metastore.client.socket.timeout") == "7s");
  server.kill();
  CHECK(KIND(client.drop_table("db", "t")) == ErrorKind::kUnreachable);
  CHECK(KIND(client.database_names()) == ErrorKind::kUnreachable);
}

TEST_CASE("a read is repeated on the next server, as the same user and with the same settings") {
  MockHive first;
  const MockHive second;
  Client client(first.uri() + "," + second.uri(), {.user = "alice", .settings = {{"a", "1"}}});
  client.set_setting("b", "2");
  first.fail("get_database", Fault::kHangUp);
  client.get_database("db");
  CHECK(second.diary() == Strings{"user alice", "set a=1", "set b=2", "get db"});
}

TEST_CASE("retries are counted, and a client outlives their failure") {
  MockHive hive;
  hive.fail("set_ugi", Fault::kHangUp, 2);
  Client client(hive.uri(), {.connect_attempts = 3, .retry_delay = 1ms, .call_retries = 2});
  hive.fail("get_database", Fault::kHangUp, 3);
  CHECK(KIND(client.get_database("db")) == ErrorKind::kUnreachable);
  CHECK(hive.count("get_database") == 3);
  CHECK_NOTHROW(client.get_database("db"));
  CHECK(KIND(client.get_table("db", "none")) == ErrorKind::kNoSuchObject);
  CHECK(hive.count("get_table_req") == 1);
}

TEST_CASE("no write is repeated once it may have been sent") {
  MockHive hive({.version = "4.0.1"});
  Client client(hive.uri(), {.call_retries = 5});
  hms::Table table = sample_table("db", "t", {column("day", "string")});
  table.parameters["v"] = "2";
  const hms::Partition partition = sample_partition(table, {"1"});
  const std::map<std::string, std::function<void()>> writes = {
      {"create_database", [&] { client.create_database({}); }},
      {"alter_database", [&] { client.alter_database("db", {}); }},
      {"drop_database", [&] { client.drop_database("db"); }},
      {"create_table", [&] { client.create_table(table); }},
      {"alter_table", [&] { client.alter_table("db", "t", table); }},
      {"alter_table_with_environment_context",
       [&] { std::ignore = client.alter_table_if("db", "t", table, {"v", "1"}); }},
      {"drop_table_with_environment_context", [&] { client.drop_table("db", "t"); }},
      {"add_partitions_req", [&] { client.add_partitions({partition}); }},
      {"alter_partitions", [&] { client.alter_partitions({partition}); }},
      {"drop_partition_by_name_with_environment_context",
       [&] { client.drop_partition("db", "t", "day=1"); }},
      {"update_table_column_statistics",
       [&] { client.set_statistics({"db", "t"}, {integer_statistics("id", 1, 2)}); }},
      {"delete_table_column_statistics", [&] { client.delete_statistics({"db", "t"}, "id"); }},
      {"lock", [&] { std::ignore = client.lock({"db"}); }}};
  for (const auto& [method, write] : writes) {
    CAPTURE(method);
    hive.fail(method, Fault::kHangUp);
    CHECK(kind_of(write) == ErrorKind::kOutcomeUnknown);
    CHECK(hive.count(method) == 1);
  }
}

TEST_CASE("a silent server is given up") {
  MockHive hive;
  hive.fail("get_database", Fault::kSilence);
  hive.fail("drop_database", Fault::kSilence);
  Client client(hive.uri(), {.call_timeout = 50ms});
  CHECK(FAILURE(client.get_database("db")) == "no answer from " + hive.uri() + ": timed out");
  CHECK(KIND(client.drop_database("db")) == ErrorKind::kOutcomeUnknown);
  CHECK(eventually([&] { return hive.count("get_database") + hive.count("drop_database") == 3; }));

  hive.fail("set_ugi", Fault::kSilence);
  CHECK_THAT(FAILURE(Client(hive.uri(), {.connect_timeout = 50ms, .connect_attempts = 1})),
             ContainsSubstring("timed out"));
}

TEST_CASE_METHOD(Fixture, "messages may be larger than a socket's buffers") {
  hms::Table table = sample_table("db", "t");
  table.parameters["large"] = std::string(size_t{20} << 20U, 'x');
  Client client(server.uri(), {.call_timeout = 0s});
  client.create_table(table);
  CHECK(client.get_table("db", "t").parameters.at("large").size() == size_t{20} << 20U);
}

TEST_CASE("a range fetches a batch only when it is reached, and resumes after a failure") {
  MockHive hive;
  Client client(hive.uri(), {.call_retries = 0, .batch_size = 4});
  PartitionRange range = client.partitions("db", "t");
  CHECK(hive.count("get_partitions_by_names") == 0);
  std::string seen;
  const auto read_on = [&] {
    for (const hms::Partition& partition : range) {
      seen += partition.values.at(0);
      if (seen == "0") hive.fail("get_partitions_by_names", Fault::kHangUp, 1);
    }
  };
  CHECK(kind_of(read_on) == ErrorKind::kUnreachable);
  CHECK(seen == "0123");
  read_on();
  CHECK(seen == "0123456789");
  CHECK(hive.count("get_partitions_by_names") == 4);
}

}  // namespace skep::test
