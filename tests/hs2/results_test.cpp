#include <absl/strings/str_cat.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "caller.h"

namespace skep::test {
namespace {

using Api = tcli::TCLIServiceIf;
using Catch::Matchers::ContainsSubstring;
using tcli::TTypeId;

tcli::TOpenSessionReq with_rows() {
  tcli::TOpenSessionReq request;
  request.client_protocol = tcli::TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V5;
  return request;
}

tcli::TPrimitiveTypeEntry first_type(Caller& caller, const Caller::Handle& handle) {
  const tcli::TTableSchema schema = caller.ask(&Api::GetResultSetMetadata, handle).schema;
  return schema.columns.at(0).typeDesc.types.at(0).primitiveEntry;
}

TEST_CASE("each type and its NULL arrive as Hive's server sends them") {
  struct Case {
    std::string expression;
    TTypeId::type type;
    std::string value;
  };
  const std::vector<Case> cases = {
      {"true", TTypeId::BOOLEAN_TYPE, "1"},
      {"-7Y", TTypeId::TINYINT_TYPE, "-7"},
      {"300S", TTypeId::SMALLINT_TYPE, "300"},
      {"70000", TTypeId::INT_TYPE, "70000"},
      {"5000000000", TTypeId::BIGINT_TYPE, "5000000000"},
      {"CAST(-2.5 AS FLOAT)", TTypeId::FLOAT_TYPE, "-2.5"},
      {"0.1D", TTypeId::DOUBLE_TYPE, "0.1"},
      {"CAST(1.5 AS DECIMAL(20, 3))", TTypeId::DECIMAL_TYPE, "1.500"},
      {"'caf\u00e9'", TTypeId::STRING_TYPE, "caf\u00e9"},
      {"''", TTypeId::STRING_TYPE, ""},
      {"CAST('ab' AS CHAR(4))", TTypeId::CHAR_TYPE, "ab  "},
      {"CAST('ab' AS VARCHAR(4))", TTypeId::VARCHAR_TYPE, "ab"},
      {"unhex('6100')", TTypeId::BINARY_TYPE, std::string("a\0", 2)},
      {"DATE '2024-02-29'", TTypeId::DATE_TYPE, "2024-02-29"},
      {"TIMESTAMP '2024-02-29 01:02:03.000000004'", TTypeId::TIMESTAMP_TYPE,
       "2024-02-29 01:02:03.000000004"},
      {"INTERVAL '1-2' YEAR TO MONTH", TTypeId::INTERVAL_YEAR_MONTH_TYPE, "1-2"},
      {"INTERVAL '1 2:3:4' DAY TO SECOND", TTypeId::INTERVAL_DAY_TIME_TYPE, "1 02:03:04.000000000"},
      {"array('a', NULL)", TTypeId::ARRAY_TYPE, R"(["a",null])"},
      {"map(1, 'a')", TTypeId::MAP_TYPE, R"({1:"a"})"},
      {"named_struct('a', array(1))", TTypeId::STRUCT_TYPE, R"({"a":[1]})"},
      {"NULL", TTypeId::NULL_TYPE, "NULL"}};
  LocalHiveServer server;
  for (Caller caller : {server.connect(), server.connect(with_rows())}) {
    for (const Case& sample : cases) {
      CAPTURE(sample.expression);
      const Caller::Handle handle = caller.execute(
          absl::StrCat("SELECT if(i = 1, NULL, ", sample.expression, ") FROM ", numbers(3), " n"));
      CHECK(first_type(caller, handle).type == sample.type);
      CHECK(caller.rows(handle) == Strings{sample.value, "NULL", sample.value});
    }
  }
}

TEST_CASE("floats, bytes and qualifiers follow the version of the protocol") {
  LocalHiveServer server;
  Caller columns = server.connect();
  Caller rows = server.connect(with_rows());
  server.sandbox.write("warehouse/t/data", "a\xFF\n");
  columns.run("CREATE TABLE t (s STRING)");
  const std::string query = "SELECT CAST(0.1 AS FLOAT), unhex('FF'), s FROM t";
  CHECK(columns.run(query) == Strings{"0.1|\xFF|a\uFFFD"});
  CHECK(rows.run(query) == Strings{"0.100000001490116|\uFFFD|a\uFFFD"});

  const auto qualifiers = [&](const std::string& type) {
    return first_type(columns, columns.execute("SELECT CAST(1 AS " + type + ")"))
        .typeQualifiers.qualifiers;
  };
  CHECK(qualifiers("DECIMAL(7, 2)").at("precision").i32Value == 7);
  CHECK(qualifiers("DECIMAL(7, 2)").at("scale").i32Value == 2);
  CHECK(qualifiers("VARCHAR(9)").at("characterMaximumLength").i32Value == 9);

  const tcli::TFetchResultsResp end = columns.fetch(columns.execute(query + " LIMIT 0"), 10);
  REQUIRE(end.results.columns.size() == 3);
  CHECK(end.results.columns[1].__isset.binaryVal);
  CHECK_FALSE(end.hasMoreRows);
}

TEST_CASE("fetches of any sizes, from several results at once, give each row once and in order") {
  constexpr size_t kRows = 120'000;
  LocalHiveServer server;
  Caller caller = server.connect();
  const std::string query = absl::StrCat("SELECT i, if(i % 7 = 3, NULL, concat('row ', i)) FROM ",
                                         numbers(kRows), " n ORDER BY i");
  std::vector<std::pair<Caller::Handle, size_t>> results = {{caller.execute(query), 0},
                                                            {caller.execute(query), 0}};
  std::mt19937 random(7);
  while (!results.empty()) {
    const size_t chosen = random() % results.size();
    auto& [handle, next] = results[chosen];
    const size_t wanted = 1 + random() % (random() % 2 == 0 ? 20 : 15'000);
    const tcli::TRowSet set = caller.fetch(handle, static_cast<std::int64_t>(wanted)).results;
    REQUIRE(std::cmp_equal(set.startRowOffset, next));
    Strings expected(std::min({wanted, kRows - next, size_t{10'000}}));
    for (std::string& line : expected) {
      line = next % 7 == 3 ? absl::StrCat(next, "|NULL") : absl::StrCat(next, "|row ", next);
      ++next;
    }
    REQUIRE((lines_of(set) == expected));
    if (expected.empty()) results.erase(results.begin() + static_cast<std::ptrdiff_t>(chosen));
  }
}

TEST_CASE("a small result can be read again, and a large one comes in bounded replies") {
  LocalHiveServer server;
  Caller caller = server.connect();
  const Caller::Handle small =
      caller.execute("SELECT concat('row ', i) FROM " + numbers(5000) + " n ORDER BY 1");
  const Strings all = lines_of(caller.fetch(small, 6000, true).results);
  CHECK(all.size() == 5000);
  CHECK(lines_of(caller.fetch(small, 2, true).results) == Strings{all[0], all[1]});
  CHECK(lines_of(caller.fetch(small, 1).results) == Strings{all[2]});

  const Caller::Handle large =
      caller.execute("SELECT space(1000000 + i) FROM " + numbers(40) + " n");
  const tcli::TFetchResultsResp first = caller.fetch(large, 1000);
  CHECK(lines_of(first.results).size() == 17);
  CHECK(first.hasMoreRows);
  CHECK_THROWS_WITH(caller.fetch(large, 1, true), ContainsSubstring("FETCH_FIRST"));
  CHECK(caller.rows(large).size() == 23);
}

TEST_CASE("an error in the middle of a result is not taken for its end") {
  LocalHiveServer server;
  Caller caller = server.connect();
  CHECK_THROWS_WITH(
      caller.run("SELECT i, assert_true(i < 900000) FROM " + numbers(1'000'000) + " n"),
      ContainsSubstring("ASSERT_TRUE", Catch::CaseSensitive::No));
}

TEST_CASE("results that nobody reads, and a long statement, hold up no other") {
  LocalHiveServer server(Pairs{{"skep.sql.threads", "2"}});
  Caller idle = server.connect();
  for (int i = 0; i < 6; ++i)
    idle.execute("SELECT a.i FROM " + numbers(100'000) + " a, " + numbers(100'000) + " b");
  std::vector<Caller> busy;
  for (int i = 0; i < 3; ++i) busy.emplace_back(server.connect()).submit(endless_query());
  Caller caller = server.connect();
  caller.run("CREATE TABLE t AS SELECT i FROM " + numbers(50'000) + " n");
  CHECK(caller.run("SELECT count(DISTINCT i) FROM t") == Strings{"50000"});
  CHECK(caller.run("SELECT i FROM t").size() == 50'000);
}

}  // namespace
}  // namespace skep::test
