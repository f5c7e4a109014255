#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/key_values.h"

// Where, in order of name, the partitions are whose key lies between two values. Names have another
// order than values: some characters are escaped, a `/` follows, and a number has many spellings.
namespace skep {

/// The names from `first`, which is UTF-8, up to but not including `end`.
struct NameSpan {
  auto operator<=>(const NameSpan&) const = default;

  /// UTF-8 text, as a database needs, at or soon after `end`.
  [[nodiscard]] std::string text_after() const;

  std::string first;
  std::string end;
  bool is_rare = false;  ///< It is for spellings that few tables have.
};

/// The least and greatest value that a key can have. Null is unbounded.
template <class Value>
struct KeyBounds {
  const Value* least = nullptr;
  const Value* greatest = nullptr;
};

NameSpan names_starting_with(const std::string& start);

/// `head` is what the names have before the value. The spans may overlap, are in no order, and hold
/// other names too.
std::vector<NameSpan> spans_of_texts(const std::string& head, KeyBounds<std::string> bounds);
std::vector<NameSpan> spans_of_numbers(const std::string& head, KeyType type,
                                       KeyBounds<std::int64_t> bounds);

}  // namespace skep
