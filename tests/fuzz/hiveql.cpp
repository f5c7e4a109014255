// Scripts in HiveQL.

#include "query/session/script.h"
#include "query/syntax/ddl/ddl.h"
#include "query/syntax/statement.h"
#include "target.h"

namespace skep::test {
namespace {

void check_places(const query::ast::Expr& expr, const query::Place& outer) {
  ensure(outer.begin <= expr.place.begin && expr.place.begin <= expr.place.end &&
             expr.place.end <= outer.end,
         "an expression's place lies within that of what holds it");
  for (const query::ast::Expr& argument : expr.arguments) check_places(argument, expr.place);
}

}  // namespace

void fuzz(std::string_view input) {
  for (const query::ScriptStatement& statement : query::split_script(input)) {
    query::Parser parser(statement.text);
    if (!query::parse_ddl(parser)) {
      const query::ast::Dml parsed = query::parse_dml(parser);
      if (const auto* read = std::get_if<query::ast::Query>(&parsed)) {
        for (const auto& item : read->select.items) check_places(item.expr, read->place);
      }
    }
    parser.expect_end();
  }
}

Strings seeds() {
  return {
      R"(select 1.5BD, 2L, 1e3, 'a\u00e9\001', _UTF-8 0xE282AC, date '2024-01-01' + 1 day, -a.b[0]; -- end)",
      "select case when a is not null then cast(b as decimal(5,2)) end, interval (a) hour from t",
      "select sum(distinct a) over (w rows 1 preceding) from t window w as (partition by b)",
      "with w as (select * from a left semi join b using (c)) select a from w group by rollup (a)",
      "(select a from t lateral view outer explode(b) e as a) except all select 1 limit 1, 2",
      "select /*+ hint */ t.* from t tablesample (bucket 1 out of 2 on a) where a in (select 1)",
      "from t insert into u partition (p = 1, q) select a insert overwrite directory 'd' select b",
      "insert into t (a) values (1), (null); load data local inpath 'f' overwrite into table t",
      "create table t (a map<int,struct<b:char(1)>>) partitioned by (p date) stored as orc",
      "alter table t drop if exists partition (p < '2024-01-01'); show partitions t; desc t a",
  };
}

}  // namespace skep::test
