#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/syntax/parser.h"

// What the files of this folder share among themselves.
namespace skep::query {

/// One or more, with commas between them.
template <class Item>
std::vector<Item> parse_list(Parser& parser, Item (*parse_item)(Parser&)) {
  std::vector<Item> items;
  items.push_back(parse_item(parser));
  while (parser.accept(",")) items.push_back(parse_item(parser));
  return items;
}

/// Whether a name comes that cannot be taken for a keyword.
bool at_name(const Parser& parser, size_t ahead = 0);
/// `[AS] name`, or else empty.
std::string parse_alias(Parser& parser);
/// Whether a query in brackets comes.
bool at_subquery(const Parser& parser, size_t ahead = 0);
std::shared_ptr<const ast::Query> parse_subquery(Parser& parser);

/// Nothing, with no token taken, if none comes.
std::optional<ast::Expr> parse_literal(Parser& parser);
/// `day` for DAY or DAYS, and so on; empty if it is no unit of time.
std::string_view time_unit(const Token& token);

/// It ends with the last token taken.
ast::Expr make_call(const Parser& parser, const Place& start, std::string name,
                    std::vector<ast::Expr> arguments);
ast::Expr make_cast(const Parser& parser, const Place& start, ast::Expr operand, Type type);
/// `name(...)`, with the forms that CAST, EXTRACT and FLOOR have.
ast::Expr parse_call(Parser& parser);
/// An expression, `*` or `table.*`.
ast::Expr parse_expression_or_star(Parser& parser);
/// `(a, b)`
std::vector<ast::Expr> parse_row(Parser& parser);
/// `a, b`, in brackets or not.
std::vector<ast::Expr> parse_keys(Parser& parser);
ast::Window parse_window(Parser& parser);
/// ORDER BY, CLUSTER BY, DISTRIBUTE BY and SORT BY.
void parse_ordering(Parser& parser, ast::Query& query);

/// After FROM.
ast::From parse_from(Parser& parser);
/// Puts `from` under each LATERAL VIEW that comes.
void parse_lateral_views(Parser& parser, ast::From& from, Parser::Deeper& deeper);

/// Empty if WITH does not come next.
std::vector<ast::NamedQuery> parse_with(Parser& parser);
ast::Query parse_values(Parser& parser);
/// The SELECT of a FROM that came first.
ast::Query parse_body(Parser& parser, std::shared_ptr<const ast::From> from);
/// The rest of a query, after its WITH and, unless that is null, its leading FROM.
ast::Query parse_query_after(Parser& parser, const Place& start, std::vector<ast::NamedQuery> with,
                             std::shared_ptr<const ast::From> from);

}  // namespace skep::query
