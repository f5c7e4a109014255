#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "query/runner.h"

namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;

void check_rows(const std::vector<std::pair<std::string, Strings>>& cases) {
  Runner runner;
  for (const auto& [expression, rows] : cases) {
    CAPTURE(expression);
    CHECK(runner.run("select " + expression) == rows);
  }
}

TEST_CASE("Arrays, maps and structs are made and taken apart") {
  check_rows({
      {"array(), map(), array(null), struct(null)", {"[]\t{}\t[null]\t{\"col1\":null}"}},
      {"map('a', 1, 'b', 2.5D, 'a', 3)", {R"({"a":3.0,"b":2.5})"}},
      {"named_struct('Id', 1, 'tags', array('x')).id", {"1"}},
      {"a[-2], a[2], a[2147483647], a[cast(null as int)], a[1] from (select array(1, 2) a) t",
       {"NULL\tNULL\tNULL\tNULL\t2"}},
      {"map(1L, array(7))[1][0], map(1, 2)[null]", {"7\tNULL"}},
      {"size(null), size(split(null, ',')), size(map(1, 2, 3, 4))", {"-1\t-1\t2"}},
      {"map_keys(m), map_values(m) from (select if(false, map(1, 2), null) m) t", {"[]\t[]"}},
      {"array_contains(array(struct(1), null), struct(1)), array_contains(array(1), null)",
       {"true\tfalse"}},
      {"sort_array(array(array(2), array(1, 3), null, array(1)))", {"[null,[1],[1,3],[2]]"}},
      {"sort_array(array(map(1, 1, 2, 2), map(9, 9), map(3, 3)))", {"[{3:3},{9:9},{1:1,2:2}]"}},
      {"sort_array_by(a, 'col2', 'DESC').col1, sort_array_by(a, 'COL2', 'col1').col1 from "
       "(select array(struct(3, 'a'), struct(2, 'b'), struct(1, 'a')) a) t",
       {"[2,3,1]\t[1,3,2]"}},
  });
}

TEST_CASE("Generators make rows") {
  check_rows({
      {"explode(array(1, null))", {"1", "NULL"}},
      {"explode(split(null, ','))", {}},
      {"explode(map('b', 1, 'a', 2))", {"b\t1", "a\t2"}},
      {"val, pos from (select posexplode(array('x', 'y'))) t", {"x\t0", "y\t1"}},
      {"inline(array(struct(1, 'a'), struct(2, 'b')))", {"1\ta", "2\tb"}},
      {"stack(2, null, 'a', 2)", {"NULL\ta", "2\tNULL"}},
      {"stack(3, 1, 2)", {"1", "2", "NULL"}},
      {"replicate_rows(2L, 'x')", {"2\tx", "2\tx"}},
      {"replicate_rows(-1L, 'x')", {}},
  });
}

TEST_CASE("A collection function names what it cannot take") {
  Runner runner;
  for (const auto& [expression, cause] : std::vector<std::pair<std::string, std::string>>{
           {"array(1, array(1))", "argument 2 of array must be int"},
           {"map(1)", "even number"},
           {"map(array(1), 1)", "primitive"},
           {"size('abc')", "an array or a map"},
           {"array_contains(array(1), '1')", "must be int"},
           {"sort_array_by(array(struct(1)), 'x')", "has no field x"},
           {"inline(array(1))", "an array of structs"},
           {"stack(0, 1)", "positive"},
           {"stack(2, 1, 'a')", "argument 3 of stack must be int"},
       }) {
    CHECK_THAT(runner.error("select " + expression), ContainsSubstring(cause));
  }
}

}  // namespace
}  // namespace skep::test
