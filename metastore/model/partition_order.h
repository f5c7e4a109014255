#pragma once

#include <skep/hms/objects_types.h>

#include <string>
#include <string_view>
#include <vector>

#include "model/key_values.h"

namespace skep {

/// Bytes that compare as the parts that they were made from do, one part after another.
class SortKey {
 public:
  void add(std::string_view text, bool is_descending);
  void add(std::int64_t number, bool is_descending);

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  void append(std::string_view bytes, bool is_descending);

  std::string bytes_;
};

/// That of SHOW PARTITIONS ... ORDER BY. Values compare by their key's type, with the default
/// partition last. Ties are in order of name.
class PartitionOrder {
 public:
  /// `order` is positions of keys and their directions, such as `1,0:-+`. Throws if it is not.
  PartitionOrder(const std::vector<hms::FieldSchema>& keys, std::string_view order);

  [[nodiscard]] SortKey key_of(std::string_view name) const;

 private:
  struct Term {
    size_t position;
    KeyType type;
    bool is_descending;
  };

  std::vector<Term> terms_;
};

}  // namespace skep
