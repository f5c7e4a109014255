#pragma once

#include <optional>

#include "transfer/objects.h"

namespace skep::transfer {

enum class Direction : std::uint8_t { kImport, kExport };

/// A side that lacks the field has no value.
struct Difference {
  std::string field;  ///< Such as `sd.cols[2].type`.
  std::optional<std::string> source;
  std::optional<std::string> target;
};

/// For each kind of object that a `Peer` gives. Ids do not count, nor after an export what Hive
/// sets for itself.
template <class Object>
std::vector<Difference> differences(const Object& source, const Object& target,
                                    Direction direction);

/// Whether the target's is a copy of the source's, if perhaps an outdated one, and not another
/// table of its name.
bool is_copy(const hms::Table& source, const hms::Table& target, Direction direction);

}  // namespace skep::transfer
