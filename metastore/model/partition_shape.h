#pragma once

#include <skep/hms/objects_types.h>

#include <optional>

#include "model/parameters.h"
#include "model/pattern.h"

namespace skep {

/// What a Hive 4 client wants left out of the partitions that it reads. By default, nothing.
struct PartitionShape {
  [[nodiscard]] bool is_whole() const {
    return !omits_columns && !hides_buckets && !included_keys && !excluded_keys;
  }

  [[nodiscard]] bool keeps(std::string_view key) const {
    return (!included_keys || included_keys->matches(key)) &&
           (!excluded_keys || !excluded_keys->matches(key));
  }

  void trim(Parameters& parameters) const {
    std::erase_if(parameters, [&](const auto& entry) { return !keeps(entry.first); });
  }

  void trim(hms::StorageDescriptor& storage, const Parameters& table) const {
    if (omits_columns) storage.cols.clear();
    if (hides_buckets && storage.numBuckets > 0 && !is_transactional(table))
      storage.numBuckets = -1;
  }

  bool omits_columns = false;
  bool hides_buckets = false;
  std::optional<Pattern> included_keys;
  std::optional<Pattern> excluded_keys;
};

}  // namespace skep
