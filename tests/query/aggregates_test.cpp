#include <absl/strings/str_cat.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "query/runner.h"

namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;

struct Case {
  std::string values;  ///< Of the column `x`, whose rows `i` numbers from 0.
  std::string select;
  std::string result;
};

std::string query_of(const Case& test) {
  return absl::StrCat("select ", test.select, " from (select posexplode(array(", test.values,
                      ")) as (i, x)) t");
}

void check_groups(const std::vector<Case>& cases) {
  Runner runner;
  for (const Case& test : cases) {
    CAPTURE(query_of(test));
    CHECK(runner.run(query_of(test)) == Strings{test.result});
  }
}

TEST_CASE("Counts, sums and means have Hive's types and limits") {
  check_groups({
      {"1, 1, null", "count(*), count(x), count(distinct x), count(x, i), count(distinct x, i)",
       "3\t2\t1\t2\t2"},
      {"", "count(*), sum(x), avg(x), min(x), collect_list(x), collect_set(x)",
       "0\tNULL\tNULL\tNULL\t[]\t[]"},
      {"127Y, 127Y", "sum(x), avg(x), sum(distinct x)", "254\t127.0\t127"},
      {"9223372036854775807L, 1L", "sum(x)", "-9223372036854775808"},
      {"'1', '1.0', '1', 'x'", "sum(x), avg(x), sum(distinct x), avg(distinct x)",
       "3.0\t0.75\t2.0\t0.6666666666666666"},
      {"'x', null", "sum(x), avg(x), variance(x)", "0.0\t0.0\tNULL"},
      {"-1.0BD, -1.5BD, -2.5BD", "sum(x), avg(x)", "-5.0\t-1.66667"},
      {std::string(38, '9') + "BD, 1BD", "sum(x)", "NULL"},
      {"timestamp '1970-01-01 00:00:01.5'", "sum(x), avg(x)", "1.5\t1.5"},
  });
}

TEST_CASE("Values of any type are compared and collected") {
  check_groups({
      {"'b', null, 'a', 'b'", "min(x), max(x), collect_list(x), collect_set(x)",
       "a\tb\t[\"b\",\"a\",\"b\"]\t[\"b\",\"a\"]"},
      {"array(1, null), array(1, 2), null, array(1, 3)", "min(x), max(x)", "[1,2]\t[1,3]"},
      {"1, null, 2", "max(struct(x, i)).col2, min(struct(x, i)).col2", "2\t0"},
      {"map(1, 2), map(1, 3), map(1, 2)", "collect_set(x)", "[{1:2},{1:3}]"},
  });
}

TEST_CASE("Statistics are null where they are undefined") {
  check_groups({
      {"2, 4, null, 6, 8", "variance(x), var_samp(x), stddev(x)",
       "5.0\t6.666666666666667\t2.23606797749979"},
      {"3",
       "var_pop(x), var_samp(x), stddev_samp(x), covar_pop(x, i), covar_samp(x, i), corr(x, i)",
       "0.0\tNULL\tNULL\t0.0\tNULL\tNULL"},
      {"", "std(x), regr_sxx(x, i), regr_sxy(x, i), regr_count(x, i)", "NULL\tNULL\tNULL\t0"},
      {"1, 3, 5, null",
       "regr_slope(x, i), regr_intercept(x, i), regr_r2(x, i), regr_sxx(x, i), regr_syy(x, i), "
       "regr_sxy(x, i), regr_avgx(x, i), regr_avgy(x, i), regr_count(x, i)",
       "2.0\t1.0\t1.0\t2.0\t8.0\t4.0\t1.0\t3.0\t3"},
      {"7, 7", "regr_slope(i, x), regr_r2(x, i), corr(x, i)", "NULL\t1.0\tNULL"},
  });
}

TEST_CASE("A mean of decimals has the places that Hive's optimizer leaves it") {
  const std::string cents = "cast(x as decimal(7,2))";
  const std::string avg = "avg(" + cents + ")";
  const std::string sum = "sum(" + cents + ")";
  check_groups({
      {"1, 2, 2", avg, "1.6666666666666666666667"},
      {"1, 2, 2", avg + ", " + sum, "1.6666666666666666666667\t5.00"},
      {"-1, -2, -2", sum + ", " + avg, "-5.00\t-1.66666666666666666666666667"},
      {"99999, 99999", sum + ", " + avg + " = 99999", "199998.00\ttrue"},
      {"1, 2, 2", "avg(cast(x as decimal(38,0)))", "1.666667"},
      {"1", avg + " over ()", "1.000000"},
  });
  Runner runner({"hive.cbo.enable=false"});
  CHECK(runner.run(query_of({"1, 2, 2", avg, ""})) == Strings{"1.666667"});
}

