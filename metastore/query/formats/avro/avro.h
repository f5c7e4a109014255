#pragma once

#include "query/formats/format.h"

namespace skep::query {

/// The layout's property that has the table's schema, if it has one.
inline constexpr const char* kAvroSchema = "avro.schema.literal";

const Format& avro_format();

}  // namespace skep::query
