#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/masking.h"
#include "query/engine/rows.h"
#include "query/handlers/definition.h"
#include "query/handlers/mongo/decoder.h"
#include "query/handlers/mongo/encoder.h"
#include "query/handlers/mongo/filter.h"
#include "query/value/print.h"
#include "runner.h"

// Nothing here reaches a server; tests/engines/run_mongo.py does.
namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using query::mongo::Document;
using query::mongo::map_columns;

constexpr const char* kUri = "mongodb://name:hunter2@127.0.0.1:1/db.c";

std::string create_mongo(const std::string& columns, const std::string& mapping = "{}",
                         const std::string& uri = kUri) {
  return absl::StrCat("CREATE EXTERNAL TABLE m ", columns,
                      " STORED BY 'com.mongodb.hadoop.hive.MongoStorageHandler' WITH PROPERTIES "
                      "('mongo.columns.mapping' = '",
                      mapping, "') TBLPROPERTIES ('mongo.uri' = '", uri, "')");
}

/// What EXPLAIN says is pushed down, for each table in turn.
std::string pushed_down(Runner& r, const std::string& query) {
  constexpr std::string_view kMark = "pushed down: ";
  Strings found;
  for (const std::string& line : r.run("EXPLAIN " + query)) {
    if (const size_t at = line.find(kMark); at != std::string::npos)
      found.push_back(line.substr(at + kMark.size()));
  }
  return absl::StrJoin(found, "; ");
}

}  // namespace

TEST_CASE("a MongoDB table with a bad mapping or address is refused at CREATE") {
  const auto [statement, cause] = GENERATE(table<std::string, std::string>({
      {create_mongo("(a INT)", R"({"a":})"), "not valid JSON"},
      {create_mongo("(a INT)", R"(["a"])"), "not a JSON object"},
      {create_mongo("(a INT)", R"({"a":"x"} {})"), "more text"},
      {create_mongo("(a INT)", R"({"a":1})"), "to a string"},
      {create_mongo("(a INT)", R"({"b":"x"})"), "names 'b'"},
      {create_mongo("(a INT)", R"({"a":"x..y"})"), "not the name of a field"},
      {create_mongo("(a INT)", R"({"a":"x", "A":"y"})"), "two fields"},
      {create_mongo("(a INT)", R"({"a":"$x"})"), "starts with $"},
      {create_mongo("(a STRUCT<b:INT>)", R"({"a.b":"x"})"), "same depth"},
      {create_mongo("(a STRUCT<b:INT>)", R"({"a.c":"x.y"})"), "names 'a.c'"},
      {create_mongo("(a STRUCT<b:INT,c:INT>)", R"({"a.b":"x.b","a.c":"y.c"})"), "two fields"},
      {create_mongo("(a UNIONTYPE<INT>)"), "not supported"},
      {create_mongo("(a INT) PARTITIONED BY (p INT)"), "partitions"},
      {create_mongo("(a INT)", "{}", ""), "needs mongo.uri"},
      {create_mongo("(a INT)", "{}", "mongodb://name:hunter2@127.0.0.1:1/db"), "of the form"},
      {create_mongo("(a INT)", "{}", "mongodb://name:a@hunter2@127.0.0.1:1/d.c"), "of the form"},
      {create_mongo("(a INT)", "{}", "mongodb://name:1/hunter2.a@127.0.0.1:1/d.c"), "of the form"},
      {create_mongo("(a INT)", "{}", "mongodb://name:a hunter2@127.0.0.1:1/d.c"), "of the form"},
      {create_mongo("(a INT)") + " '" + kUri + "'", "but found a string"},
  }));
  CAPTURE(statement);
  Runner r;
  CHECK_THAT(r.error(statement), ContainsSubstring(cause) && !ContainsSubstring("hunter2"));
  CHECK_THAT(masked_text(statement), !ContainsSubstring("hunter2"));
  CHECK(r.run("SHOW TABLES").empty());
}

