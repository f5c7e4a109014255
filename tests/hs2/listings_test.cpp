#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "caller.h"

namespace skep::test {
namespace {

using Api = tcli::TCLIServiceIf;

struct Browser {
  Browser() {
    for (const char* statement :
         {"CREATE DATABASE a_b", "CREATE DATABASE axb",
          "CREATE TABLE a_b.parent (id INT COMMENT 'key', price DECIMAL(7, 2), "
          "code VARCHAR(3), tags ARRAY<STRING>, either UNIONTYPE<INT, STRING>, "
          "CONSTRAINT pk PRIMARY KEY (id) DISABLE) COMMENT 'parents' PARTITIONED BY (day DATE)",
          "CREATE EXTERNAL TABLE axb.child (owner INT, "
          "CONSTRAINT fk FOREIGN KEY (owner) REFERENCES a_b.parent (id) DISABLE)",
          "CREATE VIEW a_b.ids AS SELECT id FROM a_b.parent"})
      caller.run(statement);
  }

  /// The named columns of a listing.
  template <class Reply, class Request>
  Strings list(void (Api::*method)(Reply&, const Request&), const Strings& columns,
               const std::type_identity_t<Request>& request = {}) {
    return pick(caller.call(method, request).operationHandle, columns);
  }

  Strings pick(const Caller::Handle& handle, const Strings& columns) {
    CHECK(handle.hasResultSet);
    std::map<std::string, size_t> places;
    for (const auto& column : caller.ask(&Api::GetResultSetMetadata, handle).schema.columns)
      places[column.columnName] = static_cast<size_t>(column.position) - 1;
    Strings lines = caller.rows(handle);
    for (std::string& line : lines) {
      const Strings cells = absl::StrSplit(line, '|');
      Strings picked;
      for (const std::string& column : columns) picked.push_back(cells.at(places.at(column)));
      line = absl::StrJoin(picked, "|");
    }
    return lines;
  }

  LocalHiveServer server;
  Caller caller = server.connect();
};

TEST_CASE_METHOD(Browser, "schemas and tables are listed by JDBC's patterns and types") {
  const std::vector<std::pair<std::string, Strings>> patterns = {{"", {"a_b", "axb", "default"}},
                                                                 {"A_B", {"a_b", "axb"}},
                                                                 {"a\\_b", {"a_b"}},
                                                                 {"%t", {"default"}},
                                                                 {"(", {}}};
  for (const auto& [pattern, names] : patterns) {
    tcli::TGetSchemasReq request;
    request.__set_schemaName(pattern);
    CHECK(list(&Api::GetSchemas, {"TABLE_SCHEM"}, request) == names);
  }
  tcli::TGetTablesReq request;
  CHECK(list(&Api::GetTables, {"TABLE_SCHEM", "TABLE_NAME", "TABLE_TYPE", "REMARKS"}) ==
        Strings{"a_b|parent|TABLE|parents", "axb|child|TABLE|NULL", "a_b|ids|VIEW|NULL"});
  request.__set_tableName("%i%");
  CHECK(list(&Api::GetTables, {"TABLE_NAME"}, request) == Strings{"child", "ids"});
  request.__set_tableTypes({"view", "SYNONYM"});
  CHECK(list(&Api::GetTables, {"TABLE_NAME"}, request) == Strings{"ids"});
}

TEST_CASE_METHOD(Browser, "columns and keys are listed as Hive lists them") {
  tcli::TGetColumnsReq request;
  request.__set_tableName("parent");
  CHECK(list(&Api::GetColumns,
             {"ORDINAL_POSITION", "COLUMN_NAME", "DATA_TYPE", "TYPE_NAME", "COLUMN_SIZE",
              "DECIMAL_DIGITS", "IS_NULLABLE", "REMARKS"},
             request) == Strings{"1|id|4|INT|10|0|NO|key", "2|price|3|DECIMAL|7|2|YES|NULL",
                                 "3|code|12|VARCHAR|3|NULL|YES|NULL",
                                 "4|tags|2003|array<string>|NULL|NULL|YES|NULL",
                                 "5|either|1111|uniontype<int,string>|NULL|NULL|YES|NULL",
                                 "6|day|91|DATE|10|NULL|YES|NULL"});
  request.__set_tableName("%");
  request.__set_columnName("I_");
  CHECK(list(&Api::GetColumns, {"TABLE_NAME"}, request) == Strings{"ids", "parent"});

  tcli::TGetPrimaryKeysReq key;
  key.__set_tableName("parent");
  CHECK(list(&Api::GetPrimaryKeys, {"TABLE_SCHEM", "COLUMN_NAME", "KEY_SEQ", "PK_NAME"}, key) ==
        Strings{"a_b|id|1|pk"});
  key.__set_schemaName("axb");
  CHECK(list(&Api::GetPrimaryKeys, {}, key).empty());

  tcli::TGetCrossReferenceReq reference;
  reference.__set_parentSchemaName("a_b");
  reference.__set_parentTableName("parent");
  CHECK(list(&Api::GetCrossReference, {"PKCOLUMN_NAME", "FKTABLE_NAME", "FKCOLUMN_NAME", "FK_NAME"},
             reference) == Strings{"id|child|owner|fk"});
}

TEST_CASE_METHOD(Browser, "an Avro table's columns are those of its schema") {
  const auto write_schema = [&](const std::string& field) {
    server.sandbox.write("warehouse/r.avsc",
                         R"({"type": "record", "name": "r", "fields": [{"type": "int", "name": ")" +
                             field + R"("}]})");
  };
  write_schema("first");
  caller.run("CREATE TABLE r STORED AS AVRO TBLPROPERTIES ('avro.schema.url' = '" +
             server.sandbox.location("warehouse/r.avsc") + "')");
  tcli::TGetColumnsReq request;
  request.__set_tableName("r");
  write_schema("second");
  CHECK(list(&Api::GetColumns, {"COLUMN_NAME"}, request) == Strings{"second"});
  server.sandbox.write("warehouse/r.avsc", "spoilt");
  CHECK(list(&Api::GetColumns, {"COLUMN_NAME"}, request) == Strings{"first"});
}

