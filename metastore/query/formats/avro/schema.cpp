#include "query/formats/avro/schema.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "model/avro_schema.h"
#include "query/formats/avro/binary.h"
#include "query/formats/text/charset.h"

namespace skep::query::avro {
namespace {

using nlohmann::json;

constexpr auto kShapeNames =
    std::to_array<std::string_view>({"null", "boolean", "int", "long", "float", "double", "bytes",
                                     "string", "fixed", "enum", "array", "map", "record", "union"});

json parse_json(std::string_view text) {
  return json::parse(text, nullptr, true, /*ignore_comments=*/true);
}

/// A default spells each byte as the character of that number.
std::string bytes_of(const json& value) {
  return std::string(Charset("ISO-8859-1").from_utf8(value.get<std::string>()));
}

void append_default(std::string& out, const json& value, const Schema& schema);

void append_default_items(std::string& out, const json& value, const Schema& schema) {
  if (!value.empty()) append_long(out, std::ssize(value));
  for (const auto& item : value.items()) {
    if (schema.shape == Shape::kMap) append_bytes(out, item.key());
    append_default(out, item.value(), *schema.members.front().schema);
  }
  append_long(out, 0);
}

void append_default(std::string& out, const json& value, const Schema& schema) {
  switch (schema.shape) {
    case Shape::kNull:
      return;
    case Shape::kBoolean:
      append_raw(out, value.get<bool>());
      return;
    case Shape::kInt:
    case Shape::kLong:
      append_long(out, value.get<std::int64_t>());
      return;
    case Shape::kFloat:
      append_raw(out, value.get<float>());
      return;
    case Shape::kDouble:
      append_raw(out, value.get<double>());
      return;
    case Shape::kBytes:
      append_bytes(out, bytes_of(value));
      return;
    case Shape::kString:
      append_bytes(out, value.get<std::string>());
      return;
    case Shape::kFixed:
      out += bytes_of(value);
      return;
    case Shape::kEnum:
      append_long(out, std::ranges::find(schema.symbols, value.get<std::string>()) -
                           schema.symbols.begin());
      return;
    case Shape::kArray:
    case Shape::kMap:
      append_default_items(out, value, schema);
      return;
    case Shape::kRecord:
      for (const Member& field : schema.members) {
        if (field.fallback && !value.contains(field.name)) {
          out += *field.fallback;
        } else {
          append_default(out, value.at(field.name), *field.schema);
        }
      }
      return;
    case Shape::kUnion:
      append_default(out, value, append_branch(out, schema, value.is_null()));
      return;
  }
}

/// Avro's tools let a default of the wrong type pass until it is needed.
std::optional<std::string> encoded_default(const json& field, const Schema& schema) {
  if (!field.contains("default")) return std::nullopt;
  try {
    std::string encoded;
    append_default(encoded, field.at("default"), schema);
    return encoded;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void set_logical_type(Schema& schema, const json& source) {
  const std::string logical = lower_case(source.value("logicalType", ""));
  if (logical == "decimal") {
    const json scale = source.value("scale", json(0));
    const std::int64_t digits = scale.is_string()
                                    ? parse_integer(scale.get<std::string>()).value_or(-1)
                                    : scale.get<std::int64_t>();
    if (digits < 0 || digits > kMaxPrecision)
      fail(ErrorKind::kUnsupported, "An Avro decimal's scale must be from 0 to ", kMaxPrecision);
    schema.scale = static_cast<int>(digits);
  }
  if (logical.ends_with("timestamp-millis")) schema.nanos_per_tick = 1'000'000;
  if (logical.ends_with("timestamp-micros")) schema.nanos_per_tick = 1'000;
  if (logical.ends_with("timestamp-nanos")) schema.nanos_per_tick = 1;
  schema.is_local = logical.starts_with("local-");
}

/// For a schema that `avro_columns` has accepted.
class Parser {
 public:
  SchemaPtr parse(const json& source, const std::string& space) {
    if (source.is_string()) return by_name(source, space);
    Schema schema;
    if (source.is_array()) {
      schema.shape = Shape::kUnion;
      for (const json& branch : source) schema.members.push_back({parse(branch, space)});
      return std::make_shared<Schema>(std::move(schema));
    }
    const json& type = source.at("type");
    const auto* known =
        std::ranges::find(kShapeNames, type.is_string() ? type.get<std::string>() : "");
    if (known == kShapeNames.end()) return parse(type, space);
    schema.shape = static_cast<Shape>(known - kShapeNames.begin());
    set_logical_type(schema, source);
    if (type == "array") schema.members.push_back({parse(source.at("items"), space)});
    if (type == "map") schema.members.push_back({parse(source.at("values"), space)});
    if (type == "record" || type == "enum" || type == "fixed") return define(schema, source, space);
    return std::make_shared<Schema>(std::move(schema));
  }

 private:
  SchemaPtr define(Schema schema, const json& source, const std::string& outer) {
    std::string name = source.at("name");
    if (!absl::StrContains(name, '.')) {
      const json space = source.value("namespace", json());
      name = absl::StrCat(space.is_string() ? space.get<std::string>() : outer, ".", name);
    }
    if (schema.shape == Shape::kFixed) schema.size = source.at("size");
    if (schema.shape == Shape::kEnum) schema.symbols = source.at("symbols");
    if (schema.shape == Shape::kRecord) {
      for (const json& field : source.at("fields")) {
        const SchemaPtr type = parse(field.at("type"), name.substr(0, name.rfind('.')));
        schema.members.push_back({.schema = type,
                                  .name = field.at("name"),
                                  .aliases = field.value("aliases", std::vector<std::string>()),
                                  .fallback = encoded_default(field, *type)});
      }
    }
    return named_[name] = std::make_shared<Schema>(std::move(schema));
  }

  SchemaPtr by_name(const std::string& name, const std::string& space) {
    const auto* known = std::ranges::find(kShapeNames, name);
    const auto shape = static_cast<Shape>(known - kShapeNames.begin());
    if (shape < Shape::kFixed) return std::make_shared<Schema>(Schema{.shape = shape});
    for (const std::string& full : {name, absl::StrCat(space, ".", name), "." + name})
      if (named_.contains(full)) return named_.at(full);
    fail(ErrorKind::kFailed, "The Avro schema uses a type that it does not define");
  }

  std::map<std::string, SchemaPtr> named_;
};

class Generator {
 public:
  json record(const std::string& name, const std::vector<Field>& fields) {
    json list = json::array();
    for (const Field& field : fields) {
      const auto is_legal = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
      if (!std::ranges::all_of(field.name, is_legal) || absl::ascii_isdigit(field.name[0]))
        fail(ErrorKind::kInvalidInput, "Avro does not allow the name '", field.name, "'");
      list.push_back({{"name", field.name}, {"type", nullable(field.type)}, {"default", nullptr}});
    }
    return {{"type", "record"}, {"name", name}, {"fields", list}};
  }

 private:
  json nullable(const Type& type) {
    return type.kind == Kind::kVoid ? json("null") : json::array({"null", plain(type)});
  }

  json plain(const Type& type) {
    switch (type.kind) {
      case Kind::kBoolean:
      case Kind::kInt:
      case Kind::kFloat:
      case Kind::kDouble:
      case Kind::kString:
        return type.name();
      case Kind::kTinyint:
      case Kind::kSmallint:
        return "int";
      case Kind::kBigint:
        return "long";
      case Kind::kBinary:
        return "bytes";
      case Kind::kDecimal:
        return {{"type", "bytes"},
                {"logicalType", "decimal"},
                {"precision", type.precision},
                {"scale", type.scale}};
      case Kind::kChar:
      case Kind::kVarchar:
        return {{"type", "string"},
                {"logicalType", type.kind == Kind::kChar ? "char" : "varchar"},
                {"maxLength", type.precision}};
      case Kind::kDate:
        return {{"type", "int"}, {"logicalType", "date"}};
      case Kind::kTimestamp:
        return {{"type", "long"}, {"logicalType", "timestamp-millis"}};
      case Kind::kArray:
        return {{"type", "array"}, {"items", nullable(type.element())}};
      case Kind::kStruct:
        return record(absl::StrCat("record_", records_++), type.fields);
      default:
        if (type.kind != Kind::kMap || type.key().kind != Kind::kString)
          fail(ErrorKind::kUnsupported, "Avro cannot hold values of type ", type.name());
        return {{"type", "map"}, {"values", nullable(type.value())}};
    }
  }

  int records_ = 0;
};

}  // namespace

std::string_view name_of(Shape shape) { return kShapeNames.at(static_cast<size_t>(shape)); }

const Schema& Schema::without_null() const {
  if (shape != Shape::kUnion) return *this;
  const auto found = std::ranges::find_if(
      members, [](const Member& branch) { return branch.schema->shape != Shape::kNull; });
  return found == members.end() ? *this : *found->schema;
}

SchemaPtr parse_schema(std::string_view text) {
  avro_columns(text);  // It bounds the depth and the size, and refuses recursion.
  try {
    return Parser().parse(parse_json(text), "");
  } catch (const json::exception&) {
    fail(ErrorKind::kFailed, "The Avro schema has a type that lacks a member");
  }
}

std::string strict_schema(std::string_view text) { return parse_json(text).dump(); }

std::string schema_for(const std::vector<Field>& columns) {
  return Generator().record("baseRecord", columns).dump();
}

}  // namespace skep::query::avro