TEST_CASE("what a MongoDB table cannot do is refused by name") {
  Runner r;
  r.run(create_mongo("(a INT, b INT)", R"({"a":"x"})"));
  for (const auto& [statement, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"ALTER TABLE m REPLACE COLUMNS (b INT)", "names 'a'"},
           {"ALTER TABLE m SET SERDEPROPERTIES ('mongo.columns.mapping' = '{')", "JSON"},
           {"ALTER TABLE m UNSET TBLPROPERTIES ('mongo.uri')", "needs mongo.uri"},
           {"ALTER TABLE m SET TBLPROPERTIES ('mongo.input.limit' = '1')", "mongo.input.limit"},
           {"ALTER TABLE m ADD PARTITION (p = 1)", "storage handler"},
           {"LOAD DATA INPATH 'x' INTO TABLE m", "storage handler"},
           {"ANALYZE TABLE m COMPUTE STATISTICS", "storage handler"},
           {"TRUNCATE TABLE m", "non-managed"},
           {"INSERT INTO m PARTITION (p = 1) VALUES (1, 2)", "artition"},
           {"SELECT INPUT__FILE__NAME FROM m", "storage handler"},
       }) {
    CAPTURE(statement);
    CHECK_THAT(r.error(statement), ContainsSubstring(cause));
  }
  CHECK(r.error("ALTER TABLE m ADD COLUMNS (c INT); DROP TABLE m") == "no error");
}

TEST_CASE("a MongoDB table's address can be in a file, but not over HiveServer2") {
  Runner r;
  r.sandbox.write("mongo.properties", "# Ours\nmongo.uri = mongodb\\://127.0.0.1:1/db.c\n");
  const std::string create = absl::StrCat(
      "CREATE EXTERNAL TABLE m (a INT) STORED BY 'com.mongodb.hadoop.hive.MongoStorageHandler' "
      "TBLPROPERTIES ('mongo.properties.path' = '",
      r.sandbox.location("mongo.properties"), "')");
  CHECK(r.error(create) == "no error");
  CHECK_THAT(Runner({}, Seat::kRemote).error(create),
             ContainsSubstring("not allowed over HiveServer2"));
}

TEST_CASE("a handler's table is external by its type or its parameter, and its own come first") {
  hms::Table table;
  table.tableType = table_type::kManaged;
  CHECK_FALSE(query::has_external_rows(table));
  table.parameters = {{"EXTERNAL", "TRUE"}};
  CHECK(query::has_external_rows(table));
  table.tableType = table_type::kExternal;
  table.parameters = {{"a", "table"}};
  CHECK(query::has_external_rows(table));
  table.sd.serdeInfo.parameters = {{"a", "serde"}, {"b", "serde"}};
  CHECK(query::handler_properties(table) == Parameters{{"a", "table"}, {"b", "serde"}});
}

TEST_CASE("over HiveServer2 a MongoDB table cannot use the server's files, sockets or identity") {
  const std::string uri = GENERATE("mongodb://%2Fnowhere%2Fmongo.sock/db.c",
                                   "mongodb://127.0.0.1:1/db.c?TLSCAFile=ca.pem",
                                   "mongodb://127.0.0.1:1/db.c?sslCertificateAuthorityFile=ca.pem",
                                   "mongodb://127.0.0.1:1/db.c?tlsCertificateKeyFile=key.pem",
                                   "mongodb://name@127.0.0.1:1/db.c?authMechanism=GSSAPI");
  CAPTURE(uri);
  CHECK(Runner().error(create_mongo("(a INT)", "{}", uri)) == "no error");
  CHECK_THAT(Runner({}, Seat::kRemote).error(create_mongo("(a INT)", "{}", uri)),
             ContainsSubstring("may not have"));
}