TEST_CASE_METHOD(Browser, "the columns of more tables than one call takes are all listed") {
  Strings expected;
  for (int i = 1000; i < 1210; ++i) {
    caller.run(absl::StrCat("CREATE TABLE t", i, " (", i % 50 == 0 ? "rare" : "a", " INT)"));
    if (i % 50 == 0) expected.push_back(absl::StrCat("t", i));
  }
  tcli::TGetColumnsReq request;
  request.__set_schemaName("default");
  CHECK(list(&Api::GetColumns, {}, request).size() == 210);
  request.__set_columnName("rare");
  CHECK(list(&Api::GetColumns, {"TABLE_NAME"}, request) == expected);
}

TEST_CASE_METHOD(Browser, "types, functions and facts about the server are listed") {
  CHECK(list(&Api::GetCatalogs, {"TABLE_CAT"}).empty());
  CHECK(list(&Api::GetTableTypes, {"TABLE_TYPE"}) == Strings{"MATERIALIZED_VIEW", "TABLE", "VIEW"});
  CHECK(list(&Api::GetTypeInfo, {"TYPE_NAME", "DATA_TYPE", "PRECISION", "NUM_PREC_RADIX"}).at(4) ==
        "INT|4|10|10");
  tcli::TGetFunctionsReq functions;
  functions.functionName = "%sexplode|ab_";
  CHECK(list(&Api::GetFunctions, {"FUNCTION_NAME", "FUNCTION_TYPE"}, functions) ==
        Strings{"abs|1", "posexplode|2"});

  tcli::TGetInfoReq info;
  info.infoType = tcli::TGetInfoType::CLI_DBMS_NAME;
  CHECK(caller.call(&Api::GetInfo, info).infoValue.stringValue == "Apache Hive");
  info.infoType = tcli::TGetInfoType::CLI_INTEGRITY;
  CHECK_THROWS_WITH(caller.call(&Api::GetInfo, info),
                    Catch::Matchers::ContainsSubstring("CLI_INTEGRITY"));
}

}  // namespace
}  // namespace skep::test
