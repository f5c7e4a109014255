#include <utility>

#include "query/syntax/grammar.h"

namespace skep::query {
namespace {

using ast::Expr;
using ast::From;
using ast::JoinKind;

/// Puts `from` under a new node, which takes its place.
void nest(From& from, From::Form form) {
  From outer{.form = form, .place = from.place};
  outer.inputs.push_back(std::move(from));
  from = std::move(outer);
}

std::string parse_table_alias(Parser& parser) {
  // Hive would take the word for an alias, and give the rows of another kind of join.
  if (parser.at_any("natural anti semi") && parser.at_any("join left right full inner", 1))
    parser.unsupported("this kind of join");
  if (parser.at_any("map reduce") && (at_name(parser, 1) || parser.at("(", 1))) return "";
  return parse_alias(parser);
}

/// After TABLESAMPLE.
ast::Sample parse_sample(Parser& parser) {
  ast::Sample sample;
  parser.expect("(");
  const Place place = parser.peek().place;
  if (parser.accept("bucket")) {
    sample.bucket = parser.integer();
    parser.expect("out of");
    sample.buckets = parser.integer();
    if (sample.bucket < 1 || sample.bucket > sample.buckets)
      fail_at(place, ErrorKind::kInvalidInput,
              "the bucket must be from 1 to the number of buckets");
    if (parser.accept("on")) sample.keys = parse_list(parser, parse_expression);
  } else {
    if (!parser.at("rows", 1)) parser.unsupported("TABLESAMPLE by percent or by size");
    sample.rows = parser.integer();
    parser.take();
  }
  parser.expect(")");
  return sample;
}

/// After `TABLE (`.
ast::Query parse_table_of_values(Parser& parser) {
  ast::Query values = parse_values(parser);
  parser.expect(")");
  return values;
}

void parse_alias_and_columns(Parser& parser, From& from) {
  from.alias = parse_table_alias(parser);
  if (from.alias.empty()) parser.expected("an alias");
  if (parser.at("(")) from.columns = parser.names();
}

From parse_table(Parser& parser) {
  if (!at_name(parser)) parser.expected("a table");
  if (parser.at("uniquejoin")) parser.unsupported("UNIQUEJOIN");
  if (parser.at("( on", 1)) parser.unsupported("a partitioned table function");
  From from{.table = parser.table_name()};
  if (parser.at("(")) parser.unsupported("a list of properties after a table's name");
  if (parser.accept("tablesample")) from.sample = parse_sample(parser);
  from.alias = parse_table_alias(parser);
  return from;
}

From parse_source(Parser& parser) {
  const Place start = parser.peek().place;
  From from{.form = From::Form::kSubquery};
  if (at_subquery(parser) || parser.at("( map") || parser.at("( reduce")) {
    from.query = parse_subquery(parser);
    parse_alias_and_columns(parser, from);
  } else if (parser.accept("table (")) {
    from.query = std::make_shared<ast::Query>(parse_table_of_values(parser));
    parse_alias_and_columns(parser, from);
  } else if (parser.accept("(")) {
    from = parse_from(parser);
    parser.expect(")");
    return from;
  } else {
    from = parse_table(parser);
  }
  from.place = parser.since(start);
  return from;
}

/// After `LATERAL TABLE (`. It stands for `inline(array(struct(...), ...))`.
void parse_lateral_values(Parser& parser, From& view) {
  ast::Query values = parse_table_of_values(parser);
  std::vector<Expr> rows;
  rows.reserve(values.rows.size());
  for (std::vector<Expr>& row : values.rows)
    rows.push_back(make_call(parser, values.place, "struct", std::move(row)));
  view.expr = make_call(parser, values.place, "inline",
                        {make_call(parser, values.place, "array", std::move(rows))});
  parse_alias_and_columns(parser, view);
}

/// After LATERAL.
void parse_lateral_view(Parser& parser, From& view) {
  parser.expect("view");
  view.is_outer = parser.accept("outer");
  view.expr = parse_call(parser);
  if (!at_name(parser)) parser.expected("an alias for the view");
  view.alias = parser.name();
  for (bool more = parser.accept("as"); more; more = at_name(parser, 1) && parser.accept(","))
    view.columns.push_back(parser.name());
}

std::optional<JoinKind> accept_join(Parser& parser) {
  if (parser.accept("join") || parser.accept(",")) return JoinKind::kInner;
  if (parser.at("left anti")) parser.unsupported("LEFT ANTI JOIN");
  JoinKind kind = JoinKind::kInner;
  if (parser.accept("left semi")) {
    kind = JoinKind::kSemi;
  } else if (parser.at_any("left right full")) {
    const std::string_view side = parser.take().text;
    kind = side == "left" ? JoinKind::kLeft : JoinKind::kRight;
    if (side == "full") kind = JoinKind::kFull;
    parser.accept("outer");
  } else if (!parser.accept("inner") && !parser.accept("cross")) {
    return std::nullopt;
  }
  parser.expect("join");
  return kind;
}

From parse_joined(Parser& parser) {
  Parser::Deeper deeper(parser);
  From from = parse_source(parser);
  if (from.form == From::Form::kJoin) {
    fail_at(from.place, ErrorKind::kUnsupported,
            "a join in brackets on the right of another is not supported");
  }
  parse_lateral_views(parser, from, deeper);
  return from;
}

}  // namespace

void parse_lateral_views(Parser& parser, From& from, Parser::Deeper& deeper) {
  while (parser.accept("lateral") || parser.accept(", lateral")) {
    deeper.wrap();
    nest(from, From::Form::kLateral);
    if (parser.accept("table (")) {
      parse_lateral_values(parser, from);
    } else {
      parse_lateral_view(parser, from);
    }
    from.place = parser.since(from.place);
  }
}

From parse_from(Parser& parser) {
  Parser::Deeper deeper(parser);
  From from = parse_source(parser);
  parse_lateral_views(parser, from, deeper);
  while (const std::optional<JoinKind> kind = accept_join(parser)) {
    deeper.wrap();
    nest(from, From::Form::kJoin);
    from.join = *kind;
    from.inputs.push_back(parse_joined(parser));
    if (parser.accept("on")) {
      from.expr = parse_expression(parser);
    } else if (parser.accept("using")) {
      from.columns = parser.names();
    }
    from.place = parser.since(from.place);
    parse_lateral_views(parser, from, deeper);
  }
  return from;
}

}  // namespace skep::query
