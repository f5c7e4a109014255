#pragma once

#include <skep/hms/objects_types.h>

#include <optional>
#include <string>
#include <vector>

#include "model/names.h"
#include "store/transaction.h"

namespace skep::store {

struct DatabaseRecord {
  [[nodiscard]] DatabaseName name() const;
  /// Its location, and its managed location or else an empty string.
  [[nodiscard]] std::vector<std::string> locations() const {
    return {definition.locationUri, definition.managedLocationUri};
  }

  std::int64_t id = 0;
  hms::Database definition;
};

/// These see live databases only.
std::optional<DatabaseRecord> find_database(const Snapshot& snapshot, const DatabaseName& name);
std::optional<DatabaseRecord> find_database(const Snapshot& snapshot, std::int64_t id);
/// Throws, with the name as Hive's whole text, if there is none.
DatabaseRecord require_database(const Snapshot& snapshot, const DatabaseName& name);
std::vector<std::string> database_names(const Snapshot& snapshot, std::string_view catalog);

DatabaseRecord insert_database(Transaction& transaction, std::int64_t catalog_id,
                               hms::Database definition);
void update_database(Transaction& transaction, const DatabaseRecord& database);

/// Puts a database in the trash under an entry's id, or with 0 takes it out. Its catalog must
/// exist, but may be a later one of the same name.
void set_database_trash_id(Transaction& transaction, std::int64_t id, const DatabaseName& name,
                           std::int64_t trash_id);

/// Deletes a dropped database for good, with its functions and grants.
void erase_database(Transaction& transaction, std::int64_t id);

}  // namespace skep::store
