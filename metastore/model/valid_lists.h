#pragma once

// The texts in which Hive's clients pass a snapshot: which transactions, or which writes to a
// table, a reader may see.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/names.h"

namespace skep {

/// A reader sees the ids up to `high_water_mark`, but for those that were open or aborted.
struct ValidList {
  /// From `mark:least open:open,...:aborted,...`, where an item may be a range such as `4-9`.
  /// Throws if the text is not that. Aborted ids are not kept: the store knows them.
  static ValidList parse(std::string_view text);

  [[nodiscard]] bool sees(std::int64_t id) const;
  /// Every id below this is seen.
  [[nodiscard]] std::int64_t first_unseen() const;

  std::int64_t high_water_mark = 0;
  std::map<std::int64_t, std::int64_t> open;  ///< The first and last of each range.
};

/// What a materialized view saw of each `database.table` when it was built. Empty if unreadable.
std::map<std::string, ValidList> parse_view_snapshot(std::string_view text);

/// From `database.table`. Throws if it is not that.
TableName parse_full_name(std::string_view text, std::string_view catalog = {});

/// As Java's BitSet writes itself.
std::string bit_set_bytes(const std::vector<bool>& bits);

}  // namespace skep