TEST_CASE("Without the optimizer a variance does not come of sums of squares") {
  Runner runner({"hive.cbo.enable=FALSE"});
  const std::string far = "1000000001D, 1000000003D, null, 1000000002D";
  CHECK(runner.run(query_of({far, "var_samp(x), var_samp(x + 0 / 0)", ""})) ==
        Strings{"1.0\tNULL"});
  CHECK(runner.run(query_of({far, "var_samp(x), count(distinct x), var_samp(distinct x)", ""})) ==
        Strings{"1.0\t3\t1.0"});
  CHECK(runner.run(query_of({"1D, double('NaN')", "variance(x)", ""})) == Strings{"NaN"});
}

TEST_CASE("Percentiles are interpolated as in Hive") {
  check_groups({
      {"4, 1, null, 1, 10", "percentile(x, 0.5), percentile(x, array(0, 0.25, 1))",
       "2.5\t[1.0,1.0,10.0]"},
      {"cast(null as int)", "percentile(x, array(0.5)), percentile_approx(x, 0.5)", "NULL\tNULL"},
      {"4, 1, 2, 3", "percentile_approx(x, array(0.1, 0.5, 0.625))", "[1.0,2.0,2.5]"},
      {"1, 2, 10", "histogram_numeric(x, 2)", R"([{"x":1.5,"y":2.0},{"x":10.0,"y":1.0}])"},
  });
}

TEST_CASE("Window functions give a value for each row") {
  Runner runner;
  for (const auto& [function, column] : std::vector<std::pair<std::string, Strings>>{
           {"row_number() over (order by i desc)", {"4", "3", "2", "1"}},
           {"rank() over (order by x)", {"1", "2", "2", "4"}},
           {"dense_rank() over (order by x)", {"1", "2", "2", "3"}},
           {"percent_rank() over (partition by x order by i)", {"0.0", "0.0", "1.0", "0.0"}},
           {"cume_dist() over (order by x)", {"0.25", "0.75", "0.75", "1.0"}},
           {"ntile(3) over (order by i)", {"1", "1", "2", "3"}},
           {"lag(x, 2, '9') over (order by i)", {"9", "9", "NULL", "5"}},
           {"lead(x) over (order by i)", {"5", "5", "8", "NULL"}},
           {"first_value(x, true) over (order by i)", {"NULL", "5", "5", "5"}},
           {"last_value(x) over (order by i)", {"NULL", "5", "5", "8"}},
           {"sum(x) over (order by i)", {"NULL", "5", "10", "18"}},
           {"avg(distinct x) over ()", {"6.5", "6.5", "6.5", "6.5"}},
           {"var_pop(x) over (order by i)", {"NULL", "0.0", "0.0", "2.0"}},
           {"collect_set(x) over (order by i)", {"[]", "[5]", "[5]", "[5,8]"}},
           {"percentile(x, 0.5) over (order by i)", {"NULL", "5.0", "5.0", "5.0"}},
       }) {
    CAPTURE(function);
    const std::string rows = query_of({"null, 5, 5, 8", "i, " + function + " w", ""});
    CHECK(runner.run("select w from (" + rows + ") u order by i") == column);
  }
}

TEST_CASE("An aggregate names what it cannot take") {
  Runner runner;
  for (const Case& test : std::vector<Case>{
           {"true", "sum(x)", "not boolean"},
           {"map(1, 2)", "max(x)", "without maps"},
           {"1.5D", "percentile(x, 0.5)", "must be bigint"},
           {"1", "percentile(x, 2)", "from 0 to 1"},
           {"1", "percentile_approx(x, 0.5, 1)", "at least 2"},
           {"1", "lag(x, i) over (order by i)", "constant"},
       }) {
    CHECK_THAT(runner.error(query_of(test)), ContainsSubstring(test.result));
  }
}

}  // namespace
}  // namespace skep::test
