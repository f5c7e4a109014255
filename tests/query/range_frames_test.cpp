#include <absl/strings/str_cat.h>

#include <catch2/catch_test_macros.hpp>

#include "runner.h"

namespace skep::test {

// Row `i` is worth 2 to the power of `i`, so a sum says which rows are in the frame.
TEST_CASE("a RANGE frame has the rows that Hive gives it") {
  struct Case {
    std::string keys;
    std::string window;
    std::string sums;
  };
  const std::string whole = "null, null, 1, 2, 4";
  const std::string times =
      "timestamp '1969-12-31 23:59:58.0001', timestamp '1969-12-31 23:59:59.0009', "
      "timestamp '1969-12-31 23:59:59.001', null";
  Runner runner;
  for (const Case& test : std::vector<Case>{
           {whole, "RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING", "3,3,12,28,16"},
           {whole, "RANGE BETWEEN 3 PRECEDING AND 1 PRECEDING", "0,0,0,0,12"},
           {whole, "RANGE BETWEEN 1 FOLLOWING AND 3 FOLLOWING", "0,0,16,16,0"},
           {whole, "RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING", "28,28,16,16,0"},
           {whole, "RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING", "0,0,3,3,15"},
           {whole, "DESC RANGE BETWEEN 3 PRECEDING AND 1 PRECEDING", "3,3,16,16,0"},
           {whole, "DESC RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING", "0,0,3,3,15"},
           {whole, "NULLS LAST RANGE 1 PRECEDING", "31,31,4,12,16"},
           {whole, "DESC NULLS FIRST RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING", "31,31,4,12,16"},
           {"0.5, 2.4, 2.5", "RANGE 1 PRECEDING", "1,3,6"},
           {"0.5, 2.4, 2.5", "RANGE BETWEEN 1 FOLLOWING AND 5 FOLLOWING", "4,0,0"},
           {"-1D, 0D, 0.25D, 1D, null", "RANGE BETWEEN 1 FOLLOWING AND 2 FOLLOWING", "12,0,0,0,0"},
           {"1e9, 1000000001D, 1000000001.5D", "DESC RANGE BETWEEN 1 FOLLOWING AND 2 FOLLOWING",
            "0,0,1"},
           {times, "RANGE 1 PRECEDING", "1,3,6,8"},
           {times, "RANGE BETWEEN 1 FOLLOWING AND 9 FOLLOWING", "4,0,0,0"},
       }) {
    const std::string sql = absl::StrCat(
        "SELECT collect_list(s) FROM (SELECT i, nvl(sum(shiftleft(1, i)) OVER (ORDER BY x ",
        test.window, "), 0) s FROM (SELECT posexplode(array(", test.keys,
        ")) AS (i, x)) a ORDER BY i) b");
    CAPTURE(sql);
    CHECK(runner.run(sql) == Strings{"[" + test.sums + "]"});
  }
}

}  // namespace skep::test
