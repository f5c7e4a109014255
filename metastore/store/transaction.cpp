#include "store/transaction.h"

#include "base/error.h"
#include "store/schema.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelect =
    "SELECT schema_version, last_id, last_change_id, finished_moves, last_event_id,"
    " last_transaction_id, open_moves FROM skep_state WHERE id = 1";

}  // namespace

void refuse_changed_schema() {
  fail(ErrorKind::kFailed,
       "the store's schema has changed since this program started; restart it, "
       "as the Skep that made the change");
}

const Counters& PendingCounters::get() {
  if (!row_) return counters_;
  if (!row_->next() || row_->integer(0) != latest_schema_version()) refuse_changed_schema();
  counters_ = {row_->integer(1), row_->integer(2), row_->integer(3),
               row_->integer(4), row_->integer(5), row_->integer(6)};
  row_.reset();
  return counters_;
}

PendingCounters ask_for_counters(const Snapshot& snapshot) {
  return PendingCounters(snapshot.sql.query<kSelect>());
}

PendingCounters lock_counters(sql::Connection& sql) {
  return PendingCounters(sql.lock_and_query<kSelect>());
}

void Transaction::save_counters() {
  const Counters& now = counters();
  if (now == before_.get()) return;
  sql.execute<
      "UPDATE skep_state SET last_id = ?, last_change_id = ?, finished_moves = ?,"
      " last_event_id = ?, last_transaction_id = ?, open_moves = ? WHERE id = 1">(
      now.last_id, now.last_change_id, now.finished_moves, now.last_event_id, now.last_txn_id,
      now.open_moves);
}

}  // namespace skep::store
