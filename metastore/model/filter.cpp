#include "model/filter.h"

#include <absl/strings/str_cat.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <compare>
#include <tuple>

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

template <class Value>
KeyBounds<Value> bounds_of(const Condition& condition) {
  const auto& literals =
      std::get<const std::vector<Value>&>(std::tie(condition.texts, condition.numbers));
  // A list may have literals of both kinds, and a padded text has many spellings.
  if (condition.texts.empty() == condition.numbers.empty() || literals.empty() ||
      condition.ignores_padding) {
    return {};
  }
  switch (condition.comparison) {
    case Comparison::kIn:
      return {&literals.front(), &literals.back()};
    case Comparison::kLess:
    case Comparison::kLessOrEqual:
      return {nullptr, &literals.front()};
    case Comparison::kGreater:
    case Comparison::kGreaterOrEqual:
      return {&literals.front(), nullptr};
    default:
      return {};
  }
}

/// The bound left after AND (`intersect`) or OR, where `tighter` orders two bounds.
template <class Value, class Tighter>
const Value* join_bounds(const Value* left, const Value* right, bool intersect, Tighter tighter) {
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

template <class Value>
KeyBounds<Value> Filter::bounds(size_t key) const {
  using Bounds = KeyBounds<Value>;
  return fold<Bounds>(
      [&](const Condition& test) { return test.key == key ? bounds_of<Value>(test) : Bounds{}; },
      [](const Bounds& left, const Bounds& right, bool both) {
        return Bounds{join_bounds(left.least, right.least, both, std::greater()),
                      join_bounds(left.greatest, right.greatest, both, std::less())};
      });
}

RowSet Filter::select(const std::vector<KeyColumn>& columns, size_t row_count) const {
  const RowSet all = RowSet().set() >> (kBatchRows - row_count);
  if (selects_all()) return all;
  return fold<RowSet>(
      [&](const Condition& condition) {
        if (condition.comparison == Comparison::kAlways) return all;
        RowSet rows;
        if (condition.comparison == Comparison::kNever) return rows;
        if (condition.key >= columns.size()) return all;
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
    const auto [least, greatest] = bounds<std::string>(key);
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

std::vector<NameSpan> Filter::name_spans(const std::vector<hms::FieldSchema>& keys) const {
  const std::string prefix = name_prefix(keys);
  // The first key that does not have one certain text. A `/` in a value is escaped.
  const auto key = static_cast<size_t>(std::ranges::count(prefix, '/'));
  if (selects_all() || keys.empty()) return {names_starting_with(prefix)};
  const std::string head = absl::StrCat(prefix.substr(0, prefix.rfind('/') + 1),
                                        escape_partition_text(keys[key].name), "=");
  const auto texts = bounds<std::string>(key);
  std::vector<NameSpan> spans =
      texts.least != nullptr || texts.greatest != nullptr
          ? spans_of_texts(head, texts)
          : spans_of_numbers(head, key_type(keys[key].type), bounds<std::int64_t>(key));
  const NameSpan limits = names_starting_with(prefix);
  for (NameSpan& span : spans)
    span = {std::max(span.first, limits.first), std::min(span.end, limits.end), span.is_rare};
  std::erase_if(spans, [](const NameSpan& span) { return span.first >= span.end; });
  std::ranges::sort(spans);
  return spans;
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
