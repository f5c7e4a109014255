#include "store/views.h"

namespace skep::store {

std::vector<ViewSource> sources_of(const Snapshot& snapshot, std::int64_t view_id) {
  const auto rows = snapshot.sql.query<
      "SELECT table_id, inserted_rows, updated_rows, deleted_rows FROM skep_view_sources"
      " WHERE view_id = ? ORDER BY table_id">(view_id);
  std::vector<ViewSource> sources;
  while (rows->next())
    sources.push_back({rows->integer(0), rows->integer(1), rows->integer(2), rows->integer(3)});
  return sources;
}

std::vector<std::int64_t> views_reading(const Snapshot& snapshot, std::int64_t table_id) {
  return sql::integers(
      snapshot.sql.query<"SELECT view_id FROM skep_view_sources WHERE table_id = ?">(table_id));
}

void insert_source(Transaction& transaction, std::int64_t view_id, std::int64_t table_id) {
  transaction.sql.execute<"INSERT INTO skep_view_sources VALUES (?, ?, 0, 0, 0)">(view_id,
                                                                                  table_id);
}

void reset_changed_rows(Transaction& transaction, std::int64_t view_id) {
  transaction.sql.execute<
      "UPDATE skep_view_sources SET inserted_rows = 0, updated_rows = 0, deleted_rows = 0"
      " WHERE view_id = ?">(view_id);
}

void add_changed_rows(Transaction& transaction, const ViewSource& changes) {
  transaction.sql.execute<
      "UPDATE skep_view_sources SET inserted_rows = inserted_rows + ?,"
      " updated_rows = updated_rows + ?, deleted_rows = deleted_rows + ? WHERE table_id = ?">(
      changes.inserted_rows, changes.updated_rows, changes.deleted_rows, changes.table_id);
}

std::optional<std::int64_t> find_rebuilder(const Snapshot& snapshot, std::int64_t view_id) {
  const auto row =
      snapshot.sql.query<"SELECT transaction_id FROM skep_rebuilds WHERE view_id = ?">(view_id);
  return row->next() ? row->optional_integer(0) : std::nullopt;
}

void insert_rebuilder(Transaction& transaction, std::int64_t view_id, std::int64_t transaction_id) {
  transaction.sql.execute<"INSERT INTO skep_rebuilds VALUES (?, ?)">(view_id, transaction_id);
}

}  // namespace skep::store
