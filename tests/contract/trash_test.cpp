#include <nlohmann/json.hpp>

#include "sql/driver.h"
#include "support/api.h"
#include "support/rows.h"

namespace skep::test {
namespace {

struct Trash : Fixture {
  explicit Trash(const Strings& settings = {}) : Fixture(settings) {
    api.get(&Api::set_ugi, "etl", {});
    partition = api.add(table, {"1"});
    sandbox.write("db/t/p=1/data");
  }

  [[nodiscard]] nlohmann::json listed() const {
    return nlohmann::json::parse(skep({"trash", "--json"}).output);
  }

  hms::Table table = api.create(sample_table("db", "t", {column("p", "string")}));
  hms::Partition partition;
};

}  // namespace

TEST_CASE_METHOD(Trash, "a table comes back with its partitions, statistics and files") {
  api.add(table, {"2"}, sandbox.location("elsewhere"));
  sandbox.write("elsewhere/data");
  api.update_partition_column_statistics(
      statistics_of(table, {integer_statistics("id", 1, 5)}, "p=1"));
  const auto partitions = api.get(&Api::get_partitions, "db", "t", kAll);
  api.drop(table);
  REQUIRE(FAILURE(api.table("db", "t")) != "none");

  const nlohmann::json entries = listed();
  REQUIRE(entries.size() == 1);
  CHECK(entries[0]["table"] == "t");
  CHECK(entries[0]["droppedBy"] == "etl");
  CHECK(entries[0]["directories"].size() == 2);
  CHECK_THAT(skep({"trash"}).output, ContainsSubstring("db.t") && EndsWith(" and 1 more\n"));

  CHECK_THAT(skep({"undrop", "DB.T"}).output, StartsWith("Restored table db.t, dropped 2"));
  CHECK(api.table("db", "t") == table);
  CHECK(api.get(&Api::get_partitions, "db", "t", kAll) == partitions);
  CHECK(api.get(&Api::get_partition_column_statistics, "db", "t", "p=1", "id").statsObj.size() ==
        1);
  CHECK((sandbox.has("db/t/p=1/data") && sandbox.has("elsewhere/data")));
  CHECK(listed().empty());

  api.drop(api.create(at(sample_table("db", "u"), sandbox.location("elsewhere"))));
  CHECK(sandbox.has("elsewhere/data"));  // It is in use again.
}

TEST_CASE_METHOD(Trash, "a partition comes back, even after its table was renamed") {
  api.drop_partition_of(table, {"1"});
  api.rename(table, "db", "u");
  CHECK_THAT(skep({"trash"}).output, ContainsSubstring("db.u/p=1"));
  CHECK_THAT(skep({"undrop", "db.t", "--partition", "p=1"}).errors,
             ContainsSubstring("give its present name"));
  CHECK_THAT(skep({"undrop", "db.u", "--partition", "P=1"}).output,
             StartsWith("Restored partition db.u/p=1,"));
  CHECK(api.get(&Api::get_partition, "db", "u", {"1"}).sd.location == sandbox.location("db/u/p=1"));
  CHECK(sandbox.files("db") == Strings{"u/p=1/data"});
}

TEST_CASE_METHOD(Trash, "a database comes back with the tables that were dropped with it") {
  api.create_function(sample_function("db", "f"));
  api.create(at(external(sample_table("db", "u")), sandbox.location("elsewhere")));
  const hms::Database database = api.get(&Api::get_database, "db");
  SECTION("by the server") {}
  SECTION("one by one, as Spark and Trino drop them") {
    api.drop(table);
    api.drop_table("db", "u", true);
  }
  api.drop_database("db", true, true);
  REQUIRE_FALSE(sandbox.has("db"));
  const Outcome outcome = skep({"undrop", "db"});
  CHECK(outcome.errors.empty());
  CHECK_THAT(outcome.output, StartsWith("Restored database db,"));
  CHECK(api.get(&Api::get_all_tables, "db") == Strings{"t", "u"});
  CHECK(api.get(&Api::get_database, "db") == database);
  CHECK(api.get(&Api::get_functions, "db", "*") == Strings{"f"});
  CHECK(sandbox.files("db") == Strings{"t/p=1/data"});
}

TEST_CASE_METHOD(Trash, "an undrop replaces no table and mixes no files") {
  api.drop(table);
  const hms::Table again = api.create(sample_table("db", "t"));
  sandbox.write("db/t/newer");
  const Outcome taken = skep({"undrop", "db.t"});
  CHECK(taken.status == 1);
  CHECK(taken.errors == "skep: there is a table db.t again; rename or drop it first\n");

  api.rename(again, "db", "newer");
  sandbox.write("db/t/stray");
  CHECK_THAT(skep({"undrop", "db.t"}).errors, ContainsSubstring("holds other files now"));
  std::filesystem::remove(sandbox.path("db/t/stray"));
  CHECK(skep({"undrop", "db.t"}).status == 0);
  CHECK(sandbox.files("db") == Strings{"newer/newer", "t/p=1/data"});
}

TEST_CASE_METHOD(Trash,
                 "an undrop puts no files where a newer table or partition would read them") {
  api.drop_partition_of(table, {"1"});
  api.add(table, {"2"}, partition.sd.location);
  CHECK_THAT(skep({"undrop", "db.t", "--partition=p=1"}).errors,
             ContainsSubstring("is in use by a partition of table db.t; drop that"));

  api.drop(api.create(at(sample_table("db", "inner"), sandbox.location("outer/inner"))));
  api.create(at(sample_table("db", "outer"), sandbox.location("outer")));
  CHECK_THAT(skep({"undrop", "db.inner"}).errors, ContainsSubstring("is in use by table db.outer"));
}

TEST_CASE_METHOD(
    Trash,
    "an undrop fetches files that stayed and were trashed later, or says that they are gone") {
  const hms::Table reader =
      api.create(at(external(sample_table("db", "reader")), table.sd.location));
  api.drop(reader);
  api.drop(table);
  CHECK(skep({"undrop", "db.reader"}).status == 0);
  CHECK(sandbox.has("db/t/p=1/data"));

  api.drop(reader);
  std::filesystem::remove_all(sandbox.path("db/t"));
  CHECK_THAT(skep({"undrop", "db.reader"}).errors, EndsWith("db/t are gone\n"));
}

TEST_CASE_METHOD(Trash, "a partition that reaches into its own table through a link comes back") {
  std::filesystem::create_directory_symlink(sandbox.path("db"), sandbox.path("alias"));
  api.add(table, {"2"}, sandbox.location("alias/t/inside"));
  sandbox.write("db/t/inside/data");
  api.drop(table);
  CHECK(skep({"undrop", "db.t"}).errors.empty());
  CHECK(sandbox.files("db/t") == Strings{"inside/data", "p=1/data"});
}

TEST_CASE_METHOD(Trash, "the latest of a name comes back first") {
  api.drop(table);
  api.create(sample_table("db", "t"));
  sandbox.write("db/t/second");
  api.drop_table("db", "t", true);
  CHECK(skep({"undrop", "db.t"}).status == 0);
  CHECK(sandbox.files("db") == Strings{"t/second"});
  CHECK(listed().size() == 1);
}

TEST_CASE_METHOD(Trash, "tables that shared a directory come back in either order") {
  const hms::Table twin = api.create(at(sample_table("db", "twin"), table.sd.location));
  api.drop(table);
  api.drop(twin);
  Strings order = {"db.t", "db.twin"};
  SECTION("as they were dropped") {}
  SECTION("the last first") { std::swap(order[0], order[1]); }
  for (const std::string& name : order) {
    CHECK(skep({"undrop", name}).status == 0);
    CHECK(sandbox.has("db/t/p=1/data"));
  }
}

TEST_CASE_METHOD(Trash,
                 "one table's PURGE does not take the files of another that can still come back") {
  const hms::Table twin = api.create(at(sample_table("db", "twin"), table.sd.location));
  api.drop(table);
  api.drop(twin, {{"ifPurge", "TRUE"}});
  CHECK_FALSE(sandbox.has("db/t"));
  CHECK(skep({"undrop", "db.t"}).status == 0);
  CHECK(sandbox.has("db/t/p=1/data"));
}

TEST_CASE_METHOD(Trash, "what was purged cannot come back") {
  api.drop(table, {{"ifPurge", "TRUE"}});
  CHECK(listed().empty());
  CHECK(skep({"undrop", "db.t"}).errors ==
        "skep: the trash holds no table db.t; `skep trash` lists what it holds\n");
}

TEST_CASE("the trash is emptied when its time is up, rows and files") {
  Trash trash({"skep.trash.retention=100ms"});
  Api& api = trash.api;
  std::vector<hms::Partition> many;
  for (int i = 2; i < 2500; ++i)
    many.push_back(sample_partition(trash.table, {std::to_string(i)}, trash.table.sd.location));
  api.add_partitions(many);
  api.update_partition_column_statistics(
      statistics_of(trash.table, {integer_statistics("id", 1, 5)}, "p=1"));
  api.create_function(sample_function("db", "f"));
  api.drop_partition_of(trash.table, {"1"});
  api.drop_database("db", true, true);

  const Prompt sql(trash.sandbox);
  CHECK(eventually([&] {
    return !sql->exists<
        "SELECT 1 FROM skep_trash UNION ALL SELECT 1 FROM skep_trash_directories UNION ALL SELECT "
        "1 FROM skep_moves"
        " UNION ALL SELECT 1 FROM skep_tables UNION ALL SELECT 1 FROM skep_partitions"
        " UNION ALL SELECT 1 FROM skep_descriptors WHERE table_id <> 0"
        " UNION ALL SELECT 1 FROM skep_column_statistics"
        " UNION ALL SELECT 1 FROM skep_functions UNION ALL SELECT 1 FROM skep_databases WHERE name "
        "= 'db'">();
  }));
  CHECK(sql::integers(sql->query<"SELECT owner_id FROM skep_claims">()).size() == 1);
  CHECK(std::filesystem::is_empty(trash.sandbox.path("warehouse/.skep-trash")));
}

}  // namespace skep::test
