#include "store/transfer.h"

namespace skep::store {

std::vector<std::string> statistics_engines(const Snapshot& snapshot) {
  return sql::strings(
      snapshot.sql.query<"SELECT DISTINCT engine FROM skep_column_statistics LIMIT 1000">());
}

void set_changed_rows(Transaction& transaction, std::int64_t view_id, const ViewSource& source) {
  transaction.sql.execute<
      "UPDATE skep_view_sources SET inserted_rows = ?, updated_rows = ?, deleted_rows = ?"
      " WHERE view_id = ? AND table_id = ?">(source.inserted_rows, source.updated_rows,
                                             source.deleted_rows, view_id, source.table_id);
}

}  // namespace skep::store
