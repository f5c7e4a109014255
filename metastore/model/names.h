#pragma once

#include <string>
#include <string_view>

namespace skep {

inline constexpr std::string_view kDefaultCatalog = "hive";
inline constexpr std::string_view kDefaultDatabase = "default";

// Limits on names, in bytes: above Hive's, and within the key size of every back end.
inline constexpr size_t kMaxNameBytes = 512;
inline constexpr size_t kMaxColumnNameBytes = 2400;
inline constexpr size_t kMaxPartitionNameBytes = 2400;

/// Trimmed and in lower case, the form in which names are stored and compared.
std::string normalize_name(std::string_view name);

/// A partition's name with its keys in lower case, for where the table is not at hand.
std::string with_lower_case_keys(std::string partition_name);

/// A database's name, normalized. Its `name` may also be a pattern.
struct DatabaseName {
  /// `database` may carry its catalog, as Hive 3 sends it: `@catalog#database`.
  explicit DatabaseName(std::string_view database, std::string_view catalog_name = {});

  bool operator==(const DatabaseName&) const = default;

  std::string catalog;
  std::string name;
};

/// A table's name, normalized.
struct TableName {
  TableName(DatabaseName database_name, std::string_view table);
  TableName(std::string_view database_name, std::string_view table, std::string_view catalog = {});

  bool operator==(const TableName&) const = default;

  /// `database.table`
  [[nodiscard]] std::string text() const;

  DatabaseName database;
  std::string name;
};

/// Whether a new database or table may have this name.
bool is_valid_name(std::string_view name, bool allow_special_characters);

/// Throws unless `name` is text that every back end can hold in a key of `limit` bytes.
void check_key_text(std::string_view what, std::string_view name, size_t limit);

/// Throws Hive's error for a null. That for an empty or invalid value is of another kind.
void require_field(bool is_set, std::string_view what);

/// The directory for a database or table. Punctuation is spelled `-code-`, as Hive spells it.
std::string directory_name(std::string_view name);

}  // namespace skep
