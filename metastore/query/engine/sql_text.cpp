#include "query/engine/sql_text.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <cmath>
#include <format>

#include "base/error.h"
#include "base/text.h"
#include "query/engine/handles.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

struct Simple {
  std::string_view name;
  duckdb_type id;
};

/// For a type with no parameters or members.
Simple simple_type(const Type& type) {
  switch (type.kind) {
    case Kind::kVoid:
    case Kind::kBoolean:
      return {"BOOLEAN", DUCKDB_TYPE_BOOLEAN};
    case Kind::kTinyint:
      return {"TINYINT", DUCKDB_TYPE_TINYINT};
    case Kind::kSmallint:
      return {"SMALLINT", DUCKDB_TYPE_SMALLINT};
    case Kind::kInt:
    case Kind::kYearMonth:
      return {"INTEGER", DUCKDB_TYPE_INTEGER};
    case Kind::kBigint:
      return {"BIGINT", DUCKDB_TYPE_BIGINT};
    case Kind::kFloat:
      return {"FLOAT", DUCKDB_TYPE_FLOAT};
    case Kind::kDouble:
      return {"DOUBLE", DUCKDB_TYPE_DOUBLE};
    case Kind::kString:
    case Kind::kChar:
    case Kind::kVarchar:
      return {"VARCHAR", DUCKDB_TYPE_VARCHAR};
    case Kind::kBinary:
      return {"BLOB", DUCKDB_TYPE_BLOB};
    case Kind::kDate:
      return {"DATE", DUCKDB_TYPE_DATE};
    case Kind::kTimestamp:
    case Kind::kDayTime:
      return {"HUGEINT", DUCKDB_TYPE_HUGEINT};
    default:
      fail(ErrorKind::kUnsupported, "the type ", type.name(), " is not supported in queries");
  }
}

LogicalType logical_struct(const Type& type) {
  std::vector<LogicalType> owners;
  std::vector<duckdb_logical_type> members;
  std::vector<std::string> names(type.fields.size());
  std::vector<const char*> pointers;
  for (size_t i = 0; i < names.size(); ++i) {
    members.push_back(owners.emplace_back(logical_type(type.fields[i].type)).get());
    pointers.push_back((names[i] = sql_field(i)).c_str());
  }
  return LogicalType(duckdb_create_struct_type(members.data(), pointers.data(), members.size()));
}

std::string sql_blob(std::string_view bytes) {
  return "unhex('" + absl::BytesToHexString(bytes) + "')";
}

std::string nested_literal(const Value::List& items, const Type& type) {
  std::vector<std::string> parts;
  for (const Value& item : items) {
    if (type.kind == Kind::kArray) {
      parts.push_back(sql_literal(item, type.element()));
    } else if (type.kind == Kind::kMap) {
      parts.push_back(absl::StrCat(sql_literal(item.list().at(0), type.key()), ": ",
                                   sql_literal(item.list().at(1), type.value())));
    } else {
      parts.push_back(absl::StrCat(sql_field(parts.size()), ": ",
                                   sql_literal(item, type.fields.at(parts.size()).type)));
    }
  }
  const std::string all = absl::StrJoin(parts, ", ");
  if (type.kind == Kind::kArray) return "[" + all + "]";
  return (type.kind == Kind::kMap ? "MAP {" : "{") + all + "}";
}

std::string untyped_literal(const Value& value, const Type& type) {
  if (value.is_null()) return "NULL";
  if (!type.is_primitive()) return nested_literal(value.list(), type);
  if (type.kind == Kind::kBoolean) return value.boolean() ? "true" : "false";
  if (type.is_text()) return sql_string(value.text());
  if (type.kind == Kind::kBinary) return sql_blob(value.text());
  if (type.kind == Kind::kDate) return absl::StrCat("DATE '1970-01-01' + ", value.integer());
  if (type.is_integer() || type.kind == Kind::kYearMonth) return absl::StrCat(value.integer());
  if (type.is_floating()) {
    return std::isnan(value.real()) ? "'nan'" : std::format("'{}'", value.real());
  }
  std::string digits = "'";
  append_decimal(digits, value.wide(), type.scale);
  return digits + "'";
}

}  // namespace

std::string sql_type(const Type& type) {
  switch (type.kind) {
    case Kind::kDecimal:
      return absl::StrCat("DECIMAL(", type.precision, ",", type.scale, ")");
    case Kind::kArray:
      return sql_type(type.element()) + "[]";
    case Kind::kMap:
      return absl::StrCat("MAP(", sql_type(type.key()), ", ", sql_type(type.value()), ")");
    case Kind::kStruct: {
      std::string members;
      for (size_t i = 0; i < type.fields.size(); ++i)
        absl::StrAppend(&members, i == 0 ? "" : ", ", sql_field(i), " ",
                        sql_type(type.fields[i].type));
      return "STRUCT(" + members + ")";
    }
    default:
      return std::string(simple_type(type).name);
  }
}

LogicalType logical_type(const Type& type) {
  switch (type.kind) {
    case Kind::kDecimal:
      return LogicalType(duckdb_create_decimal_type(static_cast<std::uint8_t>(type.precision),
                                                    static_cast<std::uint8_t>(type.scale)));
    case Kind::kArray:
      return LogicalType(duckdb_create_list_type(logical_type(type.element()).get()));
    case Kind::kMap:
      return LogicalType(
          duckdb_create_map_type(logical_type(type.key()).get(), logical_type(type.value()).get()));
    case Kind::kStruct:
      return logical_struct(type);
    default:
      return LogicalType(duckdb_create_logical_type(simple_type(type).id));
  }
}

std::string sql_field(size_t index) { return absl::StrCat("f", index); }

std::string sql_name(std::string_view name) {
  return absl::StrCat("\"", absl::StrReplaceAll(name, {{"\"", "\"\""}}), "\"");
}

std::string sql_string(std::string_view text) {
  if (!is_utf8(text)) fail(ErrorKind::kInvalidInput, "'", printable(text), "' is not valid UTF-8");
  // DuckDB's parser ends at a zero byte, and takes some other characters for spaces.
  const bool is_plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
  if (!is_plain) return "decode(" + sql_blob(text) + ")";
  return "'" + absl::StrReplaceAll(text, {{"'", "''"}}) + "'";
}

std::string sql_literal(const Value& value, const Type& type) {
  return sql_cast(untyped_literal(value, type), type);
}

std::string sql_cast(std::string_view sql, const Type& type) {
  return absl::StrCat("CAST(", sql, " AS ", sql_type(type), ")");
}

}  // namespace skep::query
