#include "hs2/types.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <limits>

#include "query/value/java_string.h"

namespace skep::hs2 {
namespace {

using tcli::TTypeId;

constexpr std::int32_t kUnbounded = std::numeric_limits<std::int32_t>::max();
constexpr std::int32_t kOther = 1111;

constexpr auto kTypes = std::to_array<JdbcType>({
    {"VOID", TTypeId::NULL_TYPE, 0},
    {"BOOLEAN", TTypeId::BOOLEAN_TYPE, 16, {}, 0},
    {"TINYINT", TTypeId::TINYINT_TYPE, -6, 3, 0, true},
    {"SMALLINT", TTypeId::SMALLINT_TYPE, 5, 5, 0, true},
    {"INT", TTypeId::INT_TYPE, 4, 10, 0, true},
    {"BIGINT", TTypeId::BIGINT_TYPE, -5, 19, 0, true},
    {"FLOAT", TTypeId::FLOAT_TYPE, 6, 7, 7, true},
    {"DOUBLE", TTypeId::DOUBLE_TYPE, 8, 15, 15, true},
    {"STRING", TTypeId::STRING_TYPE, 12, kUnbounded},
    {"CHAR", TTypeId::CHAR_TYPE, 1},
    {"VARCHAR", TTypeId::VARCHAR_TYPE, 12},
    {"DATE", TTypeId::DATE_TYPE, 91, 10},
    {"TIMESTAMP", TTypeId::TIMESTAMP_TYPE, 93, 29, 9},
    {"TIMESTAMP WITH LOCAL TIME ZONE", TTypeId::TIMESTAMPLOCALTZ_TYPE, kOther, 31},
    {"INTERVAL_YEAR_MONTH", TTypeId::INTERVAL_YEAR_MONTH_TYPE, kOther},
    {"INTERVAL_DAY_TIME", TTypeId::INTERVAL_DAY_TIME_TYPE, kOther},
    {"BINARY", TTypeId::BINARY_TYPE, -2, kUnbounded},
    {"DECIMAL", TTypeId::DECIMAL_TYPE, 3, query::kMaxPrecision, {}, true},
    {"ARRAY", TTypeId::ARRAY_TYPE, 2003},
    {"MAP", TTypeId::MAP_TYPE, 2000},
    {"STRUCT", TTypeId::STRUCT_TYPE, 2002},
    {"UNIONTYPE", TTypeId::UNION_TYPE, kOther},
    {"USER_DEFINED", TTypeId::USER_DEFINED_TYPE, kOther},
});

/// As Hive does, it calls every type primitive: drivers read no other kind of entry.
tcli::TTypeEntry entry_of(const query::Type& type) {
  tcli::TTypeEntry entry;
  entry.__isset.primitiveEntry = true;
  tcli::TPrimitiveTypeEntry& primitive = entry.primitiveEntry;
  primitive.type = jdbc_type(type).id;
  auto& qualifiers = primitive.typeQualifiers.qualifiers;
  if (type.kind == query::Kind::kDecimal) {
    qualifiers["precision"].__set_i32Value(type.precision);
    qualifiers["scale"].__set_i32Value(type.scale);
  } else if (type.is_bounded()) {
    qualifiers["characterMaximumLength"].__set_i32Value(type.precision);
  }
  primitive.__isset.typeQualifiers = !qualifiers.empty();
  return entry;
}

}  // namespace

std::span<const JdbcType> jdbc_types() { return kTypes; }

const JdbcType& jdbc_type(const query::Type& type) {
  const std::string spelling = type.name();
  const std::string name = spelling.substr(0, spelling.find_first_of("(<"));
  const auto* found = std::ranges::find_if(
      kTypes, [&](const JdbcType& known) { return absl::EqualsIgnoreCase(known.name, name); });
  return found == kTypes.end() ? kTypes.back() : *found;
}

tcli::TTableSchema schema_of(std::span<const query::Field> fields) {
  tcli::TTableSchema schema;
  for (const query::Field& field : fields) {
    tcli::TColumnDesc& column = schema.columns.emplace_back();
    column.columnName = query::repaired_utf8(field.name);
    column.typeDesc.types = {entry_of(field.type)};
    column.position = static_cast<std::int32_t>(schema.columns.size());
  }
  return schema;
}

}  // namespace skep::hs2
