#include "model/filter.h"

#include <absl/strings/str_cat.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <compare>

#include "base/text.h"

namespace skep {
namespace {

bool is_ordered(Comparison comparison, std::strong_ordering order) {
  switch (comparison) {
    case Comparison::kLess:
      return std::is_lt(order);
    case Comparison::kLessOrEqual:
      return std::is_lteq(order);
    case Comparison::kGreater:
      return std::is_gt(order);
    default:
      return std::is_gteq(order);
  }
}

bool passes(const Condition& condition, const KeyValue& value) {
  const std::string_view text = condition.ignores_padding ? unpadded(value.text) : value.text;
  const auto is_listed = [&] {
    return std::ranges::binary_search(condition.texts, text, std::less()) ||
           (value.number && std::ranges::binary_search(condition.numbers, *value.number));
  };
  switch (condition.comparison) {
    case Comparison::kIn:
      return is_listed();
    case Comparison::kNotIn:
      return (condition.numbers.empty() || value.number) && !is_listed();
    case Comparison::kLike:
      return condition.pattern.matches(text);
    default:
      if (condition.numbers.empty()) {
        return is_ordered(condition.comparison, text <=> condition.texts.front());
      }
      return value.number &&
             is_ordered(condition.comparison, *value.number <=> condition.numbers.front());
  }
}

/// The least and greatest text that a key can have in a row that passes. Null is unbounded.
struct Bounds {
  const std::string* least = nullptr;
  const std::string* greatest = nullptr;
};

Bounds bounds_of(const Condition& condition) {
  // Numbers and padded texts have many spellings, so they say nothing about names.
  if (!condition.numbers.empty() || condition.texts.empty() || condition.ignores_padding) return {};
  switch (condition.comparison) {
    case Comparison::kIn:
      return {&condition.texts.front(), &condition.texts.back()};
    case Comparison::kLess:
    case Comparison::kLessOrEqual:
      return {nullptr, &condition.texts.front()};
    case Comparison::kGreater:
    case Comparison::kGreaterOrEqual:
      return {&condition.texts.front(), nullptr};
    default:
      return {};
  }
}

/// The bound left after AND (`intersect`) or OR, where `tighter` orders two bounds.
template <class Tighter>
const std::string* join_bounds(const std::string* left, const std::string* right, bool intersect,
                               Tighter tighter) {
  if (left != nullptr && right != nullptr)
    return tighter(*left, *right) == intersect ? left : right;
  if (!intersect) return nullptr;
  return left != nullptr ? left : right;
}

template <class Item>
void move_into(std::vector<Item>& target, std::vector<Item>& source) {
  if (target.size() < source.size()) target.swap(source);
  std::ranges::move(source, std::back_inserter(target));
}

}  // namespace

template <class Value, class Leaf, class Combine>
Value Filter::fold(Leaf leaf, Combine combine) const {
  std::vector<Value> stack;
  for (const auto& step : steps_) {
    if (const auto* condition = std::get_if<Condition>(&step)) {
      stack.push_back(leaf(*condition));
    } else {
      const Value right = stack.back();
      stack.pop_back();
      stack.back() = combine(stack.back(), right, std::get<Join>(step) == Join::kAnd);
    }
  }
  return stack.back();
}

RowSet Filter::select(const std::vector<KeyColumn>& columns, size_t row_count) const {
  const RowSet all = RowSet().set() >> (kBatchRows - row_count);
  if (selects_all()) return all;
  return fold<RowSet>(
      [&](const Condition& condition) {
        if (condition.comparison == Comparison::kAlways) return all;
        RowSet rows;
        if (condition.comparison == Comparison::kNever) return rows;
        for (const KeyValue& value : columns[condition.key]) {
          if (passes(condition, value)) rows |= value.rows;
        }
        return rows;
      },
      [](const RowSet& left, const RowSet& right, bool both) {
        return both ? left & right : left | right;
      });
}

std::string Filter::name_prefix(const std::vector<hms::FieldSchema>& keys) const {
  std::string prefix;
  for (size_t key = 0; key < keys.size() && !selects_all(); ++key) {
    const auto [least, greatest] = fold<Bounds>(
        [&](const Condition& test) { return test.key == key ? bounds_of(test) : Bounds{}; },
        [](const Bounds& left, const Bounds& right, bool both) {
          return Bounds{join_bounds(left.least, right.least, both, std::greater()),
                        join_bounds(left.greatest, right.greatest, both, std::less())};
        });
    if (least == nullptr || greatest == nullptr) break;
    // Escaping changes the order of values, but whatever lies between two shares their start.
    const auto shared = std::ranges::mismatch(*least, *greatest).in1 - least->begin();
    absl::StrAppend(&prefix, escape_partition_text(keys[key].name), "=",
                    escape_partition_text(utf8_prefix(*least, static_cast<size_t>(shared))));
    if (*least != *greatest || key + 1 == keys.size()) break;
    prefix += '/';
  }
  return prefix;
}

void Filter::Builder::push(Condition condition) {
  filter_.steps_.emplace_back(std::move(condition));
}

void Filter::Builder::push_filter(Filter filter) {
  if (filter.selects_all()) push({.comparison = Comparison::kAlways});
  std::ranges::move(filter.steps_, std::back_inserter(filter_.steps_));
}

void Filter::Builder::join(Join kind, Comparison mergeable) {
  // Engines spell a long IN list as `p = 1 or p = 2 or ...`; one set answers it in one look-up.
  auto& steps = filter_.steps_;
  auto* left = std::get_if<Condition>(&steps[steps.size() - 2]);
  auto* right = std::get_if<Condition>(&steps.back());
  if (left != nullptr && right != nullptr && left->key == right->key &&
      left->comparison == mergeable && right->comparison == mergeable &&
      left->ignores_padding == right->ignores_padding) {
    move_into(left->texts, right->texts);
    move_into(left->numbers, right->numbers);
    steps.pop_back();
  } else {
    steps.emplace_back(kind);
  }
}

Filter Filter::Builder::build() && {
  for (auto& step : filter_.steps_) {
    if (auto* condition = std::get_if<Condition>(&step)) {
      std::ranges::sort(condition->texts);
      std::ranges::sort(condition->numbers);
    }
  }
  return std::move(filter_);
}

}  // namespace skep
