#pragma once

#include <set>

#include "catalog/demands.h"
#include "catalog/placement.h"

namespace skep::catalog {

/// Throws `kForbidden` unless the rights meet every demand. Returns the locations that the change
/// would newly register, which are still to be checked. It touches no storage.
std::set<Place> judge(const Context& context, Rights& rights, const Demands& demands);

}  // namespace skep::catalog
