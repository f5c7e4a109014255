#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/formats/format.h"

namespace skep::query::avro {

enum class Shape : std::uint8_t {
  kNull,
  kBoolean,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kBytes,
  kString,
  kFixed,
  kEnum,
  kArray,
  kMap,
  kRecord,
  kUnion,
};

std::string_view name_of(Shape shape);

struct Schema;
using SchemaPtr = std::shared_ptr<const Schema>;

/// A record's field, a union's branch, or what an array or a map holds.
struct Member {
  SchemaPtr schema;
  std::string name;
  std::vector<std::string> aliases;
  /// The field's default, in Avro's binary encoding.
  std::optional<std::string> fallback;
};

struct Schema {
  /// The one branch of a union that is not null; or itself.
  [[nodiscard]] const Schema& without_null() const;

  Shape shape = Shape::kNull;
  std::vector<Member> members;
  std::vector<std::string> symbols;
  size_t size = 0;                  ///< Of a fixed.
  std::optional<int> scale;         ///< Of a decimal.
  std::int64_t nanos_per_tick = 0;  ///< Of a timestamp.
  bool is_local = false;            ///< Whether that is a clock's time, not an instant.
};

/// Of a record. Throws if it is not valid, or is recursive.
SchemaPtr parse_schema(std::string_view text);

/// As Avro's tools write it, without comments.
std::string strict_schema(std::string_view text);

/// The one that Hive gives a table that has only columns.
std::string schema_for(const std::vector<Field>& columns);

}  // namespace skep::query::avro
