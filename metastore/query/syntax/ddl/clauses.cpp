#include <absl/strings/ascii.h>

#include <limits>

#include "query/syntax/ddl/grammar.h"

namespace skep::query::grammar {
namespace {

using Form = ast::Constraint::Form;

std::string expression_text(Parser& parser) {
  const Place start = parser.peek().place;
  parse_expression(parser);
  return std::string(parser.text_at(parser.since(start)));
}

void parse_parent(Parser& parser, ast::Constraint& constraint) {
  constraint.form = Form::kForeignKey;
  constraint.parent = parser.table_name();
  constraint.parent_columns = parser.names();
}

void parse_check(Parser& parser, ast::Constraint& constraint) {
  constraint.form = Form::kCheck;
  parser.expect("(");
  constraint.expression = expression_text(parser);
  parser.expect(")");
}

/// Hive enforces no key, and checks no rows that are already there.
void parse_options(Parser& parser, ast::Constraint& constraint) {
  const Place start = parser.peek().place;
  constraint.is_enabled = !parser.accept("disable") && !parser.accept("not enforced");
  if (constraint.is_enabled && !parser.accept("enable")) parser.accept("enforced");
  if (parser.at("validate")) parser.unsupported("VALIDATE on a constraint");
  parser.accept("novalidate");
  constraint.is_relied_on = !parser.accept("norely") && parser.accept("rely");
  const bool is_key = constraint.form == Form::kPrimaryKey ||
                      constraint.form == Form::kForeignKey || constraint.form == Form::kUnique;
  if (is_key && constraint.is_enabled) {
    fail_at(start, ErrorKind::kUnsupported,
            "An enforced key is not supported; add DISABLE or NOT ENFORCED");
  }
}

std::optional<ast::Constraint> parse_column_constraint(Parser& parser, const std::string& column) {
  ast::Constraint constraint;
  constraint.columns = {column};
  if (parser.accept("constraint")) constraint.name = parser.name();
  if (parser.accept("primary key")) {
    constraint.form = Form::kPrimaryKey;
  } else if (parser.accept("unique")) {
    constraint.form = Form::kUnique;
  } else if (parser.accept("not null")) {
    constraint.form = Form::kNotNull;
  } else if (parser.accept("references")) {
    parse_parent(parser, constraint);
  } else if (parser.accept("check")) {
    parse_check(parser, constraint);
  } else if (parser.accept("default")) {
    constraint.form = Form::kDefault;
    constraint.expression = expression_text(parser);
  } else if (constraint.name.empty()) {
    return std::nullopt;
  } else {
    parser.expected("a constraint");
  }
  parse_options(parser, constraint);
  return constraint;
}

bool at_table_constraint(const Parser& parser) {
  return parser.at("constraint") || parser.at("primary key") || parser.at("foreign key") ||
         parser.at("unique (") || parser.at("check (");
}

std::string parse_skewed_value(Parser& parser) {
  if (parser.peek().sort == Token::Sort::kString) return parser.string();
  if (parser.peek().sort != Token::Sort::kNumber && !parser.at("true") && !parser.at("false"))
    parser.expected("a constant");
  return parser.take().text;
}

std::vector<std::string> parse_skewed_values(Parser& parser) {
  if (!parser.accept("(")) return {parse_skewed_value(parser)};
  std::vector<std::string> values;
  do {
    values.push_back(parse_skewed_value(parser));
  } while (parser.accept(","));
  parser.expect(")");
  return values;
}

}  // namespace

bool accept_database(Parser& parser) {
  return parser.accept("database") || parser.accept("schema");
}

void refuse_other_objects(Parser& parser, std::string_view verb) {
  for (const char* object :
       {"temporary function", "function", "temporary macro", "index", "materialized view", "role",
        "resource plan", "trigger", "pool", "user mapping", "group mapping", "application mapping",
        "scheduled query", "connector", "remote database"}) {
    if (parser.at(object))
      parser.unsupported(absl::StrCat(verb, " ", absl::AsciiStrToUpper(object)));
  }
}

std::optional<std::string> string_after(Parser& parser, std::string_view words) {
  if (!parser.accept(words)) return std::nullopt;
  return parser.string();
}

ast::Subject parse_subject(Parser& parser) {
  ast::Subject subject;
  subject.table = parser.table_name();
  subject.partition = parse_partition_spec(parser);
  return subject;
}

ast::ColumnDefinition parse_column(Parser& parser, std::vector<ast::Constraint>& constraints) {
  ast::ColumnDefinition column;
  column.name = parser.name();
  column.type = parse_type(parser);
  while (auto constraint = parse_column_constraint(parser, column.name))
    constraints.push_back(std::move(*constraint));
  column.comment = string_after(parser, "comment");
  return column;
}

std::vector<ast::ColumnDefinition> parse_columns(Parser& parser,
                                                 std::vector<ast::Constraint>& constraints) {
  std::vector<ast::ColumnDefinition> columns;
  parser.expect("(");
  do {
    if (at_table_constraint(parser)) {
      constraints.push_back(parse_table_constraint(parser));
    } else {
      columns.push_back(parse_column(parser, constraints));
    }
  } while (parser.accept(","));
  parser.expect(")");
  return columns;
}

std::vector<ast::ColumnDefinition> parse_columns(Parser& parser) {
  const Place start = parser.peek().place;
  std::vector<ast::Constraint> constraints;
  std::vector<ast::ColumnDefinition> columns = parse_columns(parser, constraints);
  if (!constraints.empty())
    fail_at(start, ErrorKind::kInvalidInput, "These columns cannot have constraints");
  return columns;
}

ast::Constraint parse_table_constraint(Parser& parser) {
  ast::Constraint constraint;
  if (parser.accept("constraint")) constraint.name = parser.name();
  if (parser.accept("check")) {
    parse_check(parser, constraint);
  } else if (parser.accept("foreign key")) {
    constraint.columns = parser.names();
    parser.expect("references");
    parse_parent(parser, constraint);
  } else {
    constraint.form = parser.accept("unique") ? Form::kUnique : Form::kPrimaryKey;
    if (constraint.form == Form::kPrimaryKey) parser.expect("primary key");
    constraint.columns = parser.names();
  }
  parse_options(parser, constraint);
  return constraint;
}

int parse_bucket_count(Parser& parser) {
  const Place place = parser.peek().place;
  const std::int64_t count = parser.integer();
  if (count <= 0 || count > std::numeric_limits<int>::max())
    fail_at(place, ErrorKind::kInvalidInput, "A table cannot have ", count, " buckets");
  parser.expect("buckets");
  return static_cast<int>(count);
}

ast::Buckets parse_buckets(Parser& parser) {
  ast::Buckets buckets;
  buckets.columns = parser.names();
  if (parser.accept("sorted by (")) {
    do {
      ast::Buckets::Order& order = buckets.order.emplace_back();
      order.column = parser.name();
      order.is_descending = !parser.accept("asc") && parser.accept("desc");
      parser.accept(order.is_descending ? "nulls last" : "nulls first");
    } while (parser.accept(","));
    parser.expect(")");
  }
  parser.expect("into");
  buckets.count = parse_bucket_count(parser);
  return buckets;
}

ast::Skew parse_skew(Parser& parser) {
  ast::Skew skew;
  skew.columns = parser.names();
  parser.expect("on (");
  do {
    const Place place = parser.peek().place;
    skew.values.push_back(parse_skewed_values(parser));
    if (skew.values.back().size() != skew.columns.size())
      fail_at(place, ErrorKind::kInvalidInput, "There must be a value for each skewed column");
  } while (parser.accept(","));
  parser.expect(")");
  skew.has_directories = parser.accept("stored as directories");
  return skew;
}

void parse_view_query(Parser& parser, ast::CreateView& view) {
  const Place start = parser.peek().place;
  view.query = std::make_shared<ast::Query>(parse_query(parser));
  Place place = parser.since(start);
  view.query_text = parser.text_at(place);
  place.begin = 0;
  view.statement = parser.text_at(place);
}

}  // namespace skep::query::grammar
