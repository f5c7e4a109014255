#pragma once

#include <cstdint>
#include <span>

#include "query/engine/column.h"
#include "query/handlers/mongo/mapping.h"
#include "query/value/calendar.h"

namespace skep::query::mongo {

/// Sets one row of a column for each of the fields. What is missing or does not convert is null.
/// filter.cpp must know of every conversion that this makes.
void decode_row(std::span<const std::uint8_t> document, const Mapping& fields, const TimeZone& zone,
                std::span<Column> columns, size_t row);

}  // namespace skep::query::mongo
