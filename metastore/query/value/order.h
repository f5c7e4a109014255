#pragma once

#include "query/value/type.h"
#include "query/value/value.h"

namespace skep::query {

/// Hive's order, in which null is first. Negative, zero or positive.
int compare(const Value& left, const Value& right, const Type& type);

/// That order, for sorting and for sets. `type` must outlive it.
struct Ascending {
  bool operator()(const Value& left, const Value& right) const {
    return compare(left, right, *type) < 0;
  }

  const Type* type;
};

/// The entries of a map. As in Hive, a repeated key keeps its first place and its last value.
Value::List with_distinct_keys(Value::List entries, const Type& key);

}  // namespace skep::query
