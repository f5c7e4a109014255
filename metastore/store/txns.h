#pragma once

// The transactions of Hive's ACID tables. They are `txn` throughout, as in the protocol, and a
// `Transaction` is one of the store's own.

#include <skep/hms/transactions_types.h>

#include <set>
#include "store/transaction.h"

namespace skep::store {

struct TxnRecord {
  std::int64_t id = 0;
  hms::TxnState::type state = hms::TxnState::OPEN;
  hms::TxnType::type type = hms::TxnType::DEFAULT;
  std::int64_t started_at = 0;
  std::int64_t heartbeat_at = 0;
  hms::OpenTxnRequest owner;  ///< Its user, host and agent.
  std::string abort_reason;   ///< Empty unless it was aborted without asking.
};

std::optional<TxnRecord> find_txn(const Snapshot& snapshot, std::int64_t id);
/// The open and the aborted, in order of id.
std::vector<TxnRecord> uncommitted_txns(const Snapshot& snapshot);

struct TxnStatus {
  std::int64_t id;
  hms::TxnState::type state;
  hms::TxnType::type type;
};
/// Of the same. Every statement of Hive's asks for them all.
std::vector<TxnStatus> uncommitted_statuses(const Snapshot& snapshot);
std::vector<std::int64_t> open_txns_silent_since(const Snapshot& snapshot, std::int64_t time);

void insert_txn(Transaction& transaction, const TxnRecord& txn);
void set_txn_heartbeat(Transaction& transaction, std::int64_t id, std::int64_t time);
/// Stores how it ended, and releases its locks.
void end_txn(Transaction& transaction, const TxnRecord& txn);

/// Some of those that ended before `time`, and that nothing depends on: committed ones that
/// overlap no open one, and aborted ones that wrote only to tables with write ids.
std::vector<std::int64_t> forgettable_txns(const Snapshot& snapshot, std::int64_t time);
/// With its write set, and its write ids unless they are aborted.
void forget_txn(Transaction& transaction, std::int64_t id);

/// The numbers are stored.
enum class WriteKind : std::uint8_t {
  kInsert = 1,
  kChange = 2,         ///< An update or a delete.
  kPlannedChange = 3,  ///< The same, anywhere in the table until the partitions are named.
};

struct Write {
  auto operator<=>(const Write&) const = default;

  std::int64_t txn_id = 0;
  std::int64_t counter_id = 0;  ///< Stands for the table.
  WriteKind kind = WriteKind::kInsert;
  std::string partition;  ///< Empty for the whole table.
};

/// Passes over those that the set has already. All must be of one transaction.
void add_to_write_set(Transaction& transaction, const std::set<Write>& writes);
void forget_planned_change(Transaction& transaction, std::int64_t txn_id, std::int64_t counter_id);
std::vector<Write> write_set_of(const Snapshot& snapshot, std::int64_t txn_id);
/// The writes of the transactions that have committed since this one was opened.
std::vector<Write> writes_committed_during(const Snapshot& snapshot, std::int64_t txn_id);

}  // namespace skep::store
