#include <absl/strings/ascii.h>

#include "query/syntax/ddl/grammar.h"

namespace skep::query::grammar {
namespace {

using Form = ast::Show::Form;
using Detail = ast::Describe::Detail;

bool at_end(const Parser& parser, size_t ahead = 0) {
  return parser.peek(ahead).sort == Token::Sort::kEnd;
}

bool accept_from(Parser& parser) { return parser.accept("from") || parser.accept("in"); }

/// A string, or any one word or symbol.
std::string parse_text(Parser& parser, std::string_view what) {
  if (at_end(parser)) parser.expected(what);
  return parser.peek().sort == Token::Sort::kString ? parser.string() : parser.take().text;
}

/// `[FROM database] [[LIKE] pattern]`
void parse_search(Parser& parser, ast::Show& show) {
  if (accept_from(parser)) show.subject.table.database = parser.name();
  if (parser.accept("like") || !at_end(parser)) show.pattern = parse_text(parser, "a pattern");
}

ast::Show search(Parser& parser, Form form) {
  ast::Show show;
  show.form = form;
  parse_search(parser, show);
  return show;
}

ast::Show parse_columns_of(Parser& parser) {
  if (!accept_from(parser)) parser.expected("FROM or IN");
  ast::Show show{Form::kColumns, {parser.table_name(), {}}, {}};
  parse_search(parser, show);
  return show;
}

ast::Show parse_properties(Parser& parser) {
  ast::Show show{Form::kProperties, {parser.table_name(), {}}, {}};
  show.pattern = string_after(parser, "(");
  if (show.pattern) parser.expect(")");
  return show;
}

ast::Show parse_status(Parser& parser) {
  ast::Show show = search(parser, Form::kTableStatus);
  if (!show.pattern) parser.expected("LIKE");
  show.subject.partition = parse_partition_spec(parser);
  return show;
}

ast::Show parse_definition(Parser& parser) {
  ast::Show show;
  if (accept_database(parser)) {
    show.form = Form::kCreateDatabase;
    show.subject.table.database = parser.name();
  } else {
    parser.expect("table");
    show.form = Form::kCreateTable;
    show.subject.table = parser.table_name();
  }
  return show;
}

ast::Show parse_locks(Parser& parser) {
  ast::Show show;
  show.form = Form::kLocks;
  if (accept_database(parser)) {
    show.subject.table.database = parser.name();
  } else if (!at_end(parser) && !parser.at("extended")) {
    show.subject = parse_subject(parser);
  }
  parser.accept("extended");
  return show;
}

std::string parse_member(Parser& parser) {
  if (!parser.accept("$")) return parse_text(parser, "a field");
  const std::string word = parse_text(parser, "elem, key or value");
  parser.expect("$");
  return absl::StrCat("$", word, "$");
}

}  // namespace

ast::Ddl parse_show(Parser& parser) {
  if (parser.accept("databases") || parser.accept("schemas"))
    return {search(parser, Form::kDatabases)};
  if (parser.accept("tables")) return {search(parser, Form::kTables)};
  if (parser.accept("views")) return {search(parser, Form::kViews)};
  if (parser.accept("functions")) return {search(parser, Form::kFunctions)};
  if (parser.accept("partitions")) return {ast::Show{Form::kPartitions, parse_subject(parser), {}}};
  if (parser.accept("columns")) return {parse_columns_of(parser)};
  if (parser.accept("tblproperties")) return {parse_properties(parser)};
  if (parser.accept("table extended")) return {parse_status(parser)};
  if (parser.accept("locks")) return {parse_locks(parser)};
  if (parser.accept("create")) return {parse_definition(parser)};
  for (const char* words :
       {"compactions", "transactions", "conf", "grant", "roles", "role", "current roles",
        "principals", "materialized views", "resource", "index", "indexes"}) {
    if (parser.at(words)) parser.unsupported(absl::StrCat("SHOW ", absl::AsciiStrToUpper(words)));
  }
  parser.expected("what to show, such as TABLES or PARTITIONS");
}

ast::Ddl parse_describe(Parser& parser) {
  ast::Describe describe;
  // Alone, any of these words is the name of a table.
  const auto accept = [&](const char* word) { return !at_end(parser, 1) && parser.accept(word); };
  if (accept("function")) {
    describe.form = ast::Describe::Form::kFunction;
  } else if (accept("database") || accept("schema")) {
    describe.form = ast::Describe::Form::kDatabase;
  }
  if (accept("extended")) {
    describe.detail = Detail::kExtended;
  } else if (accept("formatted")) {
    describe.detail = Detail::kFormatted;
  }
  if (describe.form != ast::Describe::Form::kTable) {
    describe.name = absl::AsciiStrToLower(parse_text(parser, "a name"));
    return {describe};
  }
  describe.subject = parse_subject(parser);
  if (at_end(parser)) return {describe};
  describe.column = {parser.name()};
  while (parser.accept(".")) describe.column.push_back(parse_member(parser));
  return {describe};
}

}  // namespace skep::query::grammar
