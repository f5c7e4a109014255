#include "support/api.h"
#include "support/requests.h"

namespace skep::test {

TEST_CASE_METHOD(Fixture, "a catalog has databases of its own, and goes only when it is empty") {
  hms::CatalogDefinition definition;
  definition.catalog.name = "Spark";
  definition.catalog.__set_locationUri(sandbox.location("spark"));
  api.create_catalog(definition);
  CHECK(FAILURE(api.create_catalog(definition)) == "AlreadyExists: Catalog spark already exists");
  CHECK(api.get(&Api::get_catalogs).names == Strings{"hive", "spark"});

  hms::Database database = sample_database("db");
  database.__set_catalogName("spark");
  api.create_database_req(database);
  hms::Table table = sample_table("db", "t");
  table.__set_catName("spark");
  api.create_table(table);
  CHECK(api.table("@spark#db", "t").sd.location == sandbox.location("spark/db.db/t"));
  CHECK(api.get(&Api::get_all_tables, "db").empty());
  CHECK(api.get(&Api::get_databases, "@spark#") == Strings{"db", "default"});
  CHECK(api.get(&Api::get_databases, "@spark#!").empty());
  CHECK_THAT(FAILURE(api.get(&Api::get_database, "@spark#")), EndsWith("cannot be null"));
  CHECK_THAT(FAILURE(api.alter_table("@spark#db", "t", transactional(api.table("@spark#db", "t")))),
             ContainsSubstring("Only tables in the catalog hive"));

  hms::CatalogRequest named;
  named.name = "spark";
  CHECK_THAT(FAILURE(api.drop_catalog(named)),
             StartsWith("InvalidOperation") && EndsWith("the database db"));
  CHECK(api.get(&Api::get_databases, "@spark#").size() == 2);
  sandbox.write("spark/db.db/t/rows");
  api.drop_database("@spark#db", true, true);
  api.drop_catalog(named);
  CHECK(FAILURE(api.get(&Api::get_catalog, named)) == "NoSuchObject: No catalog spark");

  CHECK_THAT(skep({"trash"}).output, ContainsSubstring("@spark#db.t"));
  CHECK_THAT(skep({"undrop", "@spark#db"}).errors, ContainsSubstring("there is no catalog spark"));
  api.create_catalog(definition);
  REQUIRE(skep({"undrop", "@spark#db"}).status == 0);
  CHECK(api.table("@spark#db", "t").catName == "spark");
  CHECK(sandbox.has("spark/db.db/t/rows"));
}

}  // namespace skep::test
