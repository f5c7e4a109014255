#include <skep/client.h>

#include "support/api.h"

namespace skep::test {
namespace {

std::optional<ErrorKind> kind_of(const std::function<void()>& call) {
  try {
    call();
    return std::nullopt;
  } catch (const Error& error) {
    return error.kind();
  }
}

}  // namespace

TEST_CASE_METHOD(Fixture, "the client library takes a table through its life") {
  Client client(server.uri());
  client.create_database(sample_database("sales"));
  CHECK(client.database_names("s*") == Strings{"sales"});
  client.create_table(sample_table("sales", "orders", {column("day", "string")}));
  hms::Table table = client.get_table("sales", "orders");
  client.add_partitions({sample_partition(table, {"1"}), sample_partition(table, {"2"})});
  CHECK(values_of(client.get_partitions("sales", "orders", "day > '1'")) == Strings{"2"});
  client.drop_partition("sales", "orders", "day=1");
  CHECK(client.partition_names("sales", "orders") == Strings{"day=2"});
  table.tableName = "renamed";
  client.alter_table("sales", "orders", table);
  CHECK(client.table_names("sales") == Strings{"renamed"});
  client.drop_table("sales", "renamed", {.purge = true});
  CHECK_FALSE(client.table_exists("sales", "renamed"));
  client.drop_database("sales");
  CHECK(client.database_names() == Strings{"db", "default"});
}

TEST_CASE_METHOD(Fixture, "the client's errors have kinds") {
  Client client(server.uri());
  CHECK(kind_of([&] { client.get_table("db", "t"); }) == ErrorKind::kNoSuchObject);
  CHECK(kind_of([&] { client.create_database(sample_database("db")); }) ==
        ErrorKind::kAlreadyExists);
  CHECK(kind_of([&] { client.create_table(sample_table("db", "")); }) == ErrorKind::kInvalidObject);
  CHECK(kind_of([&] { client.alter_table("db", "t", sample_table("db", "t")); }) ==
        ErrorKind::kInvalidOperation);
  CHECK(kind_of([&] { Client{"localhost:9083"}; }) == ErrorKind::kInvalidInput);
  server.kill();
  CHECK(kind_of([&] { client.database_names(); }) == ErrorKind::kUnreachable);
  CHECK(kind_of([&] { client.database_names(); }) == ErrorKind::kUnreachable);
}

TEST_CASE_METHOD(Fixture, "the client tries each address, and says which it tried") {
  Server gone(sandbox);
  gone.kill();
  CHECK(Client(gone.uri() + ", " + server.uri()).get_database("db").name == "db");
  CHECK_THAT(FAILURE(Client{gone.uri()}), StartsWith("no metastore answers at " + gone.uri()) &&
                                              EndsWith("`skep serve` starts one"));
}

}  // namespace skep::test
