#include "store/transaction.h"

#include "base/error.h"
#include "store/schema.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelect =
    "SELECT schema_version, last_id, last_change_id, finished_moves, last_event_id,"
    " last_transaction_id, open_moves FROM skep_state WHERE id = 1";

Counters read_row(const sql::Rows& row) {
  if (!row->next() || row->integer(0) != latest_schema_version()) refuse_changed_schema();
  return {row->integer(1), row->integer(2), row->integer(3),
          row->integer(4), row->integer(5), row->integer(6)};
}

}  // namespace

void refuse_changed_schema() {
  fail(ErrorKind::kFailed,
       "the store's schema has changed since this program started; restart it, "
       "as the Skep that made the change");
}

Counters read_counters(const Snapshot& snapshot) { return read_row(snapshot.sql.query<kSelect>()); }

Counters lock_counters(sql::Connection& sql) { return read_row(sql.lock_and_query<kSelect>()); }

void write_counters(sql::Connection& sql, const Counters& counters) {
  sql.execute<
      "UPDATE skep_state SET last_id = ?, last_change_id = ?, finished_moves = ?, last_event_id = "
      "?,"
      " last_transaction_id = ?, open_moves = ? WHERE id = 1">(
      counters.last_id, counters.last_change_id, counters.finished_moves, counters.last_event_id,
      counters.last_txn_id, counters.open_moves);
}

}  // namespace skep::store
