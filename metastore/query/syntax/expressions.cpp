#include <algorithm>
#include <array>
#include <utility>

#include "query/syntax/grammar.h"

namespace skep::query {
namespace {

using ast::Expr;
using Form = Expr::Form;

/// From the loosest to the tightest. In Hive IS NULL is tighter than any operator between two.
enum class Level : std::uint8_t {
  kOr,
  kAnd,
  kNot,
  kEqual,
  kCompare,
  kBitOr,
  kBitAnd,
  kConcat,
  kSum,
  kProduct,
  kXor,
  kIs,
  kSign,
};

Level tighter(Level level) { return static_cast<Level>(static_cast<int>(level) + 1); }

struct Operator {
  std::string_view words;
  Level level;
  std::string_view name;
  bool is_negated = false;
};

using enum Level;

/// One that starts with another comes before it.
constexpr auto kOperators = std::to_array<Operator>({
    {"or", kOr, "or"},
    {"and", kAnd, "and"},
    {"=", kEqual, "="},
    {"<>", kEqual, "<>"},
    {"<=>", kEqual, "<=>"},
    {"is not distinct from", kEqual, "<=>"},
    {"is distinct from", kEqual, "<=>", true},
    {"<", kCompare, "<"},
    {"<=", kCompare, "<="},
    {">", kCompare, ">"},
    {">=", kCompare, ">="},
    {"like any", kCompare, "likeany"},
    {"like all", kCompare, "likeall"},
    {"like", kCompare, "like"},
    {"rlike", kCompare, "rlike"},
    {"regexp", kCompare, "rlike"},
    {"in", kCompare, "in"},
    {"between", kCompare, "between"},
    {"not like any", kCompare, "likeany", true},
    {"not like all", kCompare, "likeall", true},
    {"not like", kCompare, "like", true},
    {"not rlike", kCompare, "rlike", true},
    {"not regexp", kCompare, "rlike", true},
    {"not in", kCompare, "in", true},
    {"not between", kCompare, "between", true},
    {"|", kBitOr, "|"},
    {"&", kBitAnd, "&"},
    {"||", kConcat, "concat"},
    {"+", kSum, "+"},
    {"-", kSum, "-"},
    {"*", kProduct, "*"},
    {"/", kProduct, "/"},
    {"%", kProduct, "%"},
    {"div", kProduct, "div"},
    {"^", kXor, "^"},
    {"is null", kIs, "isnull"},
    {"is not null", kIs, "isnotnull"},
    {"is true", kIs, "istrue"},
    {"is not true", kIs, "isnottrue"},
    {"is false", kIs, "isfalse"},
    {"is not false", kIs, "isnotfalse"},
});

const Operator* accept_operator(Parser& parser, Level loosest) {
  if (parser.at_any(", )")) return nullptr;
  const auto* const found = std::ranges::find_if(
      kOperators, [&](const Operator& candidate) { return parser.at(candidate.words); });
  if (found == kOperators.end() || found->level < loosest) return nullptr;
  parser.expect(found->words);
  return found;
}

/// Makes `operand` the first argument of a call, which takes its place.
void apply(const Parser& parser, const Place& start, std::string_view name, Expr& operand) {
  std::vector<Expr> arguments;
  arguments.push_back(std::move(operand));
  operand = make_call(parser, start, std::string(name), std::move(arguments));
}

Expr parse_level(Parser& parser, Level loosest);

/// After CASE.
Expr parse_case(Parser& parser, const Place& start) {
  std::vector<Expr> arguments;
  const bool compares = !parser.at("when");
  if (compares) arguments.push_back(parse_expression(parser));
  parser.expect("when");
  for (bool more = true; more; more = parser.accept("when")) {
    arguments.push_back(parse_expression(parser));
    parser.expect("then");
    arguments.push_back(parse_expression(parser));
  }
  if (parser.accept("else")) arguments.push_back(parse_expression(parser));
  parser.expect("end");
  return make_call(parser, start, compares ? "case" : "when", std::move(arguments));
}

Expr parse_nested_query(Parser& parser, const Place& start, Form form) {
  Expr nested{.form = form, .query = parse_subquery(parser)};
  nested.place = parser.since(start);
  return nested;
}

Expr parse_name(Parser& parser, const Place& start, Form form) {
  Expr named{.form = form, .is_quoted = parser.peek().sort == Token::Sort::kQuotedName};
  named.name = parser.name();
  named.place = parser.since(start);
  return named;
}

Expr parse_atom(Parser& parser) {
  const Place start = parser.peek().place;
  if (std::optional<Expr> literal = parse_literal(parser)) return *std::move(literal);
  if (at_subquery(parser)) return parse_nested_query(parser, start, Form::kSubquery);
  if (parser.at("(")) {
    std::vector<Expr> row = parse_row(parser);
    if (row.size() == 1) return std::move(row.front());
    return make_call(parser, start, "struct", std::move(row));
  }
  if (parser.accept("case")) return parse_case(parser, start);
  if (parser.accept("exists")) return parse_nested_query(parser, start, Form::kExists);
  if (!at_name(parser)) parser.expected("an expression");
  if (parser.at("(", 1)) return parse_call(parser);
  if (parser.at(".", 1) && parser.at("(", 3)) parser.unsupported("a function of a database");
  return parse_name(parser, start, Form::kName);
}

void parse_members(Parser& parser, const Place& start, Expr& whole, Parser::Deeper& deeper) {
  for (; parser.at_any(". ["); deeper.wrap()) {
    if (parser.take().text == ".") {
      Expr field = parse_name(parser, start, Form::kField);
      field.arguments.push_back(std::move(whole));
      whole = std::move(field);
    } else {
      apply(parser, start, "index", whole);
      whole.arguments.push_back(parse_expression(parser));
      parser.expect("]");
      whole.place = parser.since(start);
    }
  }
}

/// The name of the prefix operator that it takes, or else empty.
std::string_view accept_prefix(Parser& parser, Level loosest) {
  if (loosest <= kNot && parser.accept("not")) return "not";
  if (parser.accept("-")) return "negative";
  if (parser.accept("+")) return "positive";
  return parser.accept("~") ? "~" : "";
}

/// All that follows the operator.
void parse_operands(Parser& parser, const Operator& applied, Expr& call) {
  if (applied.level == kIs) return;
  if (applied.name == "in" && at_subquery(parser)) {
    call.form = Form::kIn;
    call.name.clear();
    call.query = parse_subquery(parser);
    return;
  }
  if (applied.name == "in" || applied.name == "likeany" || applied.name == "likeall") {
    std::ranges::move(parse_row(parser), std::back_inserter(call.arguments));
    return;
  }
  const bool is_flat = applied.level <= kAnd || applied.level == kConcat;
  for (bool more = true; more; more = is_flat && parser.accept(applied.words))
    call.arguments.push_back(parse_level(parser, tighter(applied.level)));
  if (applied.name == "between") {
    parser.expect("and");
    call.arguments.push_back(parse_level(parser, tighter(applied.level)));
  }
}

Expr parse_level(Parser& parser, Level loosest) {
  Parser::Deeper deeper(parser);
  const Place start = parser.peek().place;
  const std::string_view prefix = accept_prefix(parser, loosest);
  Expr left =
      prefix.empty() ? parse_atom(parser) : parse_level(parser, prefix == "not" ? kNot : kSign);
  if (prefix.empty()) {
    parse_members(parser, start, left, deeper);
  } else {
    apply(parser, start, prefix, left);
  }
  while (const Operator* applied = accept_operator(parser, loosest)) {
    deeper.wrap();
    apply(parser, start, applied->name, left);
    parse_operands(parser, *applied, left);
    left.place = parser.since(start);
    if (applied->is_negated) apply(parser, start, "not", left);
  }
  return left;
}

}  // namespace

bool at_name(const Parser& parser, size_t ahead) {
  // Hive reserves many more, but no other can be mistaken.
  constexpr std::string_view kReserved =
      "all and as between by case cross distinct div else end except exists false from full group "
      "having in inner insert intersect is join lateral left like minus not null on or order "
      "outer regexp right rlike select tablesample then true union using when where with";
  const Token::Sort sort = parser.peek(ahead).sort;
  return sort == Token::Sort::kQuotedName ||
         (sort == Token::Sort::kWord && !parser.at_any(kReserved, ahead));
}

Expr make_call(const Parser& parser, const Place& start, std::string name,
               std::vector<Expr> arguments) {
  return {.form = Form::kCall,
          .place = parser.since(start),
          .name = std::move(name),
          .arguments = std::move(arguments)};
}

Expr parse_expression(Parser& parser) { return parse_level(parser, kOr); }

Expr parse_expression_or_star(Parser& parser) {
  const bool has_database = parser.at(".", 1) && parser.at(". *", 3);
  if (!parser.at("*") && !parser.at(". *", 1) && !has_database) return parse_expression(parser);
  Expr star{.form = Form::kStar, .place = parser.peek().place};
  while (!parser.accept("*")) {
    star.name = parser.name();
    parser.expect(".");
  }
  star.place = parser.since(star.place);
  return star;
}

std::vector<Expr> parse_row(Parser& parser) {
  parser.expect("(");
  std::vector<Expr> row = parse_list(parser, parse_expression);
  parser.expect(")");
  return row;
}

std::vector<Expr> parse_keys(Parser& parser) {
  std::vector<Expr> keys = parse_list(parser, parse_expression);
  Expr& first = keys.front();
  if (keys.size() == 1 && first.form == Form::kCall && first.name == "struct" &&
      parser.text_at(first.place).starts_with('('))
    return std::move(first.arguments);
  return keys;
}

}  // namespace skep::query
