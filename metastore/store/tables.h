#pragma once

#include <skep/hms/objects_types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/names.h"
#include "model/parameters.h"
#include "store/transaction.h"

namespace skep::store {

/// What Hive gives a table or partition that no transaction has written.
inline constexpr std::int64_t kNoWriteId = -1;

/// What most operations need to know of a table, without the cost of reading its columns.
struct TableOutline {
  [[nodiscard]] bool is_view() const { return type == table_type::kView; }

  TableName name;
  std::int64_t id = 0;
  std::int64_t database_id = 0;
  std::int64_t revision = 0;  ///< Advances with every change to the table's own row.
  std::string type;
  std::string location;  ///< Empty if it has none.
  /// What partition paths are relative to, with no trailing slash. It follows `location` only when
  /// Skep moves the directory, so that SET LOCATION leaves partitions where they are.
  std::string partition_base;
  std::vector<hms::FieldSchema> keys;
  Parameters parameters;  ///< Perhaps without the long ones; see `long_parameters.h`.
};

/// `TableOutline::partition_base` for a location.
std::string partition_base_at(std::string_view location);

/// These see live tables only.
std::optional<TableOutline> find_table(const Snapshot& snapshot, const TableName& name);
std::optional<TableOutline> find_table(const Snapshot& snapshot, std::int64_t id);
/// One row or none, which can travel with the next query. `name` must outlive it.
sql::Rows ask_for_table_id(const Snapshot& snapshot, const TableName& name);
/// Throws, with Hive's text, if there is none.
TableOutline require_table(const Snapshot& snapshot, const TableName& name);

enum class LongParameters : std::uint8_t { kSkip, kRead };

hms::Table read_definition(const Snapshot& snapshot, TableOutline table,
                           LongParameters long_ones = LongParameters::kRead);
/// `require_table` and `read_definition` in one query.
std::pair<TableOutline, hms::Table> require_whole_table(
    const Snapshot& snapshot, const TableName& name,
    LongParameters long_ones = LongParameters::kRead);
/// The definitions of those of a database's tables that exist, in order if `names` are.
std::vector<hms::Table> find_definitions(const Snapshot& snapshot, std::int64_t database_id,
                                         std::span<const std::string> names);
/// A long one too.
std::optional<std::string> read_parameter(const Snapshot& snapshot, const TableOutline& table,
                                          const std::string& key);
/// A revision that an event refers to, of a table that then had `name`. It may be long gone.
std::pair<TableOutline, hms::Table> read_table_version(const Snapshot& snapshot, std::int64_t id,
                                                       std::int64_t revision,
                                                       const TableName& name);
std::vector<hms::FieldSchema> read_columns(const Snapshot& snapshot, std::int64_t table_id);

/// The live tables of a database whose names have this start, in order of name; with a `type`, only
/// those of that type.
std::vector<std::string> table_names(const Snapshot& snapshot, std::int64_t database_id,
                                     std::string_view type = {}, const std::string& start = {});

/// Visits the like, without storage or partition keys.
void for_each_table(const Snapshot& snapshot, std::int64_t database_id, const std::string& start,
                    const std::function<void(const hms::Table&)>& visit,
                    LongParameters long_ones = LongParameters::kSkip);

struct TableEntry {
  TableName name;
  std::string type;
};

/// A page of the live tables of a database, in order of name.
std::vector<TableEntry> list_tables(const Snapshot& snapshot, std::int64_t database_id,
                                    std::int64_t offset, std::int64_t most);
/// A page of the live tables of all catalogs whose database's and own names hold these parts.
std::vector<TableEntry> search_tables(const Snapshot& snapshot, std::string_view database_part,
                                      std::string_view table_part, std::int64_t offset,
                                      std::int64_t most);

/// Returns the table's id.
std::int64_t insert_table(Transaction& transaction, std::int64_t database_id, const TableName& name,
                          const hms::Table& definition);

/// Where an altered table goes, besides its definition.
struct TablePlace {
  TableName name;
  std::int64_t database_id = 0;
  std::string partition_base;
};

void update_table(Transaction& transaction, const TableOutline& before, const TablePlace& place,
                  const hms::Table& definition);
/// For changes to short ones. Advances `table.revision` too.
void update_table_parameters(Transaction& transaction, TableOutline& table);

void move_table_to_trash(Transaction& transaction, const TableOutline& table,
                         std::int64_t trash_id);
/// The database may be a later one of the same name.
void restore_table(Transaction& transaction, std::int64_t id, std::int64_t database_id,
                   const TableName& name);

/// Deletes a dropped table for good, once `erase_partitions` has left it none.
void erase_table(Transaction& transaction, std::int64_t id);

/// The digests of conditional alters.
void record_commit(Transaction& transaction, std::int64_t table_id, std::string_view digest);
bool was_committed(const Snapshot& snapshot, std::int64_t table_id, std::string_view digest);
void forget_commits_before(Transaction& transaction, std::int64_t time);

}  // namespace skep::store
