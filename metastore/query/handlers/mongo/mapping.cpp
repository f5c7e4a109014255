#include "query/handlers/mongo/mapping.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "query/handlers/mongo/document.h"

namespace skep::query::mongo {
namespace {

using Path = std::vector<std::string>;
/// By the names of a column and of its fields, with dots.
using Rules = std::map<std::string, Path>;

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(ErrorKind::kInvalidInput, kMappingKey, " ", parts...);
}

bool is_special(const std::string& part) {
  return part.starts_with('$') || part.find_first_not_of("0123456789") == std::string::npos;
}

/// A rule for a struct's field also says where the structs around it are.
void add_rule(Rules& rules, const std::string& name, const std::string& field) {
  Path names = absl::StrSplit(lower_case(name), '.');
  Path path = absl::StrSplit(field, '.');
  if (std::ranges::count(path, "") > 0 || absl::StrContains(field, '\0'))
    refuse("maps '", name, "' to '", printable(field), "', which is not the name of a field");
  if (names.size() > 1 && names.size() != path.size())
    refuse("maps '", name, "' to '", field, "', which is not of the same depth");
  for (; !names.empty(); names.pop_back(), path.pop_back()) {
    const auto [rule, is_new] = rules.try_emplace(absl::StrJoin(names, "."), path);
    if (!is_new && rule->second != path) refuse("maps '", rule->first, "' to two fields");
  }
}

Rules read_rules(std::string_view json) {
  Rules rules;
  if (json.empty()) return rules;
  const Document document = Document::parse(std::string(json), kMappingKey);
  bson_iter_t entry;
  for (bson_iter_init(&entry, document.get()); bson_iter_next(&entry);) {
    const std::string name = bson_iter_key(&entry);
    if (!BSON_ITER_HOLDS_UTF8(&entry)) refuse("must map '", name, "' to a string");
    const auto& text = bson_iter_value(&entry)->value.v_utf8;
    add_rule(rules, name, {text.str, text.len});
  }
  return rules;
}

/// Takes out the rules that it uses. `outer` is empty for a column.
MappedField map_field(const Field& field, const std::string& outer, Rules& rules) {
  const std::string name = outer + lower_case(field.name);
  MappedField mapped{.name = name, .type = field.type, .path = {lower_case(field.name)}};
  if (auto rule = rules.extract(name))
    mapped.path = outer.empty() ? rule.mapped() : Path{rule.mapped().back()};
  const Type* type = &field.type;
  while (type->kind == Kind::kArray || type->kind == Kind::kMap)
    type = type->kind == Kind::kArray ? &type->element() : &type->value();
  for (const Field& member : type->fields)
    mapped.members.push_back(map_field(member, name + ".", rules));
  return mapped;
}

void check_column(const MappedField& column) {
  if (std::ranges::any_of(std::array{Kind::kOpaque, Kind::kYearMonth, Kind::kDayTime},
                          [&](Kind kind) { return column.type.holds(kind); })) {
    fail(ErrorKind::kUnsupported, "The column ", column.name, " has the type ", column.type.name(),
         ", which is not supported for MongoDB");
  }
  if (column.path[0].starts_with('$')) {
    fail(ErrorKind::kUnsupported, "The field of column ", column.name,
         " starts with $, which is not supported");
  }
}

}  // namespace

std::string MappedField::plain_path() const {
  return absl::StrJoin(path.begin(), std::find_if(path.begin() + 1, path.end(), is_special), ".");
}

bool MappedField::has_plain_path() const {
  return std::none_of(path.begin() + 1, path.end(), is_special);
}

Mapping map_columns(const std::vector<Field>& columns, std::string_view json) {
  Rules rules = read_rules(json);
  Mapping mapping;
  for (const Field& column : columns)
    check_column(mapping.emplace_back(map_field(column, "", rules)));
  if (!rules.empty()) {
    refuse("names '", rules.begin()->first,
           "', which is neither a column of the table nor a field of one");
  }
  return mapping;
}

}  // namespace skep::query::mongo
