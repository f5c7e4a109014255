#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skep::query {

/// The numbers are in the order in which Hive widens them.
enum class Kind : std::uint8_t {
  kVoid,  ///< Of a bare NULL.
  kBoolean,
  kTinyint,
  kSmallint,
  kInt,
  kBigint,
  kDecimal,
  kFloat,
  kDouble,
  kString,
  kChar,
  kVarchar,
  kBinary,
  kDate,
  kTimestamp,
  kYearMonth,
  kDayTime,
  kArray,
  kMap,
  kStruct,
  kOpaque,  ///< One that a table may have but a query cannot use, such as `uniontype<int,string>`.
};

inline constexpr int kMaxPrecision = 38;
inline constexpr int kLongestChar = 255;
inline constexpr int kLongestVarchar = 65'535;

struct Field;

struct Type {
  Type();
  Type(Kind simple);  // NOLINT(google-explicit-constructor)

  static Type decimal(int precision, int scale);
  /// `kind` is `kChar` or `kVarchar`.
  static Type bounded(Kind kind, int length);
  static Type array(Type element);
  static Type map(Type key, Type value);
  static Type structure(std::vector<Field> fields);
  static Type opaque(std::string spelling);

  bool operator==(const Type& other) const;

  /// As Hive prints it and the catalog stores it: `map<string,decimal(10,2)>`.
  [[nodiscard]] std::string name() const;

  [[nodiscard]] bool is_integer() const { return kind >= Kind::kTinyint && kind <= Kind::kBigint; }
  [[nodiscard]] bool is_floating() const { return kind == Kind::kFloat || kind == Kind::kDouble; }
  [[nodiscard]] bool is_number() const { return kind >= Kind::kTinyint && kind <= Kind::kDouble; }
  [[nodiscard]] bool is_text() const { return kind >= Kind::kString && kind <= Kind::kVarchar; }
  [[nodiscard]] bool is_exact() const { return is_integer() || kind == Kind::kDecimal; }
  [[nodiscard]] bool is_bounded() const { return kind == Kind::kChar || kind == Kind::kVarchar; }
  [[nodiscard]] bool is_dated() const { return kind == Kind::kDate || kind == Kind::kTimestamp; }
  [[nodiscard]] bool is_primitive() const { return kind < Kind::kArray; }
  /// Whether it is of that kind, or has a member that is, at any depth.
  [[nodiscard]] bool holds(Kind wanted) const;

  /// An array's element; a map's entry, which is a struct of `key` and `value`.
  [[nodiscard]] const Type& element() const;
  [[nodiscard]] const Type& key() const;
  [[nodiscard]] const Type& value() const;

  Kind kind = Kind::kVoid;
  int precision = 0;  ///< Or the length of a char or varchar.
  int scale = 0;
  /// A struct's fields, or the one `element`.
  std::vector<Field> fields;
  std::string spelling;  ///< Of an opaque type.
};

/// A struct's member, or a column.
struct Field {
  bool operator==(const Field&) const = default;

  std::string name;
  Type type;
};

// Only here is `Field` complete.
inline Type::Type() = default;
inline Type::Type(Kind simple) : kind(simple) {}

/// A type as the catalog stores it. What is not understood is opaque.
Type stored_type(std::string_view text);

}  // namespace skep::query
