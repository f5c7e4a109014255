#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <catch2/catch_test_macros.hpp>
#include <fstream>

#include "query/session/session.h"
#include "query/value/print.h"
#include "runner.h"

namespace skep::test {
namespace {

/// The type and the value, or the error.
std::string answer(Runner& r, std::string_view expression, std::string_view from = "") {
  try {
    const query::Result result = r.session().execute(absl::StrCat("SELECT ", expression, from));
    const query::Type type = result.rows->fields().at(0).type;
    return type.name() + " " + query::printed(result.rows->values().at(0).at(0), type);
  } catch (const Error& error) {
    return error.what();
  }
}

using Cases = std::vector<std::pair<std::string_view, std::string_view>>;

}  // namespace

TEST_CASE("expressions have the types and values that Hive gives") {
  Runner r;
  std::ifstream file(SKEP_SOURCE_DIR "/tests/query/data/expressions.tsv");
  std::string line;
  REQUIRE(std::getline(file, line));
  while (std::getline(file, line)) {
    const Strings row = absl::StrSplit(line, '\t');
    INFO(row.at(0));
    CHECK(answer(r, row.at(0)) == row.at(1) + " " + row.at(2));
  }
}

TEST_CASE("operators on columns follow Hive") {
  Runner r;
  r.run(R"(CREATE TABLE t (y tinyint, i int, b bigint, n int, f float, d decimal(15,2),
                           w decimal(38,0), p decimal(38,30), s string, c char(4), day date);
           INSERT INTO t VALUES (-128, 2147483647, -9223372036854775807, NULL, 0.1, -12.50,
                                 '99999999999999999999999999999999999999', 0.5, 'abc', 'ab',
                                 '2024-03-15'))");
  const Cases cases = {
      {"-y", "tinyint -128"},
      {"i + 1", "int -2147483648"},
      {"i + n", "int NULL"},
      {"(b - 1) % -1", "bigint 0"},
      {"(b - 1) div -1", "bigint -9223372036854775808"},
      {"1 - d", "decimal(16,2) 13.50"},
      {"d * d", "decimal(31,4) 156.2500"},
      {"d * (1 - d) * (1 + d)", "decimal(38,6) 1940.625000"},
      {"d / i", "decimal(26,13) -0.0000000058208"},
      {"w * p", "decimal(38,6) NULL"},
      {"p * p", "decimal(38,21) 0.250000000000000000000"},
      {"w / w", "decimal(38,6) 1.000000"},
      {"w % p", "decimal(38,30) 0.000000000000000000000000000000"},
      {"w > p AND -w < p AND w <> p", "boolean true"},
      {"d = -12.5 AND d < -12.499 AND d > -12.501", "boolean true"},
      {"y < 1000 AND y <> 128 AND y IN (128, -128)", "boolean true"},
      {"f = 0.1D", "boolean true"},
      {"b = '-9223372036854775807'", "boolean true"},
      {"i = 'abc'", "boolean false"},
      {"c = 'ab  '", "boolean true"},
      {"day = timestamp '2024-03-15 00:00:00'", "boolean true"},
      {"day < timestamp '2024-03-15 00:00:01'", "boolean true"},
      {"i BETWEEN n AND 0", "boolean NULL"},
      {"s <=> n", "boolean false"},
      {"s <=> i", "boolean NULL"},
      {"array(n) < array(i)", "boolean true"},
      {"(y, s) IN ((1, 'x'), (-128, 'abc'))", "boolean true"},
      {"greatest(i, s, day)", "string abc"},
      {"least(s, y)", "double -128.0"},
      {"least(y, s)", "double NULL"},
      {"cast(d AS string)", "string -12.5"},
      {"round(d)", "decimal(14,0) -13"},
      {"bround(d)", "decimal(14,0) -12"},
      {"floor(d)", "decimal(14,0) -13"},
      {"round(i, -1)", "int -2147483646"},
      {"trunc(1234.567D, -2)", "double 1200.0"},
      {"trunc(1234.567D, n)", "double 1234.0"},
      {"width_bucket(d, 0, -100, 10)", "int 2"},
      {"width_bucket(d, double('NaN'), 0, 3)", "int 4"},
      {"width_bucket(d, -20, double('NaN'), 3)", "int 0"},
      {"if(true, named_struct('É', 1), named_struct('é', 2L)).`é`", "bigint 1"},
      {"conv(y, 10, -16)", "string -80"},
      {"hex(unhex('-2+7aB'))", "string FE07AB"},
      {"rand(3)", "double 0.731057369148862"},
      {"if(i > 0, 1, assert_true(false))", "int 1"},
  };
  for (const auto& [expression, expected] : cases) {
    INFO(expression);
    CHECK(answer(r, expression, " FROM t") == expected);
  }
}

