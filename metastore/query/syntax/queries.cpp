#include <algorithm>
#include <utility>

#include "query/syntax/grammar.h"

namespace skep::query {
namespace {

using ast::Expr;
using ast::Query;
using ast::Select;
using ast::SortKey;
using SharedFrom = std::shared_ptr<const ast::From>;

constexpr std::string_view kSetOperators = "union intersect except minus";

/// How far ahead the token is that follows the brackets which open at `ahead`.
size_t past_brackets(const Parser& parser, size_t ahead = 0) {
  return ahead + parser.peek(ahead).span + 1;
}

ast::SelectItem parse_item(Parser& parser) {
  ast::SelectItem item{.expr = parse_expression_or_star(parser)};
  if (item.expr.form == Expr::Form::kStar) return item;
  if (parser.at("as (")) {
    parser.take();
    item.aliases = parser.names();
  } else if (std::string alias = parse_alias(parser); !alias.empty()) {
    item.aliases.push_back(std::move(alias));
  }
  return item;
}

std::vector<Expr> parse_grouping_set(Parser& parser) {
  if (parser.accept("( )")) return {};
  if (parser.at("(") && parser.at_any(", )", past_brackets(parser))) return parse_row(parser);
  return {parse_expression(parser)};
}

/// After GROUP BY.
void parse_grouping(Parser& parser, Select& select) {
  using enum Select::Grouping;
  if (parser.accept("( )")) {
    select.grouping = kSets;
    select.grouping_sets.emplace_back();
    return;
  }
  if (parser.at("rollup (") || parser.at("cube (")) {
    select.grouping = parser.take().text == "cube" ? kCube : kRollup;
    select.group_by = parse_row(parser);
    return;
  }
  if (!parser.at("grouping sets")) select.group_by = parse_keys(parser);
  if (parser.accept("with rollup")) {
    select.grouping = kRollup;
  } else if (parser.accept("with cube")) {
    select.grouping = kCube;
  } else if (parser.accept("grouping sets")) {
    select.grouping = kSets;
    parser.expect("(");
    select.grouping_sets = parse_list(parser, parse_grouping_set);
    parser.expect(")");
  }
}

ast::NamedWindow parse_named_window(Parser& parser) {
  std::string name = parser.name();
  parser.expect("as");
  return {std::move(name), parse_window(parser)};
}

/// `from` is null unless it came first.
Query parse_select(Parser& parser, SharedFrom from) {
  Parser::Deeper deeper(parser);
  Query query;
  Select& select = query.select;
  select.place = parser.peek().place;
  if (parser.at_any("map reduce")) parser.unsupported("running a script with MAP or REDUCE");
  parser.expect("select");
  if (parser.at("transform (")) parser.unsupported("running a script with TRANSFORM");
  select.is_distinct = !parser.accept("all") && parser.accept("distinct");
  select.items = parse_list(parser, parse_item);
  if (!from && parser.accept("from")) {
    from = std::make_shared<ast::From>(parse_from(parser));
  } else if (from && parser.at("lateral")) {
    const auto extended = std::make_shared<ast::From>(*from);
    parse_lateral_views(parser, *extended, deeper);
    from = extended;
  }
  select.from = std::move(from);
  if (parser.accept("where")) select.where = parse_expression(parser);
  if (parser.accept("group by")) parse_grouping(parser, select);
  if (parser.accept("having")) select.having = parse_expression(parser);
  if (parser.accept("window")) select.windows = parse_list(parser, parse_named_window);
  query.place = select.place = parser.since(select.place);
  return query;
}

SortKey parse_sort_key(Parser& parser) {
  SortKey key{.expr = parse_expression(parser)};
  key.is_descending = !parser.accept("asc") && parser.accept("desc");
  key.nulls_first = !key.is_descending;
  if (parser.accept("nulls")) {
    key.nulls_first = parser.accept("first");
    if (!key.nulls_first) parser.expect("last");
  }
  return key;
}

/// After SORT BY, whose whole list may be in brackets.
std::vector<SortKey> parse_sort_keys(Parser& parser) {
  const size_t after = past_brackets(parser);
  const bool ends_there = parser.peek(after).sort == Token::Sort::kEnd ||
                          parser.at_any(") limit insert union rows range", after);
  const bool has_brackets = ends_there && !at_subquery(parser) && parser.accept("(");
  std::vector<SortKey> keys = parse_list(parser, parse_sort_key);
  if (has_brackets) parser.expect(")");
  return keys;
}

void parse_last_clauses(Parser& parser, Query& query) {
  parse_ordering(parser, query);
  if (parser.accept("limit")) {
    query.limit = parser.integer();
    if (parser.accept(",")) {
      query.offset = *query.limit;
      query.limit = parser.integer();
    } else if (parser.accept("offset")) {
      query.offset = parser.integer();
    }
  }
  query.place = parser.since(query.place);
}

bool has_clauses(const Query& query) {
  return !query.with.empty() || !query.order_by.empty() || !query.distribute_by.empty() ||
         !query.sort_by.empty() || query.limit.has_value();
}

/// Puts `query` under a new node, which takes its place.
void nest(Query& query, Query::Form form) {
  Query outer{.form = form, .place = query.place};
  outer.inputs.push_back(std::move(query));
  query = std::move(outer);
}

/// One side of a set operation. It has no clauses of its own.
Query parse_operand(Parser& parser, SharedFrom from) {
  const Place start = parser.peek().place;
  if (!from && parser.accept("from")) from = std::make_shared<ast::From>(parse_from(parser));
  if (!from && parser.at("values")) return parse_values(parser);
  if (!from && !parser.at("(")) return parse_select(parser, nullptr);
  const bool has_brackets = !from && parser.accept("(");
  Query query = has_brackets ? parse_query(parser) : parse_body(parser, std::move(from));
  if (has_brackets) parser.expect(")");
  if (has_brackets || has_clauses(query)) nest(query, Query::Form::kNested);
  query.place = parser.since(start);
  return query;
}

/// Hive's set operators are all of one precedence.
void parse_set_operations(Parser& parser, Query& query, Parser::Deeper& deeper) {
  using enum Query::Form;
  while (parser.at_any(kSetOperators)) {
    const std::string_view word = parser.take().text;
    Query::Form form = word == "union" ? kUnion : kExcept;
    if (word == "intersect") form = kIntersect;
    const bool keeps_duplicates = !parser.accept("distinct") && parser.accept("all");
    if (form != kUnion || query.form != kUnion || query.keeps_duplicates != keeps_duplicates) {
      deeper.wrap();
      nest(query, form);
      query.keeps_duplicates = keeps_duplicates;
    }
    query.inputs.push_back(parse_operand(parser, nullptr));
    query.place = parser.since(query.place);
  }
}

ast::NamedQuery parse_named_query(Parser& parser) {
  std::string name = parser.name();
  if (parser.at("(") || (name == "recursive" && !parser.at("as")))
    parser.unsupported("WITH RECURSIVE, or a list of columns in WITH,");
  parser.expect("as");
  return {std::move(name), parse_subquery(parser)};
}

}  // namespace

std::string parse_alias(Parser& parser) {
  if (parser.accept("as")) {
    if (parser.at("from")) parser.expected("a name");
    return parser.name();
  }
  const bool starts_clause = parser.at("by", 1) || (parser.at("window") && parser.at("as", 2)) ||
                             (parser.at("limit") && !parser.at_any(", from", 1));
  return at_name(parser) && !starts_clause ? parser.name() : "";
}

bool at_subquery(const Parser& parser, size_t ahead) {
  if (!parser.at("(", ahead)) return false;
  // More brackets open a query only if what follows them could follow one.
  for (++ahead; parser.at("(", ahead); ++ahead) {
    const size_t after = past_brackets(parser, ahead);
    if (!parser.at_any(kSetOperators, after) && !parser.at_any(") limit", after) &&
        !parser.at("by", after + 1))
      return false;
  }
  return parser.at_any("select from with", ahead) || parser.at("values (", ahead);
}

std::shared_ptr<const Query> parse_subquery(Parser& parser) {
  parser.expect("(");
  auto query = std::make_shared<Query>(parse_query(parser));
  parser.expect(")");
  return query;
}

void parse_ordering(Parser& parser, Query& query) {
  const Place start = parser.peek().place;
  if (parser.accept("order by")) query.order_by = parse_list(parser, parse_sort_key);
  if (parser.accept("cluster by")) {
    query.distribute_by = parse_keys(parser);
    for (const Expr& key : query.distribute_by) query.sort_by.push_back({key});
  } else {
    if (parser.accept("distribute by")) query.distribute_by = parse_keys(parser);
    if (parser.accept("sort by")) query.sort_by = parse_sort_keys(parser);
  }
  if (!query.order_by.empty() && !query.sort_by.empty())
    fail_at(start, ErrorKind::kInvalidInput, "ORDER BY cannot go with SORT BY or CLUSTER BY");
}

std::vector<ast::NamedQuery> parse_with(Parser& parser) {
  if (!parser.accept("with")) return {};
  return parse_list(parser, parse_named_query);
}

Query parse_values(Parser& parser) {
  Query query{.form = Query::Form::kValues, .place = parser.peek().place};
  parser.expect("values");
  query.rows = parse_list(parser, parse_row);
  for (const std::vector<Expr>& row : query.rows) {
    if (row.size() == query.rows.front().size()) continue;
    fail_at(row.front().place, ErrorKind::kInvalidInput, "this row has ", row.size(),
            " values, but the first has ", query.rows.front().size());
  }
  query.place = parser.since(query.place);
  return query;
}

Query parse_body(Parser& parser, SharedFrom from) {
  Query query = parse_select(parser, std::move(from));
  parse_last_clauses(parser, query);
  return query;
}

Query parse_query_after(Parser& parser, const Place& start, std::vector<ast::NamedQuery> with,
                        SharedFrom from) {
  Parser::Deeper deeper(parser);
  Query query = parse_operand(parser, std::move(from));
  parse_set_operations(parser, query, deeper);
  parse_last_clauses(parser, query);
  if (query.form == Query::Form::kNested && !has_clauses(query) &&
      (with.empty() || query.inputs.front().with.empty()))
    query = Query(std::move(query.inputs.front()));
  if (!with.empty()) query.with = std::move(with);
  query.place = parser.since(start);
  return query;
}

Query parse_query(Parser& parser) {
  const Parser::Deeper deeper(parser);
  const Place start = parser.peek().place;
  return parse_query_after(parser, start, parse_with(parser), nullptr);
}

Query parse_query(std::string_view text) {
  Parser parser(text);
  Query query = parse_query(parser);
  parser.expect_end();
  return query;
}

}  // namespace skep::query
