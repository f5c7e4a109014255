#pragma once

#include <skep/hms/transactions_types.h>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "model/names.h"
#include "store/txns.h"
#include "store/write_ids.h"

namespace skep::catalog {

/// The transactions of ACID tables. One that hears nothing within the time-out is aborted. A
/// finished one is remembered for as long again, and while an open one overlaps it.
class Txns {
 public:
  explicit Txns(const Context& context) : context_(context) {}

  [[nodiscard]] std::vector<std::int64_t> open(const Caller& caller,
                                               hms::OpenTxnRequest request) const;
  /// If another has committed changes to the same rows meanwhile, this aborts instead and throws.
  /// Committing twice is no error, and nor is aborting twice.
  void commit(const Caller& caller, const hms::CommitTxnRequest& request) const;
  void abort(const Caller& caller, std::int64_t id) const;
  /// Passes over those that are not open.
  void abort_several(const Caller& caller, const std::vector<std::int64_t>& ids) const;
  void heartbeat(const Caller& caller, std::int64_t id) const;
  [[nodiscard]] hms::HeartbeatTxnRangeResponse heartbeat_range(const Caller& caller,
                                                               std::int64_t first,
                                                               std::int64_t last) const;

  template <class Txn>
  struct Uncommitted {
    std::int64_t last_id = 0;  ///< Any up to it that is not listed has committed, or wrote nothing.
    std::vector<Txn> txns;
  };
  [[nodiscard]] Uncommitted<store::TxnRecord> uncommitted() const;
  [[nodiscard]] Uncommitted<store::TxnStatus> uncommitted_statuses() const;

  /// Names the partitions of a write whose lock could not.
  void add_partitions(const Caller& caller, const hms::AddDynamicPartitions& request) const;
  /// The latest transaction that has committed to what this one is to change; -1 if none has.
  [[nodiscard]] std::int64_t latest_in_conflict(std::int64_t id) const;

  /// Later ids will be above this one.
  void seed(const Caller& caller, std::int64_t id) const;

  /// Aborts the silent and forgets some of the finished. Returns whether there may be more.
  [[nodiscard]] bool expire() const;

 private:
  const Context& context_;
};

/// Locks and transactions that were last heard of before this have timed out.
std::int64_t oldest_live_heartbeat(const Context& context);

/// Returns whether there were any.
bool abort_silent_txns(const Context& context, Transaction& transaction);

/// Counts as a heartbeat. Throws unless the transaction is open.
store::TxnRecord renew_txn(const Context& context, Transaction& transaction, std::int64_t id);

/// Adds what lock components say that their transaction writes, if anything, to its write set.
void note_writes(Transaction& transaction, std::int64_t txn_id,
                 const std::vector<hms::LockComponent>& components);

/// Throws for a name that the calls on transactions cannot spell.
void check_can_be_transactional(const TableName& table);

/// Makes one if the name has none.
store::WriteCounter require_write_counter(Transaction& transaction, const TableName& table);

/// Throws unless a counter that is at `last` may jump to `seed`.
void check_seed(std::int64_t seed, std::int64_t last);

/// Throws if a request is part of Hive's replication.
void refuse_replication(const auto& request) {
  if (request.__isset.replPolicy)
    fail(ErrorKind::kUnsupported, "Replicated transactions are not supported");
}

/// Both ends and the ids between. Throws if they are too many for one call.
std::vector<std::int64_t> txn_range(std::int64_t first, std::int64_t last);

}  // namespace skep::catalog
