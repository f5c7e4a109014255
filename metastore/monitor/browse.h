#pragma once

#include <string_view>

#include "catalog/catalog.h"
#include "monitor/descriptions.h"
#include "monitor/http.h"

namespace skep::monitor {

/// What one view of the page shows of the catalog, with credentials masked and lists in pages.
/// Throws `kNoSuchObject` for an unknown subject or object, and `kInvalidInput` for a bad query.
Json browse(const catalog::Catalog& catalog, std::string_view subject, const Query& query);

}  // namespace skep::monitor
