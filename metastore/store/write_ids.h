#pragma once

// Write ids number the directories that transactions add to a table. A reader must pass over those
// of open and aborted transactions, so they are as precious as the table itself.

#include "model/names.h"
#include "store/transaction.h"

namespace skep::store {

struct WriteCounter {
  std::int64_t id = 0;
  std::int64_t last_write_id = 0;
  std::int64_t last_changing_write_id = 0;
};

/// The table need not exist. Only the default catalog has counters.
std::optional<WriteCounter> find_write_counter(const Snapshot& snapshot, const TableName& name);
WriteCounter find_or_insert_write_counter(Transaction& transaction, const TableName& name);
/// `database.table`
std::string write_counter_name(const Snapshot& snapshot, std::int64_t counter_id);
void set_last_write_id(Transaction& transaction, std::int64_t counter_id, std::int64_t write_id);
/// Records that a committed transaction updated or deleted rows. Without a write id, that counts
/// as the work of the next one.
void note_change(Transaction& transaction, std::int64_t counter_id, std::int64_t txn_id);
/// The same for rows that went with their files.
void note_rows_removed(Transaction& transaction, const TableName& table);

/// Where a counter is: under a live name, or with the table `dropped_table_id` in the trash.
struct CounterPlace {
  const TableName& name;
  std::int64_t dropped_table_id = 0;
};

/// Keeps a counter with its table. It replaces one that no table has at `to`, and throws if a
/// transaction is writing under that one.
void move_write_counter(Transaction& transaction, const CounterPlace& from, const CounterPlace& to);
/// After a drop. If the table's files stay, or a transaction may yet add to them, the next table of
/// its name goes on from its write ids, so that no number comes to mean two writes.
void hand_down_write_ids(Transaction& transaction, const CounterPlace& dropped, bool files_stay);
void erase_write_counter_of(Transaction& transaction, std::int64_t dropped_table_id);

struct WriteId {
  std::int64_t id = 0;
  std::int64_t txn_id = 0;
  bool is_aborted = false;
};

/// The table's aborted write ids, and those of transactions from `first_txn_id` on, in order.
std::vector<WriteId> doubtful_write_ids(const Snapshot& snapshot, const TableName& table,
                                        std::int64_t first_txn_id);
/// The latest that the transaction has for the table.
std::optional<std::int64_t> find_write_id(const Snapshot& snapshot, std::int64_t counter_id,
                                          std::int64_t txn_id);
void insert_write_id(Transaction& transaction, std::int64_t counter_id, const WriteId& write);
/// Marks them for good.
void abort_write_ids(Transaction& transaction, std::int64_t txn_id);

}  // namespace skep::store
