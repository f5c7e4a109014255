#include "support/api.h"
#include "support/embedded.h"
#include "support/requests.h"

namespace skep::test {
namespace {

void truncate(Api& api, const hms::Table& table,
              const std::optional<Strings>& names = std::nullopt) {
  auto request = about<hms::TruncateTableRequest>(table);
  if (names) request.__set_names(*names);
  api.get(&Api::truncate_table_req, request);
}

}  // namespace

TEST_CASE_METHOD(Fixture, "a truncate moves the files to the trash, and keeps the directory") {
  namespace fs = std::filesystem;
  sandbox.write("db/t/sub/rows");
  fs::permissions(sandbox.path("db/t"), fs::perms::owner_all | fs::perms::set_gid);
  const hms::Table table = api.create(sample_table("db", "t"));
  api.update_table_column_statistics(statistics_of(table, {integer_statistics("id", 1, 2)}));
  truncate(api, table);
  CHECK(fs::is_empty(sandbox.path("db/t")));
  CHECK(fs::status(sandbox.path("db/t")).permissions() ==
        (fs::perms::owner_all | fs::perms::set_gid));
  CHECK_THAT(sandbox.files("warehouse/.skep-trash").at(0), EndsWith("sub/rows"));
  CHECK_THAT(skep({"trash"}).output, ContainsSubstring("files") && ContainsSubstring("db.t"));
  CHECK(api.table("db", "t").parameters.at("numFiles") == "0");
  CHECK_THAT(FAILURE(api.get(&Api::get_table_column_statistics, "db", "t", "id")),
             StartsWith("NoSuchObject"));
}

TEST_CASE_METHOD(Fixture, "a truncate takes the named partitions, or all, through links too") {
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  sandbox.write("elsewhere/rows");
  std::filesystem::create_directory_symlink(sandbox.path("elsewhere"), sandbox.path("db/t/p=2"));
  sandbox.write("db/t/p=1/rows");
  api.add(table, {"1"});
  api.add(table, {"2"});
  truncate(api, table, Strings{});
  truncate(api, table, Strings{"p=2", "p=9"});
  CHECK(sandbox.has("db/t/p=1/rows"));
  CHECK(sandbox.files("elsewhere").empty());
  CHECK(std::filesystem::is_symlink(sandbox.path("db/t/p=2")));
  truncate(api, table);
  CHECK_FALSE(sandbox.has("db/t/p=1/rows"));
  CHECK(api.partition_names(table).size() == 2);
}

TEST_CASE_METHOD(Fixture, "field fault: a truncate takes no file that is shared or external") {
  sandbox.write("db/t/rows");
  const hms::Table table = api.create(sample_table("db", "t"));
  const hms::Table reader =
      api.create(at(external(sample_table("db", "reader")), table.sd.location));
  CHECK_THAT(FAILURE(truncate(api, table)), ContainsSubstring("shared with table db.reader"));
  CHECK_THAT(FAILURE(truncate(api, reader)), ContainsSubstring("is external"));
  CHECK(sandbox.has("db/t/rows"));
}

TEST_CASE_METHOD(Fixture, "a truncate leaves an Iceberg table its metadata") {
  sandbox.write("db/t/metadata/1.json");
  hms::Table table = external(sample_table("db", "t"));
  table.parameters.insert({{"table_type", "ICEBERG"}, {"external.table.purge", "true"}});
  CHECK_THAT(FAILURE(truncate(api, api.create(table))), ContainsSubstring("through Iceberg"));
  CHECK(sandbox.has("db/t/metadata/1.json"));
}

TEST_CASE("a truncate that storage fails half way puts every file back") {
  const Sandbox sandbox;
  EmbeddedServer server(sandbox);
  Api api(server.port());
  const hms::Table table = api.create(sample_table("default", "t", {column("p", "int")}));
  const Strings files = {"p=1/a", "p=2/a", "p=2/b"};
  for (const std::string& file : files) sandbox.write("warehouse/t/" + file);
  api.add(table, {"1"});
  api.add(table, {"2"});
  server.on_storage([](std::string_view action, const std::string& path) {
    return action != "move" || !path.ends_with("t/p=2/b");
  });
  CHECK_THAT(FAILURE(truncate(api, table)), ContainsSubstring("the storage is broken"));
  CHECK(sandbox.files("warehouse/t") == files);
  CHECK(sandbox.files("warehouse/.skep-trash").empty());
}

}  // namespace skep::test
