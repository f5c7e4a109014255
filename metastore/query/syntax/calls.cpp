#include <utility>

#include "query/syntax/grammar.h"

namespace skep::query {
namespace {

using ast::Bound;
using ast::Expr;

Bound parse_bound(Parser& parser) {
  Bound bound;
  if (parser.accept("current row")) return bound;
  if (!parser.accept("unbounded")) bound.distance = parser.integer();
  if (!parser.at_any("preceding following")) parser.expected("PRECEDING or FOLLOWING");
  bound.side =
      parser.take().text == "preceding" ? Bound::Side::kPreceding : Bound::Side::kFollowing;
  return bound;
}

ast::Frame parse_frame(Parser& parser) {
  ast::Frame frame{.is_range = parser.take().text == "range"};
  const bool has_end = parser.accept("between");
  frame.start = parse_bound(parser);
  if (has_end) {
    parser.expect("and");
    frame.end = parse_bound(parser);
  }
  return frame;
}

/// After `CAST (`.
Expr parse_cast(Parser& parser, const Place& start) {
  Expr operand = parse_expression(parser);
  parser.expect("as");
  const Place place = parser.peek().place;
  Type type = parse_type(parser);
  if (!type.is_primitive())
    fail_at(place, ErrorKind::kUnsupported, "a cast to ", type.name(), " is not supported");
  parser.expect(")");
  return make_cast(parser, start, std::move(operand), std::move(type));
}

std::string parse_time_unit(Parser& parser) {
  if (time_unit(parser.peek()).empty()) parser.expected("a unit of time");
  return std::string(time_unit(parser.take()));
}

/// After `EXTRACT (`.
Expr parse_extract(Parser& parser, const Place& start) {
  const std::string unit = parser.accept("dayofweek") ? "dayofweek" : parse_time_unit(parser);
  parser.expect("from");
  std::vector<Expr> arguments;
  arguments.push_back(parse_expression(parser));
  parser.expect(")");
  return make_call(parser, start, unit == "week" ? "weekofyear" : unit, std::move(arguments));
}

/// Such as `int(x)`.
Expr parse_short_cast(Parser& parser, const Place& start, Type type) {
  parser.expect("(");
  Expr operand = parse_expression(parser);
  parser.expect(")");
  return make_cast(parser, start, std::move(operand), std::move(type));
}

}  // namespace

Expr make_cast(const Parser& parser, const Place& start, Expr operand, Type type) {
  Expr cast{.form = Expr::Form::kCast, .place = parser.since(start), .type = std::move(type)};
  cast.arguments.push_back(std::move(operand));
  return cast;
}

Expr parse_call(Parser& parser) {
  const Place start = parser.peek().place;
  if (parser.accept("cast (")) return parse_cast(parser, start);
  if (parser.accept("extract (")) return parse_extract(parser, start);
  if (parser.accept("interval_year_month"))
    return parse_short_cast(parser, start, Kind::kYearMonth);
  if (parser.accept("interval_day_time")) return parse_short_cast(parser, start, Kind::kDayTime);
  if (parser.at_any("boolean tinyint smallint int integer bigint float double string binary date "
                    "timestamp"))
    return parse_short_cast(parser, start, parse_type(parser));

  Expr call = make_call(parser, start, parser.name(), {});
  parser.expect("(");
  call.is_distinct = !parser.accept("all") && parser.accept("distinct");
  if (!parser.at(")")) call.arguments = parse_list(parser, parse_expression_or_star);
  if (call.name == "floor" && parser.accept("to")) call.name += "_" + parse_time_unit(parser);
  parser.expect(")");
  if (parser.at("ignore nulls") || parser.at("respect nulls") || parser.at("within group") ||
      parser.at("filter (")) {
    parser.unsupported("IGNORE NULLS, RESPECT NULLS, WITHIN GROUP or FILTER after a call");
  }
  if (parser.accept("over")) call.window = std::make_shared<ast::Window>(parse_window(parser));
  call.place = parser.since(start);
  return call;
}

ast::Window parse_window(Parser& parser) {
  ast::Window window;
  if (!parser.accept("(")) {
    window.base = parser.name();
    return window;
  }
  if (at_name(parser) && !parser.at("by", 1) && !parser.at_any("rows range"))
    window.base = parser.name();
  ast::Query ordering;
  if (parser.accept("partition by")) ordering.distribute_by = parse_keys(parser);
  parse_ordering(parser, ordering);
  window.partition_by = std::move(ordering.distribute_by);
  window.order_by = std::move(ordering.order_by.empty() ? ordering.sort_by : ordering.order_by);
  if (parser.at_any("rows range")) window.frame = parse_frame(parser);
  parser.expect(")");
  return window;
}

}  // namespace skep::query
