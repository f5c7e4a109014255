#pragma once

#include <cstdint>
#include <string>

#include "model/filter.h"
#include "model/kryo_graph.h"

namespace skep {

/// A constant of a serialised expression.
struct Literal {
  std::string type;  ///< The base name of its Hive type.
  std::string text;  ///< Spelt as a partition's value would be.
};

/// The constant `value` of Hive's `type_info`. Refuses NULL, and a value that its type would
/// change.
Literal read_literal(kryo::Object type_info, kryo::Object value);

/// Makes `literal` an operand of `condition`, which tests `key`. Refuses it unless Hive would
/// compare the two just as the filter will.
void add_operand(Condition& condition, const FilterKey& key, const Literal& literal);

}  // namespace skep
