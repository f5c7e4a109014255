#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skep::query::strings {

/// JSON as Hive's functions read it, which no strict library does: strings may hold control
/// characters and any escape, whole numbers have any length, and what follows the value is ignored.
struct Json {
  enum class Shape : std::uint8_t { kNull, kWord, kString, kArray, kObject };

  /// Null if it is not JSON.
  static Json read(std::string_view text);

  /// Of an object. Null if it has none.
  [[nodiscard]] const Json* member(std::string_view wanted) const;

  /// Appends it without spaces.
  void write(std::string& out) const;
  /// The same, but a string has no quotes or escapes, and null is nothing.
  [[nodiscard]] std::optional<std::string> extracted() const;

  Shape shape = Shape::kNull;
  std::string name;  ///< As an object's member.
  std::string text;  ///< A string, or how Java prints a number or a boolean.
  std::vector<Json> items;
};

}  // namespace skep::query::strings
