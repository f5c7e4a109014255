#pragma once

#include <skep/hms/objects_types.h>

#include <string_view>
#include <vector>

namespace skep {

inline constexpr size_t kMaxAvroSchemaBytes = size_t{8} * 1024 * 1024;

/// The columns that Hive's AvroSerDe gives a record's schema. Throws on a schema that is not valid
/// or that Hive's types cannot express, without quoting it: it may be any file's text.
std::vector<hms::FieldSchema> avro_columns(std::string_view schema);

}  // namespace skep
