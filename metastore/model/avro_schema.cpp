#include "model/avro_schema.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace skep {
namespace {

using nlohmann::json;

constexpr int kMaxDepth = 200;

[[noreturn]] void invalid(std::string_view reason) {
  fail(ErrorKind::kFailed, "The Avro schema ", reason);
}

/// Avro's tools write these as numbers, and Hive's as text.
std::string number_text(const json& value) {
  return value.is_string() ? value.get<std::string>() : absl::StrCat(value.get<int>());
}

/// Empty unless a logical type makes the schema something other than its plain type.
std::string logical_type(const json& schema, const std::string& plain) {
  const std::string logical = lower_case(schema.value("logicalType", ""));
  if (logical == "decimal" && (plain == "bytes" || plain == "fixed")) {
    return absl::StrCat("decimal(", number_text(schema.at("precision")), ",",
                        number_text(schema.value("scale", json(0))), ")");
  }
  if ((logical == "char" || logical == "varchar") && plain == "string") {
    return absl::StrCat(logical, "(", number_text(schema.at("maxLength")), ")");
  }
  if (logical == "date" && plain == "int") return "date";
  if ((logical == "timestamp-millis" || logical == "timestamp-micros") && plain == "long")
    return "timestamp";
  return "";
}

class Converter {
 public:
  std::vector<hms::FieldSchema> columns(const json& schema) {
    if (!schema.is_object() || schema.value("type", "") != "record") invalid("is not a record");
    return fields(schema, declare(schema, "").second);
  }

 private:
  /// Returns the entry for a named type, empty until it is complete, and its namespace.
  std::pair<std::string*, std::string> declare(const json& schema, const std::string& outer) {
    std::string name = schema.at("name");
    if (!absl::StrContains(name, '.')) {
      const json space = schema.value("namespace", json());
      name = absl::StrCat(space.is_string() ? space.get<std::string>() : outer, ".", name);
    }
    return {&named_[name], name.substr(0, name.rfind('.'))};
  }

  std::vector<hms::FieldSchema> fields(const json& record, const std::string& space) {
    std::vector<hms::FieldSchema> converted;
    for (const json& field : record.at("fields").get_ref<const json::array_t&>()) {
      hms::FieldSchema column;
      column.name = lower_case(field.at("name").get<std::string>());
      column.type = type(field.at("type"), space);
      const json doc = field.value("doc", json());
      column.__set_comment(doc.is_string() ? doc.get<std::string>() : "");
      converted.push_back(std::move(column));
    }
    return converted;
  }

  std::string type(const json& schema, const std::string& space) {
    if (schema.is_string()) return type_by_name(schema, space);
    if (schema.is_array()) return union_type(schema, space);
    if (!schema.at("type").is_string()) return type(schema.at("type"), space);
    const std::string plain = schema.at("type");
    const std::string logical = logical_type(schema, plain);
    if (plain == "array") return absl::StrCat("array<", type(schema.at("items"), space), ">");
    if (plain == "map") return absl::StrCat("map<string,", type(schema.at("values"), space), ">");
    if (plain == "enum") return *declare(schema, space).first = "string";
    if (plain == "fixed")
      return *declare(schema, space).first = logical.empty() ? "binary" : logical;
    if (plain != "record") return logical.empty() ? type_by_name(plain, space) : logical;
    const auto [entry, inner] = declare(schema, space);
    const auto append = [](std::string* text, const hms::FieldSchema& field) {
      absl::StrAppend(text, field.name, ":", field.type);
    };
    return *entry = absl::StrCat("struct<", absl::StrJoin(fields(schema, inner), ",", append), ">");
  }

  std::string type_by_name(const std::string& name, const std::string& space) {
    static const std::map<std::string, std::string> kPrimitives = {
        {"null", "void"},   {"boolean", "boolean"}, {"int", "int"},      {"long", "bigint"},
        {"float", "float"}, {"double", "double"},   {"bytes", "binary"}, {"string", "string"}};
    if (kPrimitives.contains(name)) return kPrimitives.at(name);
    for (const std::string& full : {name, absl::StrCat(space, ".", name), "." + name}) {
      const auto found = named_.find(full);
      if (found == named_.end()) continue;
      if (found->second.empty()) invalid("is recursive, which Hive's types cannot be");
      // Each use spells a type out again, so a short schema could stand for terabytes.
      repeated_bytes_ += found->second.size();
      if (repeated_bytes_ > kMaxAvroSchemaBytes)
        invalid("is too large when its types are spelled out");
      return found->second;
    }
    invalid("uses a type that it does not define");
  }

  /// Every column may be null, so that choice is no part of the type.
  std::string union_type(const json& choices, const std::string& space) {
    std::vector<std::string> types;
    for (const json& choice : choices) types.push_back(type(choice, space));
    std::erase(types, "void");
    if (types.size() <= 1) return types.empty() ? "void" : types.front();
    return absl::StrCat("uniontype<", absl::StrJoin(types, ","), ">");
  }

  std::map<std::string, std::string> named_;
  size_t repeated_bytes_ = 0;
};

}  // namespace

std::vector<hms::FieldSchema> avro_columns(std::string_view schema) {
  if (schema.size() > kMaxAvroSchemaBytes)
    invalid(absl::StrCat("is longer than ", kMaxAvroSchemaBytes, " bytes"));
  const auto check_depth = [](int depth, json::parse_event_t, json&) {
    if (depth > kMaxDepth) invalid("is nested too deeply");
    return true;
  };
  try {
    return Converter().columns(json::parse(schema, check_depth, true, /*ignore_comments=*/true));
  } catch (const json::parse_error& error) {
    invalid(absl::StrCat("is not JSON in UTF-8: see byte ", error.byte));
  } catch (const json::exception&) {
    invalid("has a field or type that lacks a member, or has one of the wrong kind");
  }
}

}  // namespace skep
