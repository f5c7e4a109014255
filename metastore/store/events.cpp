#include "store/events.h"

#include "base/clock.h"
#include "store/documents.h"

namespace skep::store {
namespace {

// One round of pruning holds up other writes for a few milliseconds.
constexpr std::int64_t kRowsPerRound = 1000;

/// The id of the last of the leading rows whose second column is below `limit`; 0 if none is.
template <sql::Text kSelect>
std::int64_t last_id_below(const Snapshot& snapshot, std::int64_t limit) {
  std::int64_t id = 0;
  std::int64_t count = 0;
  snapshot.sql.scan<kSelect + sql::Text(" WHERE id >= ? ORDER BY id")>(
      id, [&](const sql::Cursor& row) {
        if (row.integer(1) >= limit) return false;
        id = row.integer(0);
        return ++count < kRowsPerRound;
      });
  return id;
}

std::int64_t last_old_event(const Snapshot& snapshot, std::int64_t time) {
  return last_id_below<"SELECT id, event_time FROM skep_events">(snapshot, time);
}

/// With no event kept, a number above every row's.
std::int64_t first_kept_event(const Snapshot& snapshot) {
  const auto row = snapshot.sql.query<"SELECT min(id) FROM skep_events">();
  row->next();
  return row->optional_integer(0).value_or(std::numeric_limits<std::int64_t>::max());
}

std::int64_t last_unneeded_table(const Snapshot& snapshot) {
  return last_id_below<"SELECT id, last_event_id FROM skep_past_tables">(
      snapshot, first_kept_event(snapshot));
}

constexpr sql::Text kUnneededDescriptors =
    " FROM skep_descriptors WHERE table_id = 0 AND last_event_id < ?";
constexpr sql::Text kUnneededParameters = " FROM skep_long_parameters WHERE last_event_id < ?";

}  // namespace

std::int64_t append_event(Transaction& transaction, const EventHeading& heading,
                          const EventDetails& details) {
  const std::int64_t id = ++transaction.counters().last_event_id;
  transaction.sql.execute<"INSERT INTO skep_events VALUES (?, ?, ?, ?, ?, ?, ?)">(
      id, now_seconds(), heading.type, heading.catalog, heading.database, heading.table,
      to_document(details));
  return id;
}

void scan_events(const Snapshot& snapshot, std::int64_t id, bool wants_details,
                 const std::function<bool(const EventHeading&)>& visit) {
  if (id == std::numeric_limits<std::int64_t>::max()) return;
  constexpr std::int64_t kShortBytes = 2048;
  const auto visit_row = [&](const sql::Cursor& row) {
    return visit({row.string(2), row.string(3), row.string(4), row.string(5), row.integer(0),
                  static_cast<std::int32_t>(row.integer(1)), row.string(6)});
  };
  snapshot.sql.scan<
      "SELECT id, event_time, event_type, catalog_name, database_name, table_name,"
      " CASE WHEN octet_length(details) < ? THEN details END FROM skep_events"
      " WHERE id >= ? ORDER BY id">(id + 1, visit_row, wants_details ? kShortBytes : 0);
}

EventDetails read_event_details(const Snapshot& snapshot, const EventHeading& event) {
  EventDetails details;
  if (!event.short_details.empty()) {
    from_document(event.short_details, details);
    return details;
  }
  const auto row = snapshot.sql.query<"SELECT details FROM skep_events WHERE id = ?">(event.id);
  if (row->next()) from_document(row->text(0), details);
  return details;
}

void link_write_event(Transaction& transaction, std::int64_t transaction_id,
                      std::int64_t event_id) {
  transaction.sql.execute<"INSERT INTO skep_write_events VALUES (?, ?)">(transaction_id, event_id);
}

std::vector<std::int64_t> write_events_of(const Snapshot& snapshot, std::int64_t transaction_id) {
  return sql::integers(
      snapshot.sql.query<
          "SELECT event_id FROM skep_write_events WHERE transaction_id = ? ORDER BY event_id">(
          transaction_id));
}

bool has_old_events(const Snapshot& snapshot, std::int64_t time) {
  if (last_old_event(snapshot, time) != 0 || last_unneeded_table(snapshot) != 0) return true;
  const std::int64_t first_kept = first_kept_event(snapshot);
  return snapshot.sql.exists<sql::Text("SELECT 1") + kUnneededDescriptors>(first_kept) ||
         snapshot.sql.exists<sql::Text("SELECT 1") + kUnneededParameters>(first_kept);
}

void prune_events(Transaction& transaction, std::int64_t time) {
  sql::Connection& sql = transaction.sql;
  const std::int64_t last = last_old_event(transaction, time);
  sql.execute<"DELETE FROM skep_events WHERE id <= ?">(last);
  sql.execute<"DELETE FROM skep_write_events WHERE event_id <= ?">(last);
  sql.execute<"DELETE FROM skep_past_tables WHERE id <= ?">(last_unneeded_table(transaction));
  const std::int64_t first_kept = first_kept_event(transaction);
  sql.execute<sql::Text("DELETE") + kUnneededDescriptors>(first_kept);
  sql.execute<sql::Text("DELETE") + kUnneededParameters>(first_kept);
}

void mark_partition(Transaction& transaction, std::int64_t table_id, std::string_view name) {
  if (is_partition_marked(transaction, table_id, name)) return;
  transaction.sql.execute<"INSERT INTO skep_partition_marks VALUES (?, ?)">(table_id, name);
}

bool is_partition_marked(const Snapshot& snapshot, std::int64_t table_id, std::string_view name) {
  return snapshot.sql.exists<"SELECT 1 FROM skep_partition_marks WHERE table_id = ? AND name = ?">(
      table_id, name);
}

}  // namespace skep::store
