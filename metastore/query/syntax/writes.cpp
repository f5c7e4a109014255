#include <absl/strings/ascii.h>

#include <array>
#include <utility>

#include "query/syntax/grammar.h"
#include "query/syntax/statement.h"

namespace skep::query {
namespace {

using ast::Expr;

void negate(Expr& number) {
  if (number.type.is_integer()) {
    number.value = {-number.value.integer()};
  } else if (number.type.is_floating()) {
    number.value = {-number.value.real()};
  } else if (!number.value.is_null()) {
    number.value = {-number.value.wide()};
  }
}

ast::PartitionValue parse_partition_value(Parser& parser) {
  ast::PartitionValue part{.place = parser.peek().place};
  part.key = parser.name();
  if (parser.at_any("= <> < <= > >=")) {
    part.comparison = parser.take().text;
    const bool is_negative = parser.peek(1).sort == Token::Sort::kNumber && parser.accept("-");
    part.value = parse_literal(parser);
    if (!part.value || !part.value->arguments.empty() ||
        (is_negative && !part.value->type.is_number()))
      parser.expected("a constant");
    if (is_negative) negate(*part.value);
  }
  part.place = parser.since(part.place);
  return part;
}

/// After DELIMITED.
ast::Properties parse_delimiters(Parser& parser) {
  constexpr auto kClauses = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"fields terminated by", "field.delim"},
      {"escaped by", "escape.delim"},
      {"collection items terminated by", "collection.delim"},
      {"map keys terminated by", "mapkey.delim"},
      {"lines terminated by", "line.delim"},
      {"null defined as", "serialization.null.format"},
  });
  ast::Properties properties;
  for (const auto& [words, key] : kClauses) {
    const Place place = parser.peek().place;
    if (!parser.accept(words)) continue;
    const std::string& value = properties[std::string(key)] = parser.string();
    if (key == "field.delim") properties["serialization.format"] = value;
    if (key == "line.delim" && value != "\n" && value != "10")
      fail_at(place, ErrorKind::kUnsupported, "LINES TERMINATED BY supports only '\\n'");
  }
  return properties;
}

void parse_serde_properties(Parser& parser, ast::Storage& storage) {
  if (!parser.accept("with serdeproperties") && !parser.accept("with properties")) return;
  for (auto& [key, value] : parser.properties()) storage.serde_properties[key] = std::move(value);
}

/// After STORED.
void parse_file_format(Parser& parser, ast::Storage& storage) {
  if (parser.accept("by")) {
    storage.handler = parser.string();
    parse_serde_properties(parser, storage);
    return;
  }
  parser.expect("as");
  if (!parser.accept("inputformat")) {
    storage.format = parser.name();
    return;
  }
  storage.input_format = parser.string();
  parser.expect("outputformat");
  storage.output_format = parser.string();
  for (const std::string_view ignored : {"inputdriver", "outputdriver"}) {
    if (parser.accept(ignored)) parser.string();
  }
}

void parse_table_and_partition(Parser& parser, ast::Destination& destination) {
  destination.table = parser.table_name();
  destination.partition = parse_partition_spec(parser);
  for (const ast::PartitionValue& part : destination.partition) {
    if (part.comparison != "=") fail_at(part.place, ErrorKind::kInvalidInput, "expected '='");
  }
}

ast::Destination parse_destination(Parser& parser) {
  ast::Destination destination{.place = parser.peek().place};
  parser.expect("insert");
  destination.overwrites = parser.accept("overwrite");
  if (!destination.overwrites && !parser.accept("into")) parser.expected("INTO or OVERWRITE");
  if (destination.overwrites && parser.at_any("local directory")) {
    destination.is_local = parser.accept("local");
    parser.expect("directory");
    destination.directory = parser.string();
    destination.storage = parse_storage(parser);
  } else {
    parser.accept("table");
    parse_table_and_partition(parser, destination);
    destination.if_not_exists = destination.overwrites && parser.accept("if not exists");
    if (parser.at("(") && !at_subquery(parser)) destination.columns = parser.names();
  }
  destination.place = parser.since(destination.place);
  return destination;
}

/// `from` is null unless it came first.
ast::Insert parse_insert(Parser& parser, const std::vector<ast::NamedQuery>& with,
                         const std::shared_ptr<const ast::From>& from) {
  ast::Insert insert;
  for (bool more = true; more; more = from && parser.at("insert")) {
    ast::Insert::Branch& branch = insert.branches.emplace_back(parse_destination(parser));
    branch.query = from ? parse_body(parser, from) : parse_query(parser);
    branch.query.with.insert(branch.query.with.begin(), with.begin(), with.end());
  }
  return insert;
}

ast::Load parse_load(Parser& parser) {
  ast::Load load;
  const Place start = parser.peek().place;
  parser.expect("load data");
  load.is_local = parser.accept("local");
  parser.expect("inpath");
  load.path = parser.string();
  load.destination.overwrites = parser.accept("overwrite");
  parser.expect("into table");
  parse_table_and_partition(parser, load.destination);
  if (parser.at("inputformat")) parser.unsupported("LOAD DATA with INPUTFORMAT");
  load.destination.place = parser.since(start);
  return load;
}

}  // namespace

ast::PartitionSpec parse_partition_spec(Parser& parser) {
  if (!parser.accept("partition (")) return {};
  ast::PartitionSpec spec = parse_list(parser, parse_partition_value);
  parser.expect(")");
  return spec;
}

ast::Storage parse_storage(Parser& parser) {
  ast::Storage storage{.place = parser.peek().place};
  if (parser.accept("row format")) {
    storage.is_delimited = parser.accept("delimited");
    if (storage.is_delimited) {
      storage.serde_properties = parse_delimiters(parser);
    } else {
      if (!parser.accept("serde")) parser.expected("DELIMITED or SERDE");
      storage.serde = parser.string();
      parse_serde_properties(parser, storage);
    }
  }
  if (parser.accept("stored")) parse_file_format(parser, storage);
  storage.place = parser.since(storage.place);
  return storage;
}

ast::Dml parse_dml(Parser& parser) {
  if (parser.at_any("update delete merge import export grant revoke lock unlock start commit "
                    "rollback abort kill repl reload"))
    parser.unsupported(absl::AsciiStrToUpper(parser.peek().text));
  if (parser.at("load")) return parse_load(parser);
  if (!parser.at_any("select with from insert values ( map reduce")) parser.expected("a statement");
  const Place start = parser.peek().place;
  std::vector<ast::NamedQuery> with = parse_with(parser);
  std::shared_ptr<const ast::From> from;
  if (parser.accept("from")) from = std::make_shared<ast::From>(parse_from(parser));
  if (parser.at("insert")) return parse_insert(parser, with, from);
  return parse_query_after(parser, start, std::move(with), std::move(from));
}

}  // namespace skep::query
