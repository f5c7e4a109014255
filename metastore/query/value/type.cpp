#include "query/value/type.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"

namespace skep::query {
namespace {

constexpr int kMaxNesting = 100;

/// In the order of `Kind`.
constexpr std::array<std::string_view, 20> kNames = {"void",
                                                     "boolean",
                                                     "tinyint",
                                                     "smallint",
                                                     "int",
                                                     "bigint",
                                                     "decimal",
                                                     "float",
                                                     "double",
                                                     "string",
                                                     "char",
                                                     "varchar",
                                                     "binary",
                                                     "date",
                                                     "timestamp",
                                                     "interval_year_month",
                                                     "interval_day_time",
                                                     "array",
                                                     "map",
                                                     "struct"};

std::optional<Kind> kind_named(std::string_view name) {
  if (name == "integer") return Kind::kInt;
  if (name == "numeric") return Kind::kDecimal;
  if (name == "double precision") return Kind::kDouble;
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Kind>(found - kNames.begin());
}

/// Splits at the commas that are not inside brackets or backquotes.
std::vector<std::string_view> split_members(std::string_view text) {
  std::vector<std::string_view> members;
  int depth = 0;
  bool is_quoted = false;
  size_t start = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '`') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (text[i] == '<' || text[i] == '(') ++depth;
    if (text[i] == '>' || text[i] == ')') --depth;
    if (text[i] != ',' || depth != 0) continue;
    members.push_back(absl::StripAsciiWhitespace(text.substr(start, i - start)));
    start = i + 1;
  }
  members.push_back(absl::StripAsciiWhitespace(text.substr(start)));
  return members;
}

std::optional<Type> sized_type(Kind kind, const std::vector<std::string_view>& sizes) {
  const auto size = [&](size_t i, int missing) {
    return i < sizes.size() ? parse_integer(sizes[i]).value_or(-1) : missing;
  };
  const std::int64_t first = size(0, kind == Kind::kDecimal ? 10 : -1);
  const std::int64_t second = size(1, 0);
  if (first < 1 || first > (kind == Kind::kDecimal ? kMaxPrecision : kLongestVarchar) ||
      second < 0 || second > first) {
    return std::nullopt;
  }
  if (kind != Kind::kDecimal) return Type::bounded(kind, static_cast<int>(first));
  return Type::decimal(static_cast<int>(first), static_cast<int>(second));
}

Type parse(std::string_view text, int depth);

std::optional<Type> struct_type(const std::vector<std::string_view>& members, int depth) {
  std::vector<Field> fields;
  for (const std::string_view member : members) {
    const bool is_quoted = member.starts_with('`');
    const size_t colon = member.find(':', is_quoted ? member.find('`', 1) : 0);
    if (colon == std::string_view::npos) return std::nullopt;
    std::string_view name = absl::StripAsciiWhitespace(member.substr(0, colon));
    if (is_quoted) name = name.substr(1, name.size() - 2);
    fields.push_back({std::string(name), parse(member.substr(colon + 1), depth + 1)});
  }
  if (fields.empty()) return std::nullopt;
  return Type::structure(std::move(fields));
}

std::optional<Type> known_type(std::string_view text, int depth) {
  const size_t open = std::min(text.find_first_of("<("), text.size());
  const auto kind = kind_named(lower_case(absl::StripAsciiWhitespace(text.substr(0, open))));
  if (!kind || depth > kMaxNesting) return std::nullopt;
  std::vector<std::string_view> members;
  if (open < text.size()) {
    if (!text.ends_with(text[open] == '<' ? '>' : ')')) return std::nullopt;
    members = split_members(text.substr(open + 1, text.size() - open - 2));
  }
  switch (*kind) {
    case Kind::kDecimal:
    case Kind::kChar:
    case Kind::kVarchar:
      return sized_type(*kind, members);
    case Kind::kArray:
      if (members.size() != 1) return std::nullopt;
      return Type::array(parse(members[0], depth + 1));
    case Kind::kMap:
      if (members.size() != 2) return std::nullopt;
      return Type::map(parse(members[0], depth + 1), parse(members[1], depth + 1));
    case Kind::kStruct:
      return struct_type(members, depth);
    default:
      return members.empty() ? std::optional<Type>(*kind) : std::nullopt;
  }
}

Type parse(std::string_view text, int depth) {
  text = absl::StripAsciiWhitespace(text);
  std::optional<Type> known = known_type(text, depth);
  return known ? std::move(*known) : Type::opaque(std::string(text));
}

}  // namespace

Type Type::decimal(int precision, int scale) {
  Type type(Kind::kDecimal);
  type.precision = precision;
  type.scale = scale;
  return type;
}

Type Type::bounded(Kind kind, int length) {
  Type type(kind);
  type.precision = length;
  return type;
}

Type Type::array(Type element) {
  Type type(Kind::kArray);
  type.fields.push_back({"element", std::move(element)});
  return type;
}

Type Type::map(Type key, Type value) {
  Type type = array(structure({{"key", std::move(key)}, {"value", std::move(value)}}));
  type.kind = Kind::kMap;
  return type;
}

Type Type::structure(std::vector<Field> fields) {
  Type type(Kind::kStruct);
  type.fields = std::move(fields);
  return type;
}

Type Type::opaque(std::string spelling) {
  Type type(Kind::kOpaque);
  type.spelling = std::move(spelling);
  return type;
}

bool Type::operator==(const Type& other) const = default;

std::string Type::name() const {
  if (kind == Kind::kOpaque) return spelling;
  const std::string_view base = kNames.at(static_cast<size_t>(kind));
  switch (kind) {
    case Kind::kDecimal:
      return absl::StrCat(base, "(", precision, ",", scale, ")");
    case Kind::kChar:
    case Kind::kVarchar:
      return absl::StrCat(base, "(", precision, ")");
    case Kind::kArray:
      return absl::StrCat(base, "<", element().name(), ">");
    case Kind::kMap:
      return absl::StrCat(base, "<", key().name(), ",", value().name(), ">");
    case Kind::kStruct: {
      const auto member = [](std::string* out, const Field& field) {
        absl::StrAppend(out, field.name, ":", field.type.name());
      };
      return absl::StrCat(base, "<", absl::StrJoin(fields, ",", member), ">");
    }
    default:
      return std::string(base);
  }
}

bool Type::holds(Kind wanted) const {
  return kind == wanted ||
         std::ranges::any_of(fields, [&](const Field& field) { return field.type.holds(wanted); });
}

const Type& Type::element() const { return fields.at(0).type; }
const Type& Type::key() const { return element().fields.at(0).type; }
const Type& Type::value() const { return element().fields.at(1).type; }

Type stored_type(std::string_view text) { return parse(text, 0); }

}  // namespace skep::query