TEST_CASE("IN and BETWEEN convert text as Hive does, with its optimizer and without") {
  Runner r;
  r.run(R"(CREATE TABLE t (i int, b bigint, x double, d decimal(5,3), day date, at timestamp)
           PARTITIONED BY (m string);
           INSERT INTO t PARTITION (m = '02')
           VALUES (2, 9007199254740992, 2, 11.22, '2024-03-15', '2024-03-15 00:00:00'))");
  struct Case {
    std::string_view condition;
    bool with_optimizer;
    bool without;
  };
  const std::vector<Case> cases = {
      {"m IN (1, 2)", true, false},
      {"m IN (1, '2')", true, false},
      {"m IN ('1', 2)", false, false},
      {"m NOT IN (2)", false, true},
      {"m IN (i)", true, false},
      {"'02' IN (i, 7)", true, false},
      {"'02' IN (2)", false, false},
      {"i IN ('02')", true, false},
      {"i IN (1, '02')", true, false},
      {"i IN (1, 2.5, '7')", false, false},
      {"i IN ('2', '3')", true, true},
      {"b IN ('9007199254740993')", false, false},
      {"b IN ('9007199254740993', '01', '')", false, false},
      {"b IN ('09007199254740992', 'none')", true, false},
      {"i IN (1, '2.5')", false, false},
      {"i IN (' 2e0')", true, false},
      {"i NOT IN ('none')", false, true},
      {"i NOT IN ('NaN')", true, true},
      {"i IN (1, m)", true, false},
      {"d IN (5, '11.2204')", false, false},
      {"x IN ('2')", true, false},
      {"d IN ('11.220')", true, false},
      {"d IN ('0.9', cast('11.22' AS float))", false, true},
      {"day IN ('2024-3-15')", true, false},
      {"at IN ('2024-03-15')", true, false},
      {"m BETWEEN '1' AND 9", true, false},
      {"m BETWEEN '1' AND '9'", false, false},
  };
  for (const bool is_optimized : {true, false}) {
    r.run(absl::StrCat("SET hive.cbo.enable=", is_optimized ? "true" : "false"));
    for (const Case& each : cases) {
      CAPTURE(is_optimized, each.condition);
      const bool expected = is_optimized ? each.with_optimizer : each.without;
      CHECK(r.run(absl::StrCat("SELECT count(*) FROM t WHERE ", each.condition)) ==
            Strings{expected ? "1" : "0"});
    }
  }
}

TEST_CASE("a wrong expression is refused with its cause") {
  Runner r;
  const Cases cases = {
      {"1 div 0", "DIV by zero"},
      {"true + 1", "argument 1 of + must be a number, not boolean"},
      {"sqrt(1, 2)", "sqrt takes 1 argument, not 2"},
      {"1L = '1'", "hive.strict.checks.type.safety"},
      {"date '2024-01-01' = true", "cannot compare date with boolean"},
      {"cast(array(1) AS int)", "cannot cast array<int> to int"},
      {"coalesce(true, 1)", "no type in common"},
      {"assert_true(1 > 2)", "assertion failed"},
  };
  for (const auto& [expression, cause] : cases) {
    const std::string message = answer(r, expression);
    INFO(expression << ": " << message);
    CHECK(message.find(cause) != std::string::npos);
  }
}

TEST_CASE("decimal division, multiplication and remainder agree with each other") {
  Runner r;
  r.run(R"(CREATE TABLE t AS
           SELECT cast(cast((rand(1) - 0.5) * 1e18 AS bigint) * 1000000007BD AS decimal(30,0)) a,
                  cast(rand(2) * pow(10, rand(3) * 15) + 1 AS decimal(16,0)) b
           FROM (SELECT explode(split(space(2999), ' ')) AS x) numbers)");
  CHECK(r.run(R"(SELECT count(*) FROM t
                 WHERE cast((a - a % b) / b AS decimal(30,0)) * b + a % b = a
                   AND abs(a % b) < b AND pmod(a, b) >= 0 AND (a - pmod(a, b)) % b = 0
                   AND a / b = -(-a / b))") == Strings{"3000"});
}

}  // namespace skep::test
