#include "store/changes.h"

namespace skep::store {
namespace {

// A server that falls further behind than this empties its cache.
constexpr std::int64_t kKeptChanges = 20'000;

std::optional<NameRange> range_at(const sql::Cursor& row, int column) {
  if (row.is_null(column)) return std::nullopt;
  return NameRange{row.string(column), row.string(column + 1)};
}

}  // namespace

void append_change(sql::Connection& sql, std::int64_t id, const Change& change) {
  const auto& [scope, range] = change;
  using Name = std::optional<std::string_view>;
  sql.execute<"INSERT INTO skep_changes VALUES (?, ?, ?, ?, ?, ?, ?)">(
      id, scope.kind, scope.catalog, scope.database, scope.table,
      range ? Name(range->first) : Name(), range ? Name(range->last) : Name());
}

std::int64_t last_change_id(sql::Connection& sql) {
  const auto row = sql.query<"SELECT last_change_id FROM skep_state">();
  row->next();
  return row->integer(0);
}

std::optional<std::vector<Change>> read_changes(sql::Connection& sql, std::int64_t& id) {
  const auto rows = sql.query<
      "SELECT id, scope, catalog_name, database_name, table_name, first_partition, last_partition"
      " FROM skep_changes WHERE id >= ? ORDER BY id">(id);
  if (!rows->next() || rows->integer(0) != id) {
    id = last_change_id(sql);
    return std::nullopt;
  }
  std::vector<Change> changes;
  while (rows->next()) {
    const auto kind = static_cast<Scope::Kind>(rows->integer(1));
    changes.push_back(
        {{kind, rows->string(2), rows->string(3), rows->string(4)}, range_at(*rows, 5)});
  }
  id += std::ssize(changes);
  return changes;
}

std::optional<std::vector<NameRange>> changed_partitions(sql::Connection& sql, const Scope& scope,
                                                         std::int64_t id) {
  if (!sql.exists<"SELECT 1 FROM skep_changes WHERE id = ?">(id)) return std::nullopt;
  const auto rows = sql.query<
      "SELECT first_partition, last_partition FROM skep_changes WHERE id > ? AND scope = ?"
      " AND table_name = ? AND database_name = ? AND catalog_name = ?">(
      id, scope.kind, scope.table, scope.database, scope.catalog);
  std::vector<NameRange> ranges;
  while (rows->next()) {
    auto range = range_at(*rows, 0);
    if (!range) return std::nullopt;
    ranges.push_back(std::move(*range));
  }
  return ranges;
}

bool has_old_changes(sql::Connection& sql) {
  return sql.exists<"SELECT 1 FROM skep_changes WHERE id < ?">(last_change_id(sql) -
                                                               2 * kKeptChanges);
}

void prune_changes(sql::Connection& sql) {
  sql.execute<"DELETE FROM skep_changes WHERE id < ?">(last_change_id(sql) - kKeptChanges);
}

}  // namespace skep::store
