#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "base/error.h"
#include "query/functions/coercion.h"
#include "query/functions/collections/constructors.h"
#include "query/functions/collections/generators.h"
#include "query/functions/kernels.h"
#include "query/value/order.h"

namespace skep::query {
namespace {

// Of every `step`th argument from `first`. Where nothing says otherwise it is string.
Type shared_type(const Call& call, size_t first, size_t step) {
  Type shared;
  for (size_t i = first; i < call.arguments.size(); i += step) {
    const std::optional<Type> wider = common_type(shared, call.arguments[i].type);
    if (!wider) call.wrong_type(i, shared.name());
    shared = *wider;
  }
  return shared.kind == Kind::kVoid ? Kind::kString : shared;
}

void expect_pairs(const Call& call) {
  if (call.arguments.size() % 2 != 0) {
    fail(ErrorKind::kInvalidInput, call.name, " takes an even number of arguments");
  }
}

const Term& array_argument(const Call& call) {
  if (call.arguments[0].type.kind != Kind::kArray) call.wrong_type(0, "an array");
  return call.arguments[0];
}

Term make_array(const Call& call) {
  const Type array = Type::array(shared_type(call, 0, 1));
  std::vector<std::string> elements;
  elements.reserve(call.arguments.size());
  for (const Term& argument : call.arguments) {
    elements.push_back(cast(call.environment, argument, array.element()).sql);
  }
  return native_function(call, array, sql_array(elements, array));
}

// A key that is repeated keeps its first place and takes its last value.
Value entries_of(const Value::List& pairs) {
  Value::List entries;
  for (size_t i = 0; i < pairs.size(); i += 2) {
    const auto found = std::ranges::find_if(
        entries, [&](const Value& other) { return other.list()[0] == pairs[i]; });
    Value& entry = found == entries.end() ? entries.emplace_back() : *found;
    entry.data = Value::List{pairs[i], pairs[i + 1]};
  }
  return {std::move(entries)};
}

Term make_map(const Call& call) {
  expect_pairs(call);
  const Type key = shared_type(call, 0, 2);
  const Type value = shared_type(call, 1, 2);
  if (!key.is_primitive()) call.wrong_type(0, "a key of a primitive type");
  std::vector<Term> pairs;
  pairs.reserve(call.arguments.size());
  for (const Term& argument : call.arguments) {
    pairs.push_back(cast(call.environment, argument, pairs.size() % 2 == 0 ? key : value));
  }
  return value_function(call, Type::map(key, value), pairs, entries_of);
}

Term make_struct(const Call& call) {
  call.expect(1, SIZE_MAX);
  std::vector<Field> fields;
  fields.reserve(call.arguments.size());
  for (const Term& argument : call.arguments) {
    fields.push_back({absl::StrCat("col", fields.size() + 1), argument.type});
  }
  return native_function(call, Type::structure(std::move(fields)),
                         sql_struct(sql_of(call.arguments)));
}

std::string name_argument(const Call& call, size_t index) {
  const Value name = call.constant(index, Kind::kString);
  if (name.is_null()) call.wrong_type(index, "the name of a field");
  return absl::AsciiStrToLower(name.text());
}

Term make_named_struct(const Call& call) {
  call.expect(2, SIZE_MAX);
  expect_pairs(call);
  std::vector<Field> fields;
  std::vector<std::string> members;
  for (size_t i = 0; i < call.arguments.size(); i += 2) {
    fields.push_back({name_argument(call, i), call.arguments[i + 1].type});
    members.push_back(call.arguments[i + 1].sql);
  }
  return native_function(call, Type::structure(std::move(fields)), sql_struct(members));
}

Term element_at(const Call& call) {
  call.expect(2);
  const Term& all = call.arguments[0];
  if (all.type.kind == Kind::kMap) {
    return native_function(
        call, all.type.value(),
        absl::StrCat("map_extract_value(", all.sql, ", ", call.as(1, all.type.key()).sql, ")"));
  }
  if (all.type.kind != Kind::kArray) call.wrong_type(0, "an array or a map");
  // DuckDB counts from 1, has nothing at 0, and counts from the end below that.
  return native_function(call, all.type.element(),
                         absl::StrCat("list_extract(", all.sql, ", greatest(CAST(",
                                      call.as(1, Kind::kInt).sql, " AS BIGINT) + 1, 0))"));
}

Term size_of(const Call& call) {
  call.expect(1);
  const Term& all = call.arguments[0];
  if (all.type.kind == Kind::kVoid) return literal({std::int64_t{-1}}, Kind::kInt);
  const bool is_map = all.type.kind == Kind::kMap;
  if (!is_map && all.type.kind != Kind::kArray) call.wrong_type(0, "an array or a map");
  const std::string count = absl::StrCat(is_map ? "cardinality(" : "len(", all.sql, ")");
  return native_function(call, Kind::kInt, "coalesce(" + sql_cast(count, Kind::kInt) + ", -1)");
}

Term array_contains(const Call& call) {
  call.expect(2);
  const Term& array = array_argument(call);
  const Type& element = array.type.element();
  const Term& wanted = call.arguments[1];
  if (element.holds(Kind::kMap)) call.wrong_type(0, "an array without maps");
  if (wanted.type != element && wanted.type.kind != Kind::kVoid) call.wrong_type(1, element.name());
  return native_function(call, Kind::kBoolean,
                         absl::StrCat("coalesce(list_contains(", array.sql, ", ",
                                      cast(call.environment, wanted, element).sql, "), false)"));
}

// The other arguments are passed only to tell one order from another.
Term sorted(const Call& call, std::function<bool(const Value&, const Value&)> precedes) {
  return value_function(call, call.arguments[0].type, call.arguments,
                        [precedes = std::move(precedes)](const Value::List& arguments) -> Value {
                          if (arguments[0].is_null()) return {};
                          Value::List elements = arguments[0].list();
                          std::ranges::stable_sort(elements, precedes);
                          return {std::move(elements)};
                        });
}

Term sort_array(const Call& call) {
  call.expect(1);
  return sorted(
      call, [type = array_argument(call).type.element()](const Value& left, const Value& right) {
        return compare(left, right, type) < 0;
      });
}

Value member(const Value& structure, size_t index) {
  return structure.is_null() ? Value{} : structure.list()[index];
}

Term sort_array_by(const Call& call) {
  call.expect(2, SIZE_MAX);
  const Type& element = array_argument(call).type.element();
  if (element.kind != Kind::kStruct) call.wrong_type(0, "an array of structs");
  std::vector<size_t> keys;
  bool is_descending = false;
  for (size_t i = 1; i < call.arguments.size(); ++i) {
    const std::string name = name_argument(call, i);
    const std::string_view word = absl::StripAsciiWhitespace(name);
    if (i > 1 && i + 1 == call.arguments.size() && (word == "asc" || word == "desc")) {
      is_descending = word == "desc";
      break;
    }
    const auto found = std::ranges::find_if(element.fields, [&name](const Field& field) {
      return absl::EqualsIgnoreCase(field.name, name);
    });
    if (found == element.fields.end()) {
      fail(ErrorKind::kInvalidInput, call.name, ": ", element.name(), " has no field ", name);
    }
    keys.push_back(static_cast<size_t>(found - element.fields.begin()));
  }
  return sorted(call, [element, keys, is_descending](const Value& left, const Value& right) {
    for (const size_t key : keys) {
      const int order = compare(member(left, key), member(right, key), element.fields[key].type);
      if (order != 0) return (order > 0) == is_descending;
    }
    return false;
  });
}

// A null map has none. DuckDB's functions have the same names.
Term map_members(const Call& call) {
  call.expect(1);
  const Term& map = call.arguments[0];
  if (map.type.kind != Kind::kMap) call.wrong_type(0, "a map");
  const bool wants_keys = call.name == "map_keys";
  return native_function(call, Type::array(wants_keys ? map.type.key() : map.type.value()),
                         absl::StrCat("coalesce(", call.name, "(", map.sql, "), [])"));
}

}  // namespace

std::vector<Function> collection_functions() {
  std::vector<Function> functions = {
      {"array", "array(value, ...) - An array of the values.", make_array},
      {"map", "map(key, value, ...) - A map of the pairs.", make_map},
      {"struct", "struct(value, ...) - A struct whose fields are col1, col2 and so on.",
       make_struct},
      {"named_struct", "named_struct(name, value, ...) - A struct with those fields.",
       make_named_struct},
      {"index", "index(array, n), index(map, key) - The same as array[n], from 0, or map[key].",
       element_at},
      {"size", "size(array | map) - The number of elements or entries, or -1 for null.", size_of},
      {"array_contains", "array_contains(array, value) - Whether an element equals the value.",
       array_contains},
      {"sort_array", "sort_array(array) - The elements in rising order, nulls first.", sort_array},
      {"sort_array_by",
       "sort_array_by(array, field, ...[, 'ASC' | 'DESC']) - The structs in the order of those "
       "fields.",
       sort_array_by},
      {"map_keys", "map_keys(map) - An array of the keys.", map_members},
      {"map_values", "map_values(map) - An array of the values.", map_members},
  };
  std::ranges::copy(generator_functions(), std::back_inserter(functions));
  return functions;
}

}  // namespace skep::query
