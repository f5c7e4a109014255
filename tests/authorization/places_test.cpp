#include <catch2/generators/catch_generators.hpp>
#include <filesystem>

#include "site.h"

namespace skep::test {
namespace {

Columns by_day() { return {column("day", "string")}; }

hms::Table with(hms::Table table, const Parameters& parameters) {
  for (const auto& [key, value] : parameters) table.parameters[key] = value;
  return table;
}

}  // namespace

TEST_CASE("nobody registers the directory of someone else's table, by any call") {
  Site site;
  std::filesystem::create_directory_symlink(site.sandbox.path("warehouse/db.db/t"),
                                            site.sandbox.path("warehouse/own.db/link"));
  const std::string location = site.sandbox.location(
      GENERATE("warehouse/db.db/t", "warehouse/db.db/t/day=1", "warehouse/db.db", "warehouse",
               "warehouse/db.db/next", "warehouse/own.db/../db.db/t", "warehouse/own.db/link",
               "warehouse/own.db/link/day=1"));
  CAPTURE(location);
  Api& api = site.other;
  const hms::Table mine = api.create(sample_table("own", "mine", by_day()));
  hms::Partition partition = api.add(mine, {"0"});
  partition.sd.location = location;
  hms::Database database = api.get(&Api::get_database, "own");
  database.locationUri = location;

  CHECK_THAT(FAILURE(api.create(at(sample_table("own", "a"), location))), denied());
  CHECK_THAT(FAILURE(api.create(external(at(sample_table("own", "a"), location)))), denied());
  CHECK_THAT(FAILURE(api.alter(at(mine, location))), denied());
  CHECK_THAT(FAILURE(api.add(mine, {"1"}, location)), denied());
  CHECK_THAT(FAILURE(api.alter_partition("own", "mine", partition)), denied());
  CHECK_THAT(FAILURE(api.create_database(sample_database("more", location))), denied());
  CHECK_THAT(FAILURE(api.alter_database("own", database)), denied());
  hms::Table renamed = mine;
  renamed.tableName = "renamed";
  renamed.sd.serdeInfo.parameters["path"] = location;
  CHECK_THAT(FAILURE(api.alter_table("own", "mine", renamed)), denied());
  partition.sd.location = "../../db.db/t";
  CHECK_THAT(FAILURE(api.alter_partition("own", "mine", partition)), denied());

  api.drop_database("own", true, true);
  CHECK(site.sandbox.has(kFile));
}

TEST_CASE("a reader's external table never comes to own the files") {
  Site site;
  site.owner.grant_privileges(privilege("SELECT", "t", "other"));
  Api& api = site.other;
  const std::string& location = site.table.sd.location;
  const hms::Table over = api.create(external(at(sample_table("own", "over", by_day()), location)));
  const hms::Table beside = api.create(external(sample_table("own", "beside", by_day())));
  api.add(over, {"1"});
  api.add(beside, {"9"}, location + "/day=1");

  for (const hms::Table& table : {over, beside}) {
    for (const Parameters& flip : {Parameters{{"EXTERNAL", "FALSE"}},
                                   {{"external.table.purge", "true"}},
                                   {{"TRANSLATED_TO_EXTERNAL", "true"}}})
      CHECK_THAT(FAILURE(api.alter(with(table, flip))), denied());
    hms::TableParamsUpdate update;
    update.dbName = "own";
    update.tblName = table.tableName;
    update.parameters = {{"external.table.purge", "true"}};
    CHECK_THAT(FAILURE(api.update_table_params({update})), denied());
  }
  CHECK_THAT(FAILURE(api.get(&Api::exchange_partitions, Parameters{{"day", "1"}}, "own", "over",
                             "own", "beside")),
             denied());
  api.drop(over, {{"ifPurge", "true"}});
  CHECK(site.sandbox.has(kFile));
}

TEST_CASE("files outside every database are managed only at an admin's word") {
  Site site;
  site.sandbox.write("elsewhere/full/file");
  const std::string full = site.sandbox.location("elsewhere/full");
  Api& api = site.other;
  CHECK_THAT(FAILURE(api.create(at(sample_table("own", "a"), full))),
             ContainsSubstring("outside every database and not known to be empty"));
  CHECK_THAT(FAILURE(api.create_database(sample_database("more", full))), denied());
  const hms::Table around =
      api.create(external(at(sample_table("own", "around"), site.sandbox.location("elsewhere"))));
  CHECK_THAT(FAILURE(api.create(at(sample_table("own", "a"), full))), denied());
  api.drop(around);
  api.create(at(sample_table("own", "empty"), site.sandbox.location("elsewhere/empty")));

  // What an admin has registered, its owner goes on using.
  const hms::Table mine = api.create(sample_table("own", "mine", by_day()));
  hms::Partition partition = site.admin.add(mine, {"1"}, full);
  partition.parameters["numRows"] = "1";
  api.alter_partition("own", "mine", partition);
  CHECK(site.sandbox.has("elsewhere/full/file"));
}

TEST_CASE("in a database of their own, users place tables as engines do") {
  Site site;
  site.sandbox.write("warehouse/own.db/written/part-0");
  Api& api = site.other;
  api.create(at(sample_table("own", "written"), site.sandbox.location("warehouse/own.db/written")));
  api.rename(api.table("own", "written"), "default", "moved");
  CHECK(site.sandbox.has("warehouse/moved/part-0"));
  api.create_database(sample_database("spark", site.sandbox.location("warehouse/spark.db")));
  const hms::Table loose = api.create(external(sample_table("spark", "loose")));
  api.alter(with(loose, {{"EXTERNAL", "FALSE"}}));
  CHECK(api.table("spark", "loose").tableType == "MANAGED_TABLE");
}

TEST_CASE("the path of a Spark table counts as its location") {
  Site site;
  const auto reading = [&](hms::Table table, const std::string& directory) {
    table.sd.serdeInfo.parameters["path"] = site.sandbox.location("warehouse/" + directory);
    return table;
  };
  site.sandbox.write("warehouse/events/rows");
  const hms::Table events =
      site.owner.create(reading(external(sample_table("db", "events")), "events"));
  CHECK_THAT(FAILURE(site.other.create(sample_table("default", "events"))), denied());
  site.admin.drop(site.admin.create(sample_table("default", "events")), {{"ifPurge", "true"}});
  CHECK(site.sandbox.has("warehouse/events/rows"));

  site.sandbox.write("warehouse/later/rows");
  site.owner.alter(reading(events, "later"));
  site.admin.drop(site.admin.create(sample_table("default", "later")), {{"ifPurge", "true"}});
  CHECK(site.sandbox.has("warehouse/later/rows"));

  CHECK_THAT(FAILURE(site.other.create(reading(sample_table("own", "a"), "db.db/t"))), denied());
  hms::Table renamed = site.other.create(reading(sample_table("own", "a"), "own.db/a"));
  renamed.tableName = "b";
  CHECK_THAT(FAILURE(site.other.alter_table(
                 "own", "a", reading(with(renamed, {{"EXTERNAL", "TRUE"}}), "later/in"))),
             denied());

  // Its owner renames it as Spark does, with no right to its database.
  renamed = reading(sample_table("db", "given"), "db.db/given");
  renamed.__set_owner("other");
  renamed = site.admin.create(renamed);
  renamed.tableName = "kept";
  site.other.alter_table("db", "given", reading(renamed, "db.db/kept"));
  CHECK(site.sandbox.has("warehouse/db.db/kept"));
}

TEST_CASE("files that someone's undrop would need cannot be taken over") {
  Site site;
  site.sandbox.write("warehouse/x/rows");
  site.owner.drop(site.owner.create(external(sample_table("default", "x"))));
  CHECK_THAT(FAILURE(site.other.create(sample_table("default", "x"))),
             ContainsSubstring("has files of the dropped default.x"));
  site.owner.create(sample_table("default", "x"));
}

TEST_CASE("someone's external table keeps out neither other readers nor the database's owner") {
  Site site;
  site.owner.grant_privileges(privilege("SELECT", "t", "other"));
  site.other.create(external(at(sample_table("own", "peek"), site.table.sd.location)));
  site.owner.drop(site.table);
  site.owner.create(sample_table("db", "t"));
  site.other.create(external(at(sample_table("own", "raw"), site.sandbox.location("raw"))));
  site.owner.create(external(at(sample_table("db", "part"), site.sandbox.location("raw/part"))));
  CHECK_THAT(
      FAILURE(site.owner.create(at(sample_table("db", "mine"), site.sandbox.location("raw/mine")))),
      denied());
}

TEST_CASE("storage that Skep cannot reach is no matter of rights") {
  Site site;
  CHECK_THAT(FAILURE(site.other.create_database(sample_database("far", "hdfs://far/db"))),
             ContainsSubstring("not set up"));
}

}  // namespace skep::test
