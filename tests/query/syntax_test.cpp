#include <absl/strings/str_join.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "query/session/script.h"
#include "query/syntax/statement.h"
#include "query/value/print.h"

namespace skep::query {
namespace {

using Catch::Matchers::ContainsSubstring;
using Pairs = std::vector<std::pair<std::string, std::string>>;

ast::Expr expression(const std::string& text) {
  Parser parser(text);
  ast::Expr parsed = parse_expression(parser);
  parser.expect_end();
  return parsed;
}

std::string shape(const ast::Expr& expr) {
  using enum ast::Expr::Form;
  if (expr.form == kLiteral) return printed(expr.value, expr.type);
  if (expr.form == kName) return expr.name;
  if (expr.form == kStar) return expr.name + "*";
  if (expr.form == kField) return shape(expr.arguments.front()) + "." + expr.name;
  std::string text = expr.form == kCast ? expr.type.name() : expr.name;
  if (expr.query) text = "query";
  for (const ast::Expr& argument : expr.arguments) text += " " + shape(argument);
  return "(" + text + ")";
}

ast::Dml statement(const std::string& text) {
  Parser parser(text);
  ast::Dml parsed = parse_dml(parser);
  parser.expect_end();
  return parsed;
}

std::string repeated(const std::string& text, size_t count) {
  return absl::StrJoin(std::vector(count, text), "");
}

}  // namespace

TEST_CASE("a literal has Hive's type and value") {
  for (const auto& [text, expected] : Pairs{
           {"2147483647", "int 2147483647"},
           {"2147483648", "bigint 2147483648"},
           {"9223372036854775808", "decimal(19,0) 9223372036854775808"},
           {"1" + repeated("0", 38), "double 1.0E38"},
           {"1Y", "tinyint 1"},
           {"1S", "smallint 1"},
           {"1L", "bigint 1"},
           {"1.50", "decimal(2,1) 1.5"},
           {"0.05", "decimal(2,2) 0.05"},
           {"100.0", "decimal(3,0) 100"},
           {"0.0", "decimal(1,0) 0"},
           {"1e3BD", "decimal(4,0) 1000"},
           {"1e3", "double 1000.0"},
           {"1.5D", "double 1.5"},
           {R"('a''b' "c")", "string abc"},
           {R"('\t\101\u00e9\%\_\q\'')", "string \tAé\\%\\_q'"},
           {R"('\uD83D\uDE00')", "string 😀"},
           {"_UTF-8 0xE282AC", "string €"},
           {"_ISO-8859-1 0xE9", "string é"},
           {"DATE '2024-02-29'", "date 2024-02-29"},
           {"timestamp '2024-01-01 10:00:00.5'", "timestamp 2024-01-01 10:00:00.5"},
           {"interval '1-2' year to month", "interval_year_month 1-2"},
           {"interval '-1.5' second", "interval_day_time -0 00:00:01.500000000"},
           {"(25) hours", "interval_day_time 1 01:00:00.000000000"},
           {"NULL", "void NULL"},
       }) {
    const ast::Expr literal = expression(text);
    CHECK(literal.type.name() + " " + shape(literal) == expected);
  }
}

TEST_CASE("operators bind as in Hive") {
  for (const auto& [text, expected] : Pairs{
           {"a - b - c * d ^ e", "(- (- a b) (* c (^ d e)))"},
           {"a | b & c || d + e", "(| a (& b (concat c (+ d e))))"},
           {"a or b and not c == d or !e", "(or a (and b (not (= c d))) (not e))"},
           {"a = b < c", "(= a (< b c))"},
           {"a = -b is not null", "(= a (isnotnull (negative b)))"},
           {"a not between 1 and 2 and b", "(and (not (between a 1 2)) b)"},
           {"a is distinct from b", "(not (<=> a b))"},
           {"(a, b) in ((1, 2))", "(in (struct a b) (struct 1 2))"},
           {"a not in (select 1)", "(not (query a))"},
           {"((select 1) + 2)", "(+ (query) 2)"},
           {"a like any ('x', 'y')", "(likeany a x y)"},
           {"-T.`B`[0].1st", "(negative (index t.b 0).1st)"},
           {"case a when 1 then 2 else 3 end", "(case a 1 2 3)"},
           {"extract(week from date) + floor(user to day)",
            "(+ (weekofyear date) (floor_day user))"},
           {"int(a) /*+ hint */ + count(*)", "(+ (int a) (count *))"},
           {"interval (a + 1) days", "(internal_interval day (+ a 1))"},
       }) {
    CHECK(shape(expression(text)) == expected);
  }
}

TEST_CASE("the last clauses of a query belong to the whole of a union") {
  const ast::Query query = parse_query("select 1 union all select 2 union all select 3 limit 4, 5");
  CHECK(query.inputs.size() == 3);
  CHECK(query.offset == 4);
  CHECK(query.limit == 5);
  CHECK_FALSE(query.inputs.back().limit);
  CHECK(parse_query("select 1 union select 2 intersect select 3").form ==
        ast::Query::Form::kIntersect);
}

TEST_CASE("the branches of a multi-insert share its WITH and FROM") {
  const auto insert = std::get<ast::Insert>(
      statement("with w as (select 1 a) from w insert into t partition (p = -1, q) (a) select a "
                "limit 1 insert overwrite local directory '/d' stored as orc select b lateral view "
                "explode(a) e as b"));
  REQUIRE(insert.branches.size() == 2);
  const auto& [table, first] = insert.branches.front();
  const auto& [directory, second] = insert.branches.back();
  CHECK(table.partition.at(0).value->value.integer() == -1);
  CHECK(table.columns == std::vector<std::string>{"a"});
  CHECK(directory.storage.format == "orc");
  CHECK(first.select.from->table.table == "w");
  CHECK(second.select.from->inputs.at(0).table.table == "w");
  CHECK(second.with.size() == 1);
}

TEST_CASE("a statement that is wrong or not supported is refused with its place") {
  for (const auto& [text, expected] : Pairs{
           {"selec 1", "line 1:0 expected a statement, but found 'selec'"},
           {"select 'é',\n  a +\nfrom t", "line 3:0 expected an expression, but found 'from'"},
           {"select 'é' a b", "line 1:13 expected the end of the statement"},
           {"select (1", "expected ')', but found the end of the statement"},
           {"select 'a", "line 1:7 the ' here is never closed"},
           {"select 128Y", "'128y' is not a valid number"},
           {"select date 'soon'", "'soon' is not a valid date"},
           {"select cast(1 as decimal(3,4))", "scale must be from 0 to 3"},
           {"select ${day}", "the variable day is not set"},
           {"select * from (select 1)", "expected an alias"},
           {"insert into t values (1), (1, 2)", "this row has 2 values, but the first has 1"},
           {"select * from a natural join b", "join is not supported"},
           {"select transform(a) using 'cat' from t", "TRANSFORM is not supported"},
           {"from t map a using 'cat'", "MAP or REDUCE is not supported"},
           {"select * from t tablesample (1 percent)", "by percent or by size is not supported"},
           {"update t set a = 1", "UPDATE is not supported"},
       }) {
    CHECK_THROWS_WITH(statement(text), ContainsSubstring(expected));
  }
}

TEST_CASE("a tree cannot be deep, but a list can be long") {
  constexpr size_t kMany = 20'000;
  const std::string chain = repeated("+1", 100);
  for (const std::string& text : {
           "select " + repeated("(", kMany),
           "select " + repeated("not ", kMany),
           "select 1" + repeated("+1", kMany),
           "select " + repeated("(", 50) + "1" + repeated(chain + ")", 50),
           "select a" + repeated("[0]", kMany),
           "select cast(1 as " + repeated("array<", kMany),
           "select 1 from t" + repeated(", t", kMany),
           "select 1" + repeated(" except select 1", kMany),
           repeated("select * from (", kMany),
       }) {
    CHECK_THROWS_WITH(statement(text), ContainsSubstring("levels deep"));
  }
  CHECK(expression("a" + repeated(" or a = 1", kMany)).arguments.size() == kMany + 1);
  CHECK(parse_query("select 1" + repeated(" union all select 1", 1000)).inputs.size() == 1001);
}

TEST_CASE("a script is cut at semicolons outside quotes and comments") {
  for (const auto& [script, expected] : Pairs{
           {"a;;\n\n b ; c", "1 a|3 b|3 c"},
           {"\xEF\xBB\xBF-- it's; one\r\na -- two;\r\nb;\r\n-- end", "2 a \nb"},
           {R"(a ';\';--' ";" `;\`; b)", R"(1 a ';\';--' ";" `;\`|1 b)"},
           {"/* ;\n' */ a /* ; */ b; /* end */", "2 a /* ; */ b"},
           {R"(set a=b\;c; set d=/*/e; f)", "1 set a=b;c|1 set d=/*/e|1 f"},
           {"a; /* never closed; b", "1 a|1 /*"},
       }) {
    const auto show = [](std::string* out, const ScriptStatement& cut) {
      absl::StrAppend(out, cut.line, " ", cut.text);
    };
    CHECK(absl::StrJoin(split_script(script), "|", show) == expected);
  }
}

TEST_CASE("any text in quotes comes through a script and the parser unchanged") {
  constexpr std::string_view kLetters = "a;'\"`\\-/* \n%u0";
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int round = 0; round < 500; ++round) {
    std::string text;
    std::string quoted;
    for (int i = 0; i < round % 12; ++i) {
      text += kLetters[random() % kLetters.size()];
      if (text.back() == '\'' || text.back() == '\\') quoted += '\\';
      quoted += text.back();
    }
    const auto statements = split_script("'" + quoted + "'; next");
    REQUIRE(statements.size() == 2);
    CHECK(expression(statements.front().text).value.text() == text);
  }
}

}  // namespace skep::query
