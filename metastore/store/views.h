#pragma once

// What materialized views have beyond being tables.

#include "store/transaction.h"

namespace skep::store {

struct ViewSource {
  std::int64_t table_id = 0;
  std::int64_t inserted_rows = 0;
  std::int64_t updated_rows = 0;
  std::int64_t deleted_rows = 0;
};

/// These include tables and views that are in the trash.
std::vector<ViewSource> sources_of(const Snapshot& snapshot, std::int64_t view_id);
std::vector<std::int64_t> views_reading(const Snapshot& snapshot, std::int64_t table_id);

void insert_source(Transaction& transaction, std::int64_t view_id, std::int64_t table_id);
void reset_changed_rows(Transaction& transaction, std::int64_t view_id);
/// For every view that reads the table.
void add_changed_rows(Transaction& transaction, const ViewSource& changes);

/// The transaction that is rebuilding the view. It ceases to when it ends.
std::optional<std::int64_t> find_rebuilder(const Snapshot& snapshot, std::int64_t view_id);
void insert_rebuilder(Transaction& transaction, std::int64_t view_id, std::int64_t transaction_id);

}  // namespace skep::store