TEST_CASE("a handler is given the conditions that surely mean the same to it") {
  Runner r;
  r.run(create_mongo("(n INT, b BIGINT, s STRING, d DATE, x DECIMAL(5,2), v VARCHAR(3))") +
        "; CREATE TABLE f (k INT); CREATE VIEW w AS SELECT n AS k, s FROM m");
  for (const auto& [query, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {"SELECT s FROM m WHERE n = 1 + 1 AND 'a' < s", "n = 2 AND s > 'a'"},
           {"SELECT s FROM m WHERE n BETWEEN 1 AND 5L", "n >= 1 AND n <= 5"},
           {"SELECT s FROM m WHERE b IN (1, 2) OR b = 3", "b IN (1, 2, 3)"},
           {"SELECT s FROM m WHERE d >= '2024-01-02' AND x = 1", "d >= '2024-01-02' AND x = 1.00"},
           {"SELECT s FROM m WHERE n = '7'", "n = 7"},
           {"SELECT s FROM m WHERE s = 7", ""},
           {"SELECT s FROM m WHERE s IN (7, 'a') AND s BETWEEN '1' AND 9", ""},
           {"SELECT s FROM m WHERE n IN ('07', '8')", "n IN (7, 8)"},
           {"SELECT s FROM m WHERE s IN ('a', 7) AND v = 'abc'", "s IN ('a', '7')"},
           {"SELECT s FROM m WHERE n < 1.5 AND n < 3000000000 AND x > 1.005", ""},
           {"SELECT s FROM m WHERE b IN (1, 2D) AND b BETWEEN '1' AND '2'", ""},
           {"SELECT s FROM m WHERE n = 1 OR b = 2", ""},
           {"SELECT s FROM m WHERE n = 1 OR n IS NULL", ""},
           {"SELECT s FROM m WHERE n NOT IN (1) AND n NOT BETWEEN 2 AND 3 AND NOT n = 4", ""},
           {"SELECT s FROM m WHERE n = b AND n = n AND n + 1 = 2 AND n = NULL AND n < rand()", ""},
           {"SELECT s FROM w WHERE k = 1", "n = 1"},
           {"SELECT * FROM (SELECT n FROM m UNION ALL SELECT k FROM w) u WHERE n = 1",
            "n = 1; n = 1"},
           {"SELECT s FROM f JOIN m ON k = n AND n > 1", "n > 1"},
           {"SELECT s FROM f LEFT JOIN m ON k = n AND n > 1 WHERE b = 2", "n > 1 AND b = 2"},
           {"SELECT s FROM m LEFT JOIN f ON k = n AND n > 1", ""},
           {"SELECT s FROM m FULL JOIN f ON k = n AND n > 1", ""},
           {"SELECT * FROM (SELECT n FROM m LIMIT 5) l WHERE n = 1", ""},
           {"SELECT * FROM (SELECT n, rank() OVER (ORDER BY b) r FROM m) l WHERE n = 1", ""},
           {"SELECT s FROM m TABLESAMPLE (5 ROWS) WHERE n = 1", ""},
       }) {
    CAPTURE(query);
    CHECK(pushed_down(r, query) == expected);
  }
}

TEST_CASE("a document becomes a row, and the row a document") {
  const auto [type, given, row,
              written] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"smallint", "65537.9", "1", "1"},
      {"int", R"("1")", "NULL", "null"},
      {"decimal(4,1)", R"({"$numberDecimal":"1.25"})", "1.3", R"({"$numberDecimal":"1.3"})"},
      {"int", R"({"$numberDecimal":"1E-400"})", "0", "0"},
      {"string", R"({"$oid":"0123456789abcdef01234567"})", "0123456789abcdef01234567",
       R"("0123456789abcdef01234567")"},
      {"date", R"({"$date":"2024-02-29T23:00:00Z"})", "2024-02-29",
       R"({"$date":"2024-02-29T00:00:00Z"})"},
      {"timestamp", R"({"$date":{"$numberLong":"9000000000000000000"}})", "NULL", "null"},
      {"map<int,boolean>", R"({"1":true,"01":false,"x":true})", "{1:true}", R"({"1":true})"},
      {"array<struct<a:int>>", R"([{"a":1,"b":2},3])", R"([{"a":1},null])", R"([{"a":1},null])"},
  }));
  CAPTURE(type, given);
  const auto holding = [](const std::string& value) {
    return Document::parse(R"({"Outer":{"v":)" + value + "}}", "the test");
  };
  const std::vector<query::Field> fields = {{"c", query::stored_type(type)}};
  const query::mongo::Mapping mapping = map_columns(fields, "{\n  'C' : 'Outer.v'\n}");
  query::mongo::DocumentRun documents;
  documents.add(*holding(given).get());
  query::Batch batch(fields);
  query::mongo::decode_row(documents.at(0), mapping, {}, batch.columns, 0);
  CHECK(query::printed(batch.columns[0].value(0), fields[0].type) == row);
  CHECK(Document(query::mongo::Encoder(mapping, {}).encode(batch.columns, 0)).json() ==
        holding(written).json());
}

TEST_CASE("a projection has no field that lies in another, and stops at an array's index") {
  const query::Type type = query::Kind::kInt;
  const auto mapping = map_columns({{"a", type}, {"b", type}, {"c", type}, {"d", type}},
                                   R"({"b":"a.x", "c":"list.0.x", "d":"a-b"})");
  CHECK(query::mongo::projection_for(mapping).json() ==
        R"({ "a-b" : true, "a" : true, "list" : true, "_id" : false })");
  CHECK(query::mongo::projection_for({}).json() == R"({ "_id" : true })");
}

}  // namespace skep::test
