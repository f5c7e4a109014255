#pragma once

// Constraints belong to tables by id, so they follow a rename and come back with an undrop.

#include "model/constraints.h"
#include "store/transaction.h"

namespace skep::store {

struct ConstraintRecord {
  std::int64_t id = 0;
  std::int64_t table_id = 0;
  std::int64_t parent_table_id = 0;
  ConstraintColumn column;  ///< Without the names of its tables.
};

/// In the order in which they were added.
std::vector<ConstraintRecord> constraints_of(const Snapshot& snapshot, std::int64_t table_id);
std::vector<ConstraintRecord> constraints_referring_to(const Snapshot& snapshot,
                                                       std::int64_t table_id);

void insert_constraint(Transaction& transaction, const ConstraintRecord& record);
void delete_constraint(Transaction& transaction, std::int64_t id);

}  // namespace skep::store
