#include <absl/strings/str_join.h>

#include <array>
#include <utility>

#include "query/syntax/grammar.h"

namespace skep::query {
namespace {

constexpr auto kPlainTypes = std::to_array<std::pair<std::string_view, Kind>>({
    {"boolean", Kind::kBoolean},
    {"tinyint", Kind::kTinyint},
    {"smallint", Kind::kSmallint},
    {"int", Kind::kInt},
    {"integer", Kind::kInt},
    {"bigint", Kind::kBigint},
    {"float", Kind::kFloat},
    {"double precision", Kind::kDouble},
    {"double", Kind::kDouble},
    {"string", Kind::kString},
    {"binary", Kind::kBinary},
    {"date", Kind::kDate},
    {"timestamp", Kind::kTimestamp},
});

int parse_size(Parser& parser, std::string_view what, int least, int most) {
  const Place place = parser.peek().place;
  const std::int64_t size = parser.integer();
  if (size < least || size > most)
    fail_at(place, ErrorKind::kInvalidInput, what, " must be from ", least, " to ", most);
  return static_cast<int>(size);
}

Type parse_decimal(Parser& parser) {
  parser.take();
  if (!parser.accept("(")) return Type::decimal(10, 0);
  const int precision = parse_size(parser, "a decimal's precision", 1, kMaxPrecision);
  const int scale =
      parser.accept(",") ? parse_size(parser, "this decimal's scale", 0, precision) : 0;
  parser.expect(")");
  return Type::decimal(precision, scale);
}

Type parse_bounded(Parser& parser, Kind kind, int longest) {
  parser.expect("(");
  const int length = parse_size(parser, "the length", 1, longest);
  parser.expect(")");
  return Type::bounded(kind, length);
}

Field parse_field(Parser& parser) {
  const Token& token = parser.peek();
  parser.name();
  // The catalog keeps the case of a field's name, which Hive prints for a Parquet table.
  Field field{.name = token.sort == Token::Sort::kWord ? std::string(parser.text_at(token.place))
                                                       : token.text};
  parser.expect(":");
  field.type = parse_type(parser);
  if (parser.accept("comment")) parser.string();
  return field;
}

Type parse_map(Parser& parser) {
  const Place place = parser.peek().place;
  Type key = parse_type(parser);
  if (!key.is_primitive())
    fail_at(place, ErrorKind::kInvalidInput, "a map's key cannot be ", key.name());
  parser.expect(",");
  return Type::map(std::move(key), parse_type(parser));
}

/// What is between `<` and `>`.
Type parse_members(Parser& parser, std::string_view name) {
  if (name == "array") return Type::array(parse_type(parser));
  if (name == "map") return parse_map(parser);
  if (name == "struct") return Type::structure(parse_list(parser, parse_field));
  const auto spell = [](std::string* out, const Type& type) { out->append(type.name()); };
  return Type::opaque(
      absl::StrCat("uniontype<", absl::StrJoin(parse_list(parser, parse_type), ",", spell), ">"));
}

}  // namespace

Type parse_type(Parser& parser) {
  const Parser::Deeper deeper(parser);
  if (parser.accept("timestamp with local time zone") || parser.accept("timestamplocaltz"))
    return Type::opaque("timestamp with local time zone");
  for (const auto& [words, kind] : kPlainTypes) {
    if (parser.accept(words)) return kind;
  }
  if (parser.at_any("decimal dec numeric")) return parse_decimal(parser);
  if (parser.accept("char")) return parse_bounded(parser, Kind::kChar, kLongestChar);
  if (parser.accept("varchar")) return parse_bounded(parser, Kind::kVarchar, kLongestVarchar);
  if (!parser.at_any("array map struct uniontype")) parser.expected("a type");
  const std::string_view name = parser.take().text;
  parser.expect("<");
  Type type = parse_members(parser, name);
  parser.expect(">");
  return type;
}

}  // namespace skep::query
