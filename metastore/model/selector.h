#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/filter.h"

namespace skep {

using PartitionKeys = std::vector<hms::FieldSchema>;

/// A selector worked out against a table's keys. Partitions are always taken in order of name.
struct Selection {
  /// Throws if nothing was found where something had to be.
  void check_found(size_t count) const;

  /// If present, exactly these: sorted, each once. Otherwise `filter` decides.
  std::optional<std::vector<std::string>> names;
  Filter filter;
  std::string name_prefix;  ///< Starts every name that passes `filter`.
  size_t limit = std::numeric_limits<size_t>::max();
  /// If not empty, selecting nothing is an error with this message.
  std::string missing;
};

/// Which partitions a call is about. All of the protocol's ways to say so come down to these.
struct Selector {
  struct All {};
  /// One partition, which must exist.
  struct Values {
    std::vector<std::string> values;
  };
  /// One partition, which must exist.
  struct Name {
    std::string name;
  };
  /// Names that no partition has are passed over.
  struct Names {
    std::vector<std::string> names;
  };
  /// Values by position. An empty or missing one matches anything; the others match exactly.
  struct PartialValues {
    std::vector<std::string> values;
  };
  struct Where {
    std::string filter;
    bool compares_text = false;  ///< Whatever the types of the keys. MSCK quotes every value.
  };
  /// Hive's serialised expressions; see `decode_expression`. A partition must pass any one of them.
  struct Expressions {
    std::vector<std::string> serialized;
  };

  /// Throws if the selector does not fit the keys.
  [[nodiscard]] Selection resolve(const PartitionKeys& keys) const;

  std::variant<All, Values, Name, Names, PartialValues, Where, Expressions> choice;
  std::int64_t limit = -1;  ///< Negative for none.
};

/// The values that a client's spelling of a name stands for. Its keys may be in any order.
std::optional<std::vector<std::string>> values_from_name(const PartitionKeys& keys,
                                                         std::string_view name,
                                                         bool may_have_more = false);

/// The stored form of a client's spelling of a name; the spelling itself if it has other keys.
std::string canonical_partition_name(const PartitionKeys& keys, const std::string& name);

/// Where `name` is among `keys`. Throws if it is not.
size_t key_position(const PartitionKeys& keys, std::string_view name);

/// `[a, b]`, as Hive's messages list values.
std::string bracketed(const std::vector<std::string>& values);

}  // namespace skep
