#pragma once

#include <optional>

#include "query/handlers/handler.h"
#include "query/handlers/mongo/document.h"
#include "query/handlers/mongo/mapping.h"

// What the server is asked for.
namespace skep::query::mongo {

/// A filter that passes every document whose field, once it is converted to the column's type,
/// meets the predicate. Nothing if there is no useful one.
std::optional<Document> filter_for(const Predicate& predicate, const MappedField& column,
                                   const TimeZone& zone);

/// One that keeps the fields of those columns.
Document projection_for(const Mapping& columns);

}  // namespace skep::query::mongo
