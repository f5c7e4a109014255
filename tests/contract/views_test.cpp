// The views with the names of Hive's tables.

#include "support/api.h"
#include "support/rows.h"

namespace skep::test {

TEST_CASE_METHOD(Fixture, "the views answer queries written for Hive's tables") {
  hms::Table table = sample_table("db", "t", {column("p", "string")});
  table.parameters["k \"é\".x"] = "v \\u0000 😀";
  table.parameters["odd"] = std::string("a\0b", 3);
  table.sd.cols[1].__set_comment("数量");
  table.__set_owner("etl");
  table = api.create(table);
  api.add(table, {"a/b"});
  api.add(table, {"c"}, sandbox.location("elsewhere"));
  api.drop(api.create(sample_table("db", "dropped")));

  const Prompt sql(sandbox);
  CHECK(
      sql.ask(
          R"(SELECT d."NAME" || '.' || t."TBL_NAME" || '.' || c."COLUMN_NAME" || ' ' || c."TYPE_NAME"
                     || ' ' || c."INTEGER_IDX" || coalesce(c."COMMENT", '')
                   FROM "DBS" d JOIN "TBLS" t ON t."DB_ID" = d."DB_ID" JOIN "SDS" s ON s."SD_ID" = t."SD_ID"
                   JOIN "COLUMNS_V2" c ON c."CD_ID" = s."CD_ID" ORDER BY c."INTEGER_IDX")") ==
      Strings{"db.t.id int 0", "db.t.name string 1数量"});
  CHECK(
      sql.ask(
          R"(SELECT k."PKEY_NAME" || ' ' || v."PART_KEY_VAL" || ' ' || s."LOCATION" FROM "PARTITIONS" p
                   JOIN "PARTITION_KEYS" k ON k."TBL_ID" = p."TBL_ID"
                   JOIN "PARTITION_KEY_VALS" v ON v."PART_ID" = p."PART_ID"
                   JOIN "SDS" s ON s."SD_ID" = p."SD_ID" ORDER BY p."PART_NAME")") ==
      Strings{"p a/b " + sandbox.location("db/t/p=a%2Fb"), "p c " + sandbox.location("elsewhere")});
  CHECK(
      sql.ask(
          R"(SELECT "PARAM_KEY" || '=' || "PARAM_VALUE" FROM "TABLE_PARAMS" WHERE "PARAM_KEY" LIKE 'k%')") ==
      Strings{"k \"é\".x=v \\u0000 😀"});
  CHECK(
      sql.ask(
          R"(SELECT DISTINCT "SLIB" || ' ' || "PARAM_KEY" FROM "SERDES" JOIN "SERDE_PARAMS" USING ("SERDE_ID"))") ==
      Strings{table.sd.serdeInfo.serializationLib + " serialization.format"});
  CHECK(
      sql.ask(
          R"(SELECT "OWNER" || ' ' || "OWNER_TYPE" || ' ' || "TBL_TYPE" || ' ' || "CREATE_TIME" FROM "TBLS"
                   WHERE NOT "IS_REWRITE_ENABLED")") ==
      Strings{"etl USER MANAGED_TABLE " + std::to_string(table.createTime)});
  CHECK(sql.ask(R"(SELECT DISTINCT "PARAM_KEY" FROM "PARTITION_PARAMS")") == Strings{kLastDdlTime});
  CHECK(sql.ask(R"(SELECT "PARAM_KEY" FROM "DATABASE_PARAMS")").empty());
  CHECK(sql.ask(R"(SELECT "DESC" FROM "DBS" WHERE "NAME" = 'default')") ==
        Strings{"Default Hive database"});
  CHECK(sql.ask(R"(SELECT "SCHEMA_VERSION" FROM "VERSION")") == Strings{"4.0.0"});
}

TEST_CASE_METHOD(Fixture, "nothing can be changed through the views") {
  api.add(api.create(sample_table("db", "t", {column("p", "string")})), {"1"});
  for (const char* change :
       {R"(DELETE FROM "TBLS")", R"(UPDATE "TBLS" SET "DB_ID" = 0)", R"(DELETE FROM "VERSION")",
        R"(UPDATE "DBS" SET "DB_ID" = -"DB_ID")", R"(UPDATE "PARTITIONS" SET "CREATE_TIME" = 0)"}) {
    CAPTURE(change);
    CHECK_THAT(FAILURE(Prompt(sandbox).run(change)),
               ContainsSubstring("view") || ContainsSubstring("not updatable"));
  }
}

}  // namespace skep::test
