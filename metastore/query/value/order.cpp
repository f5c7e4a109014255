#include "query/value/order.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace skep::query {
namespace {

template <class T>
int order(const T& left, const T& right) {
  if (left < right) return -1;
  return right < left ? 1 : 0;
}

int compare_members(const Value::List& left, const Value::List& right, const Type& type) {
  for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    const Type& member = type.kind == Kind::kStruct ? type.fields.at(i).type : type.element();
    if (const int result = compare(left[i], right[i], member); result != 0) return result;
  }
  return order(left.size(), right.size());
}

Value::List sorted_entries(Value::List entries, const Type& map) {
  std::ranges::sort(entries, Ascending{&map.element()});
  return entries;
}

}  // namespace

int compare(const Value& left, const Value& right, const Type& type) {
  if (left.is_null() || right.is_null()) return order(!left.is_null(), !right.is_null());
  if (type.is_text() || type.kind == Kind::kBinary) return left.text().compare(right.text());
  switch (type.kind) {
    case Kind::kBoolean:
      return order(left.boolean(), right.boolean());
    case Kind::kFloat:
    case Kind::kDouble: {
      const int nans = order(std::isnan(left.real()), std::isnan(right.real()));
      return nans != 0 ? nans : order(left.real(), right.real());
    }
    case Kind::kDecimal:
    case Kind::kTimestamp:
    case Kind::kDayTime:
      return order(left.wide(), right.wide());
    case Kind::kArray:
    case Kind::kStruct:
      return compare_members(left.list(), right.list(), type);
    case Kind::kMap:
      // Unlike arrays, maps go by their sizes first.
      if (left.list().size() != right.list().size())
        return order(left.list().size(), right.list().size());
      return compare_members(sorted_entries(left.list(), type), sorted_entries(right.list(), type),
                             type);
    default:
      return order(left.integer(), right.integer());
  }
}

Value::List with_distinct_keys(Value::List entries, const Type& key) {
  std::map<Value, size_t, Ascending> places(Ascending{&key});
  Value::List kept;
  for (Value& entry : entries) {
    if (entry.is_null()) continue;
    const auto [place, is_new] = places.try_emplace(entry.list().front(), kept.size());
    if (is_new) kept.emplace_back();
    kept[place->second] = std::move(entry);
  }
  return kept;
}

}  // namespace skep::query
