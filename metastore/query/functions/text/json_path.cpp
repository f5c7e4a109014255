// `get_json_object` and `json_tuple`.

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "query/functions/kernels.h"
#include "query/functions/text/json_tree.h"
#include "query/functions/text/text.h"

namespace skep::query::strings {
namespace {

using Shape = Json::Shape;

Json array_of(std::vector<Json> items) {
  Json array;
  if (!items.empty()) array.shape = Shape::kArray;
  array.items = std::move(items);
  return array;
}

Json take_member(Json& object, std::string_view key) {
  const auto found = std::ranges::find(object.items, key, &Json::name);
  return object.shape == Shape::kObject && found != object.items.end() ? std::move(*found) : Json{};
}

/// Of an array: the members of its objects, where those that are arrays are spliced in.
Json by_key(Json json, std::string_view key) {
  if (json.shape != Shape::kArray) return take_member(json, key);
  std::vector<Json> found;
  for (Json& item : json.items) {
    Json member = take_member(item, key);
    if (member.shape == Shape::kArray) {
      std::ranges::move(member.items, std::back_inserter(found));
    } else if (member.shape != Shape::kNull) {
      found.push_back(std::move(member));
    }
  }
  return array_of(std::move(found));
}

/// `index` is `*` or digits.
std::vector<Json> by_index(std::vector<Json> arrays, std::string_view index) {
  const auto place = parse_integer(index);
  std::vector<Json> found;
  for (Json& array : arrays) {
    if (array.shape != Shape::kArray) continue;
    if (index == "*") {
      std::ranges::move(array.items, std::back_inserter(found));
    } else if (place && *place < std::ssize(array.items)) {
      found.push_back(std::move(array.items[static_cast<size_t>(*place)]));
    }
  }
  return found;
}

/// Hive applies each `[1]` or `[*]` in a step, and passes over anything else.
Json by_indexes(Json json, std::string_view step) {
  if (step.find('[') == std::string_view::npos) return json;
  std::vector<Json> found;
  found.push_back(std::move(json));
  for (size_t open = step.find('['); open != std::string_view::npos; open = step.find('[')) {
    step.remove_prefix(open + 1);
    const std::string_view index = step.substr(0, step.find(']'));
    if (index.empty() || index.size() == step.size()) continue;
    if (index == "*" || std::ranges::all_of(index, absl::ascii_isdigit)) {
      found = by_index(std::move(found), index);
    }
  }
  return found.size() == 1 ? std::move(found[0]) : array_of(std::move(found));
}

bool is_in_key(unsigned char byte) {
  return absl::ascii_isalnum(byte) || absl::ascii_isspace(byte) || byte == '_' || byte == '-' ||
         byte == ':';
}

MaybeText at_path(std::string_view text, std::string_view path) {
  Json json = Json::read(text);
  if (path == "$") return json.shape >= Shape::kArray ? json.extracted() : std::nullopt;
  if (!path.starts_with("$.") && !path.starts_with("$[")) return std::nullopt;
  path.remove_prefix(path[1] == '.' ? 2 : 1);
  bool has_key = !path.starts_with('[');
  if (json.shape != (has_key ? Shape::kObject : Shape::kArray)) return std::nullopt;
  for (const std::string_view step : absl::StrSplit(path, '.')) {
    if (std::exchange(has_key, true)) {
      const std::string_view key(step.begin(), std::ranges::find_if_not(step, is_in_key));
      if (key.empty()) return std::nullopt;
      json = by_key(std::move(json), key);
    }
    json = by_indexes(std::move(json), step);
  }
  return json.extracted();
}

Term get_json_object(const Call& call) {
  call.expect(2);
  return row_function(
      call, Kind::kString, {call.as(0, Kind::kString), call.as(1, Kind::kString)},
      [](std::string_view text, std::string_view path) { return at_path(text, path); });
}

Term json_tuple(const Call& call) {
  call.expect(2, SIZE_MAX);
  return value_function(
      call, single_row_type(call.arguments.size() - 1), each_argument(call, only_text),
      [](const Value::List& in) {
        const Json json = in[0].is_null() ? Json{} : Json::read(in[0].text());
        Value::List row;
        for (const Value& key : std::span(in).subspan(1)) {
          const Json* found = key.is_null() ? nullptr : json.member(key.text());
          row.push_back(found != nullptr ? text_value(found->extracted()) : Value{});
        }
        return single_row(std::move(row));
      });
}

}  // namespace

std::vector<Function> json_functions() {
  return {
      {"get_json_object", "get_json_object(json, path) - what is at a path such as $.a[0].b",
       get_json_object},
      {"json_tuple", "json_tuple(json, key, ...) - a row of the members with those keys",
       json_tuple, Function::Role::kGenerator},
  };
}

}  // namespace skep::query::strings
