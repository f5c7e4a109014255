#pragma once

#include <string>
#include <vector>

#include "query/handlers/handler.h"
#include "query/handlers/hbase/mapping.h"

namespace skep::query::hbase {

/// The keys from `first` up to but without `end`, in the order of bytes.
struct KeyRange {
  bool operator==(const KeyRange&) const = default;

  [[nodiscard]] bool is_one_key() const { return !first.empty() && end == first + '\0'; }

  std::string first;
  std::string end;  ///< Empty if it has none.
};

/// In order, and no two share a key.
using KeyRanges = std::vector<KeyRange>;

/// Holds every key that reads as a value which meets the predicates.
KeyRanges key_ranges(const Mapping& mapping, const std::vector<Predicate>& predicates);

/// What each region has of the ranges, if anything. A region starts at each of `cuts`.
std::vector<KeyRanges> split_by_region(const KeyRanges& ranges, std::vector<std::string> cuts);

}  // namespace skep::query::hbase
