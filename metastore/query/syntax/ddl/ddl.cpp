#include "query/syntax/ddl/ddl.h"

#include <absl/strings/ascii.h>

#include "query/syntax/ddl/grammar.h"

namespace skep::query {
namespace {

using grammar::parse_subject;

ast::Ddl parse_drop(Parser& parser) {
  if (grammar::accept_database(parser)) {
    ast::DropDatabase drop;
    drop.if_exists = parser.accept("if exists");
    drop.name = parser.name();
    drop.cascades = !parser.accept("restrict") && parser.accept("cascade");
    return {drop};
  }
  grammar::refuse_other_objects(parser, "DROP");
  ast::DropTable drop;
  drop.is_view = parser.accept("view");
  if (!drop.is_view && !parser.accept("table")) parser.expected("TABLE, VIEW or DATABASE");
  drop.if_exists = parser.accept("if exists");
  drop.name = parser.table_name();
  drop.purges = !drop.is_view && parser.accept("purge");
  return {drop};
}

ast::Truncate parse_truncate(Parser& parser) {
  parser.accept("table");
  ast::Truncate truncate{parse_subject(parser)};
  if (parser.at("columns")) parser.unsupported("TRUNCATE TABLE ... COLUMNS");
  return truncate;
}

ast::Repair parse_repair(Parser& parser) {
  const bool repairs = parser.accept("repair");
  parser.expect("table");
  ast::Repair repair{.table = parser.table_name()};
  if (parser.at("partition")) parser.unsupported("MSCK with a PARTITION clause");
  const bool syncs = parser.accept("sync partitions");
  const bool only_drops = !syncs && parser.accept("drop partitions");
  if (!syncs && !only_drops) parser.accept("add partitions");
  repair.adds = repairs && !only_drops;
  repair.drops = repairs && (syncs || only_drops);
  return repair;
}

ast::Analyze parse_analyze(Parser& parser) {
  parser.expect("table");
  ast::Analyze analyze;
  analyze.subject = parse_subject(parser);
  if (parser.at("cache metadata")) parser.unsupported("ANALYZE TABLE ... CACHE METADATA");
  parser.expect("compute statistics");
  analyze.reads_rows = !parser.accept("noscan");
  analyze.for_columns = analyze.reads_rows && parser.accept("for columns");
  if (analyze.for_columns && parser.peek().sort != Token::Sort::kEnd) {
    do {
      analyze.columns.push_back(parser.name());
    } while (parser.accept(","));
  }
  return analyze;
}

}  // namespace

std::optional<ast::Ddl> parse_ddl(Parser& parser) {
  if (parser.accept("create")) return grammar::parse_create(parser);
  if (parser.accept("alter")) return grammar::parse_alter(parser);
  if (parser.accept("drop")) return parse_drop(parser);
  if (parser.accept("show")) return grammar::parse_show(parser);
  if (parser.accept("describe") || parser.accept("desc")) return grammar::parse_describe(parser);
  if (parser.accept("use")) return ast::Ddl{ast::Use{parser.name()}};
  if (parser.accept("truncate")) return ast::Ddl{parse_truncate(parser)};
  if (parser.accept("msck")) return ast::Ddl{parse_repair(parser)};
  if (parser.accept("analyze")) return ast::Ddl{parse_analyze(parser)};
  for (const char* verb : {"grant", "revoke", "lock", "unlock", "abort transactions"}) {
    if (parser.at(verb)) parser.unsupported(absl::AsciiStrToUpper(verb));
  }
  return std::nullopt;
}

}  // namespace skep::query
