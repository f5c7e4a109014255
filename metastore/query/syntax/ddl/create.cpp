#include "query/syntax/ddl/grammar.h"

namespace skep::query::grammar {
namespace {

using IfExists = ast::CreateView::IfExists;

ast::CreateDatabase parse_database(Parser& parser) {
  ast::CreateDatabase database;
  database.if_not_exists = parser.accept("if not exists");
  database.name = parser.name();
  database.comment = string_after(parser, "comment");
  database.location = string_after(parser, "location");
  if (parser.at("managedlocation")) parser.unsupported("MANAGEDLOCATION");
  if (parser.accept("with dbproperties")) database.properties = parser.properties();
  return database;
}

void parse_shape(Parser& parser, ast::CreateTable& table) {
  if (parser.at("(")) table.columns = parse_columns(parser, table.constraints);
  table.comment = string_after(parser, "comment");
  if (parser.accept("partitioned by")) table.keys = parse_columns(parser, table.constraints);
  if (parser.accept("clustered by")) table.buckets = parse_buckets(parser);
  if (parser.accept("skewed by")) table.skew = parse_skew(parser);
}

ast::CreateTable parse_table(Parser& parser) {
  ast::CreateTable table;
  table.is_temporary = parser.accept("temporary");
  if (parser.at("transactional")) parser.unsupported("CREATE TRANSACTIONAL TABLE");
  table.is_external = parser.accept("external");
  if (!parser.accept("table")) parser.expected("TABLE, VIEW or DATABASE");
  table.if_not_exists = parser.accept("if not exists");
  table.name = parser.table_name();
  if (parser.accept("like")) {
    table.like = parser.table_name();
  } else {
    parse_shape(parser, table);
  }
  table.storage = parse_storage(parser);
  table.location = string_after(parser, "location");
  if (parser.accept("tblproperties")) table.properties = parser.properties();
  if (!table.like && parser.accept("as"))
    table.query = std::make_shared<ast::Query>(parse_query(parser));
  return table;
}

ast::CreateView parse_view(Parser& parser) {
  ast::CreateView view;
  if (parser.accept("or replace")) view.if_exists = IfExists::kReplace;
  parser.expect("view");
  if (view.if_exists == IfExists::kFail && parser.accept("if not exists"))
    view.if_exists = IfExists::kKeep;
  view.name = parser.table_name();
  if (parser.accept("(")) {
    do {
      ast::ColumnDefinition& column = view.columns.emplace_back();
      column.name = parser.name();
      column.comment = string_after(parser, "comment");
    } while (parser.accept(","));
    parser.expect(")");
  }
  view.comment = string_after(parser, "comment");
  if (parser.accept("partitioned on")) view.keys = parser.names();
  if (parser.accept("tblproperties")) view.properties = parser.properties();
  parser.expect("as");
  parse_view_query(parser, view);
  return view;
}

}  // namespace

ast::Ddl parse_create(Parser& parser) {
  refuse_other_objects(parser, "CREATE");
  if (accept_database(parser)) return {parse_database(parser)};
  if (parser.at("or replace") || parser.at("view")) return {parse_view(parser)};
  return {parse_table(parser)};
}

}  // namespace skep::query::grammar
