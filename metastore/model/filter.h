#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/key_values.h"
#include "model/name_spans.h"
#include "model/pattern.h"

namespace skep {

struct FilterKey {
  size_t index;
  KeyType type;
  std::string_view column_type;  ///< As the table declares it. Only expressions need it.
};

/// Finds the key that a filter names. Throws if there is none.
using KeyResolver = std::function<FilterKey(std::string_view name)>;

enum class Comparison : std::uint8_t {
  kIn,  ///< Equality is membership of a set of one.
  kNotIn,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kLike,
  kAlways,  ///< This and the next look at no key.
  kNever,
};

/// A test of one key against literals. A value that has no number fails every test on `numbers`,
/// as SQL's NULL does; the default partition of an integer key is such a value.
struct Condition {
  size_t key = 0;
  Comparison comparison = Comparison::kIn;
  std::vector<std::string> texts;
  std::vector<std::int64_t> numbers;
  Pattern pattern;
  bool ignores_padding = false;  ///< Spaces at the end of a value do not count, as in a CHAR.
};

/// Conditions joined by AND and OR. The default filter selects everything.
///
/// It is kept in postfix order, so nothing recurses however deeply a client nests it.
class Filter {
 public:
  class Builder;

  [[nodiscard]] bool selects_all() const { return steps_.empty(); }

  /// Which of the first `row_count` rows of a batch pass. Given only the columns of the first few
  /// keys, which of them can pass.
  [[nodiscard]] RowSet select(const std::vector<KeyColumn>& columns, size_t row_count) const;

  /// Text that starts the name of every partition that can pass.
  [[nodiscard]] std::string name_prefix(const std::vector<hms::FieldSchema>& keys) const;

  /// Spans that hold all those names too, in order of their starts. They may overlap.
  [[nodiscard]] std::vector<NameSpan> name_spans(const std::vector<hms::FieldSchema>& keys) const;

 private:
  enum class Join : std::uint8_t { kAnd, kOr };

  template <class Value, class Leaf, class Combine>
  Value fold(Leaf leaf, Combine combine) const;

  /// What the conditions on texts, or those on numbers, say about a key in a row that passes.
  template <class Value>
  [[nodiscard]] KeyBounds<Value> bounds(size_t key) const;

  std::vector<std::variant<Condition, Join>> steps_;
};

/// A stack machine: `push` adds a condition, and each join replaces the top two entries by one.
class Filter::Builder {
 public:
  void push(Condition condition);
  /// Adds a whole filter as one entry.
  void push_filter(Filter filter);
  void join_and() { join(Join::kAnd, Comparison::kNotIn); }
  void join_or() { join(Join::kOr, Comparison::kIn); }

  /// At most one entry may be left.
  Filter build() &&;

 private:
  void join(Join kind, Comparison mergeable);

  Filter filter_;
};

}  // namespace skep
