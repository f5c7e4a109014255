#include "store/moves.h"

#include "store/by_id.h"
#include "store/claims.h"

namespace skep::store {

void insert_move(Transaction& transaction, std::int64_t lease, const Move& move) {
  transaction.sql.execute<"INSERT INTO skep_moves VALUES (?, ?, ?, ?, ?, ?)">(
      transaction.next_id(), lease, move.is_decided ? 1 : 0, move.source, move.target,
      move.prune_below);
  ++transaction.counters().open_moves;
}

std::vector<Move> moves_under(const Snapshot& snapshot, std::int64_t lease) {
  const auto rows = snapshot.sql.query<
      sql::Text("SELECT is_decided, source, target, prune_below FROM skep_moves WHERE lease = ?") +
      kFewById>(lease);
  std::vector<Move> moves;
  while (rows->next()) {
    moves.push_back({rows->integer(0) != 0, rows->string(1), rows->string(2), rows->string(3)});
  }
  return moves;
}

std::vector<std::int64_t> leases_with_moves(const Snapshot& snapshot) {
  return sql::integers(snapshot.sql.query<"SELECT DISTINCT lease FROM skep_moves">());
}

MoveCounts count_moves(const Snapshot& snapshot, std::int64_t lease) {
  const auto row =
      snapshot.sql.query<"SELECT count(*), count(CASE WHEN lease = ? THEN 1 END) FROM skep_moves">(
          lease);
  return row->next() ? MoveCounts{row->integer(0), row->integer(1)} : MoveCounts();
}

void finish_moves(Transaction& transaction, std::int64_t lease) {
  const MoveCounts counts = count_moves(transaction, lease);
  transaction.sql.execute<"DELETE FROM skep_moves WHERE lease = ?">(lease);
  delete_claims_of(transaction, 0, lease);
  ++transaction.counters().finished_moves;
  transaction.counters().open_moves = counts.all - counts.under_lease;
}

}  // namespace skep::store
