#include "store/constraints.h"

#include "store/by_id.h"
#include "store/documents.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelect = "SELECT id, table_id, parent_table_id, details FROM skep_constraints";

std::vector<ConstraintRecord> read_rows(const sql::Rows& rows) {
  std::vector<ConstraintRecord> records;
  while (rows->next()) {
    records.push_back({rows->integer(0), rows->integer(1), rows->integer(2)});
    from_document(rows->text(3), records.back().column);
  }
  return records;
}

}  // namespace

std::vector<ConstraintRecord> constraints_of(const Snapshot& snapshot, std::int64_t table_id) {
  return read_rows(
      snapshot.sql.query<kSelect + sql::Text(" WHERE table_id = ?") + kFewById>(table_id));
}

std::vector<ConstraintRecord> constraints_referring_to(const Snapshot& snapshot,
                                                       std::int64_t table_id) {
  return read_rows(
      snapshot.sql.query<kSelect + sql::Text(" WHERE parent_table_id = ?") + kFewById>(table_id));
}

void insert_constraint(Transaction& transaction, const ConstraintRecord& record) {
  ConstraintColumn column = record.column;
  column.catalog = column.database = column.table = column.parent_database = column.parent_table =
      "";
  transaction.sql.execute<"INSERT INTO skep_constraints VALUES (?, ?, ?, ?)">(
      record.id, record.table_id, record.parent_table_id, to_document(column));
  transaction.touch(Scope::relations());
}

void delete_constraint(Transaction& transaction, std::int64_t id) {
  transaction.sql.execute<"DELETE FROM skep_constraints WHERE id = ?">(id);
  transaction.touch(Scope::relations());
}

}  // namespace skep::store
