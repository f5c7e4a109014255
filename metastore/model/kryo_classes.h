#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skep::kryo {

/// The releases of Hive that differ in their bytes. Kryo is 2.22, 3.0.3 twice, then 5.5.
enum class Generation : std::uint8_t {
  kHive1,
  kHive2,
  kHive3,
  kHive4,
  kHive4Hadoop34,  ///< Hadoop 3.4 gave `Text` another field.
};

inline constexpr std::array kGenerations = {Generation::kHive1, Generation::kHive2,
                                            Generation::kHive3, Generation::kHive4,
                                            Generation::kHive4Hadoop34};

constexpr bool has_kryo5(Generation generation) { return generation >= Generation::kHive4; }

/// How the body of an object is written.
enum class Form : std::uint8_t {
  // Java's primitives and their boxes, to which nothing can refer back:
  kBoolean,
  kByte,
  kShort,
  kInt,
  kLong,
  kDouble,
  // Objects:
  kEnum,
  kString,
  kByteArray,
  kLongArray,
  kSqlDate,
  kSqlTimestamp,
  kLocalDateTime,  ///< Kryo 5's own form; kept as text.
  kLocalDate,      ///< Likewise.
  kFields,
  kList,
  kArray,
  kArraysAsList,
};

struct Field {
  std::string_view name;
  /// The declared class if it is final, and so is not written. Empty otherwise.
  std::string_view type;
  /// Likewise for the elements of a list.
  std::string_view element_type;
};

struct Class {
  /// Without its package or outer class.
  [[nodiscard]] std::string_view simple_name() const;

  std::string name;
  Form form = Form::kFields;
  std::vector<Field> fields;  ///< In order of name, as Kryo writes them, with no tags or lengths.
  Generation first = kGenerations.front();
  Generation last = kGenerations.back();
};

inline constexpr std::string_view kFunctionNode =
    "org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc";

/// Null if its layout is not known. A box goes by the name of its primitive.
const Class* find_class(Generation generation, std::string_view name);

/// The name of the class that is written as the number `id`; empty if it is not known.
std::string_view registered_class(Generation generation, std::uint64_t id);

}  // namespace skep::kryo
