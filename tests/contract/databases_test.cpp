#include "support/api.h"

namespace skep::test {

TEST_CASE_METHOD(Fixture, "a new store has the database default at the warehouse") {
  const hms::Database database = api.get(&Api::get_database, "DEFAULT");
  CHECK(database.description == "Default Hive database");
  CHECK(database.ownerName == "public");
  CHECK(database.ownerType == hms::PrincipalType::ROLE);
  CHECK(database.locationUri == sandbox.location("warehouse"));
  CHECK(FAILURE(api.drop_database("default", true, true)) == "Meta: Can not drop default database");
}

TEST_CASE_METHOD(Fixture, "a database gets Hive's defaults") {
  api.create_database(sample_database("Sales"));
  const hms::Database database = api.get(&Api::get_database, "@hive#sales");
  CHECK(database.name == "sales");
  CHECK(database.catalogName == "hive");
  CHECK(database.ownerType == hms::PrincipalType::USER);
  CHECK_FALSE(database.__isset.description);
  CHECK(database.locationUri == sandbox.location("warehouse/sales.db"));
  CHECK(sandbox.has("warehouse/sales.db"));
  CHECK(api.get(&Api::get_all_databases) == Strings{"db", "default", "sales"});
  CHECK(api.get(&Api::get_databases, "S*|d.") == Strings{"db", "sales"});
  CHECK(api.get(&Api::get_databases, "@hive#").size() == 3);
  CHECK(api.get(&Api::get_databases, "@other#").empty());
}

TEST_CASE_METHOD(Fixture, "a database's new location is for new tables only") {
  const hms::Table before = api.create(sample_table("db", "before"));
  hms::Database database = api.get(&Api::get_database, "db");
  database.parameters = {{"Team", "audit"}};
  database.__set_description("changed");
  database.__set_ownerName("etl");
  database.locationUri = sandbox.location("moved");
  api.alter_database("db", database);
  CHECK(api.get(&Api::get_database, "db") == database);
  CHECK(api.table("db", "before") == before);
  CHECK(api.create(sample_table("db", "after")).sd.location == sandbox.location("moved/after"));
}

TEST_CASE_METHOD(Fixture, "calls on databases fail with Hive's errors") {
  CHECK(FAILURE(api.get(&Api::get_database, "none")) == "NoSuchObject: none");
  CHECK(FAILURE(api.drop_database("none", true, true)) == "NoSuchObject: none");
  CHECK(FAILURE(api.alter_database("none", sample_database("none"))) == "NoSuchObject: none");
  CHECK(FAILURE(api.alter_database("db", sample_database("other", sandbox.location("db")))) ==
        "Meta: A database cannot be renamed");
  CHECK(FAILURE(api.create_database(sample_database("DB"))) ==
        "AlreadyExists: Database db already exists");
  CHECK(FAILURE(api.create_database(sample_database("a§"))) ==
        "InvalidObject: a§ is not a valid database name");
  CHECK_THAT(FAILURE(api.create_database(sample_database(std::string(513, 'a')))),
             EndsWith("longer than 512 bytes"));
  CHECK(FAILURE(api.create_database(sample_database("@other#x"))) ==
        "InvalidObject: No such catalog other");
  CHECK(api.get(&Api::get_all_databases) == Strings{"db", "default"});
}

TEST_CASE_METHOD(Fixture, "a location that Skep cannot reach is refused by name") {
  const auto create_at = [&](const std::string& location) {
    return FAILURE(api.create_database(sample_database("x", location)));
  };
  sandbox.write("file");
  CHECK(
      create_at("s3a://key:secret@bucket/p") ==
      "Meta: A location on 's3a' must have the form s3a://bucket/path, with no user, key or port");
  CHECK_THAT(create_at("relative/path"), ContainsSubstring("is not an absolute path"));
  CHECK_THAT(create_at("file://tmp/x"), ContainsSubstring("is not an absolute path"));
  CHECK_THAT(create_at(sandbox.location("file")),
             EndsWith("is not a directory or unable to create one"));
  CHECK_THAT(create_at(sandbox.location("warehouse/.skep-trash/x")),
             ContainsSubstring("is in the trash"));
  CHECK(create_at(sandbox.path("a//b/../c/")) == "none");
  CHECK(api.get(&Api::get_database, "x").locationUri == sandbox.location("a/c"));
}

TEST_CASE_METHOD(Fixture, "a database that is not empty needs cascade") {
  api.create_function(sample_function("db", "f"));
  CHECK(FAILURE(api.drop_database("db", true, false)) ==
        "InvalidOperation: Database db is not empty. One or more functions exist.");
  api.create(sample_table("db", "t"));
  sandbox.write("db/t/data");
  CHECK(FAILURE(api.drop_database("db", true, false)) ==
        "InvalidOperation: Database db is not empty. One or more tables exist.");

  api.drop_database("db", true, true);
  CHECK_FALSE(sandbox.has("db"));
  api.create_database(sample_database("db"));
  CHECK(api.get(&Api::get_all_tables, "db").empty());
  CHECK(api.get(&Api::get_functions, "db", "*").empty());
}

TEST_CASE("punctuation in names is allowed as in Hive 4, unless it is turned off") {
  Fixture lenient;
  CHECK(lenient.api.create(sample_table("db", "../a-b")).sd.location ==
        lenient.sandbox.location("db/-46--46--47-a-45-b"));
  Fixture strict({"metastore.support.special.characters.tablename=false"});
  CHECK(FAILURE(strict.api.create(sample_table("db", "a-b"))) ==
        "InvalidObject: a-b is not a valid object name");
  CHECK(FAILURE(strict.api.create_database(sample_database("a-b"))) ==
        "InvalidObject: a-b is not a valid database name");
}

}  // namespace skep::test
