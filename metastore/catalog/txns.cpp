#include "catalog/txns.h"

#include <absl/strings/match.h>
#include "base/clock.h"
#include "catalog/announce.h"
#include "catalog/table_changes.h"
#include "model/selector.h"
#include "store/locks.h"
#include "store/partitions.h"
#include "store/write_ids.h"

namespace skep::catalog {
namespace {

using hms::DataOperationType;
using hms::TxnState;
using store::Write;
using store::WriteKind;

constexpr std::int64_t kMostAtOnce = 1000;
constexpr const char* kTimedOut = "it sent no heartbeat within hive.txn.timeout";

store::TxnRecord require_txn(const Snapshot& snapshot, std::int64_t id) {
  auto txn = store::find_txn(snapshot, id);
  if (!txn) fail(ErrorKind::kNoSuchTransaction, "No such transaction txnid:", id);
  return std::move(*txn);
}

void check_is_open(const store::TxnRecord& txn) {
  if (txn.state == TxnState::ABORTED) {
    fail(ErrorKind::kTransactionAborted, "Transaction txnid:", txn.id, " already aborted",
         txn.abort_reason.empty() ? "" : ": ", txn.abort_reason);
  }
  if (txn.state == TxnState::COMMITTED)
    fail(ErrorKind::kNoSuchTransaction, "Transaction txnid:", txn.id, " is already committed.");
}

/// A silent one counts as aborted, whether or not housekeeping has come to it.
store::TxnRecord require_txn_by_now(const Context& context, const Snapshot& snapshot,
                                    std::int64_t id) {
  store::TxnRecord txn = require_txn(snapshot, id);
  if (txn.state == TxnState::OPEN && txn.heartbeat_at < oldest_live_heartbeat(context)) {
    txn.state = TxnState::ABORTED;
    txn.abort_reason = kTimedOut;
  }
  return txn;
}

void finish(const Context& context, Transaction& transaction, store::TxnRecord txn,
            TxnState::type state, std::string abort_reason = "") {
  txn.state = state;
  txn.abort_reason = std::move(abort_reason);
  store::end_txn(transaction, txn);
  if (state == TxnState::ABORTED) store::abort_write_ids(transaction, txn.id);
  if (txn.type == hms::TxnType::READ_ONLY) return;
  Announcer(context, transaction)
      .about_txns(state == TxnState::ABORTED ? event::kAbortTxn : event::kCommitTxn, {txn.id});
}

/// What one transaction changes, to test the writes of others against.
class Changes {
 public:
  explicit Changes(const std::vector<Write>& writes) {
    for (const Write& write : writes) {
      if (write.kind != WriteKind::kInsert) partitions_[write.counter_id].insert(write.partition);
    }
  }

  /// The writes to the same places that have committed since the transaction was opened.
  [[nodiscard]] std::vector<Write> rivals(const Snapshot& snapshot, std::int64_t txn_id) const {
    if (partitions_.empty()) return {};
    std::vector<Write> writes = store::writes_committed_during(snapshot, txn_id);
    std::erase_if(writes, [&](const Write& write) {
      const auto table = partitions_.find(write.counter_id);
      return table == partitions_.end() || write.txn_id == txn_id ||
             !(write.partition.empty() || table->second.contains("") ||
               table->second.contains(write.partition));
    });
    return writes;
  }

 private:
  std::map<std::int64_t, std::set<std::string>> partitions_;
};

/// Empty if there is none. Inserts conflict with nothing.
std::string find_conflict(const Snapshot& snapshot, std::int64_t txn_id,
                          const std::vector<Write>& writes) {
  for (const Write& rival : Changes(writes).rivals(snapshot, txn_id)) {
    if (rival.kind == WriteKind::kInsert) continue;
    return absl::StrCat(
        "a write conflict on ", store::write_counter_name(snapshot, rival.counter_id),
        rival.partition.empty() ? "" : "/", rival.partition, " committed by txnid:", rival.txn_id);
  }
  return "";
}

/// Hive names every partition that a statement changed. Trino names only those that it added, and
/// may have changed any other.
bool names_all_changes(const Snapshot& snapshot, const hms::AddDynamicPartitions& request) {
  if (request.operationType == DataOperationType::INSERT || request.names.empty()) return false;
  const auto table = store::find_table(snapshot, {request.dbName, request.tblName});
  const std::vector<std::int64_t> locks = store::locks_of_txn(snapshot, request.txnid);
  if (!table || locks.empty()) return true;
  const std::int64_t first_lock = std::ranges::min(locks);  // Ids of all kinds rise together.
  std::vector<std::string> names;
  names.reserve(request.names.size());
  for (const std::string& name : request.names)
    names.push_back(canonical_partition_name(table->keys, name));
  bool has_new = false;
  store::find_partition_ids(
      snapshot, table->id, names,
      [&](std::string_view /*name*/, std::int64_t id) { has_new = has_new || id > first_lock; });
  return !has_new;
}

/// The calls have no field for a catalog, and split `database.table` at its first dot.
bool can_be_transactional(const TableName& table) {
  return table.database.catalog == kDefaultCatalog && !absl::StrContains(table.database.name, '.');
}

std::optional<WriteKind> kind_of_write(const hms::LockComponent& component) {
  const DataOperationType::type operation = component.operationType;
  if (operation == DataOperationType::SELECT || operation == DataOperationType::NO_TXN ||
      (component.__isset.isTransactional && !component.isTransactional)) {
    return std::nullopt;
  }
  // Hive 1.2 names no operation. It reads and inserts under one kind of lock, and changes rows
  // under the other.
  const bool is_change =
      operation == DataOperationType::UPDATE || operation == DataOperationType::DELETE ||
      (operation != DataOperationType::INSERT && component.type != hms::LockType::SHARED_READ);
  if (!is_change) return WriteKind::kInsert;
  return component.isDynamicPartitionWrite ? WriteKind::kPlannedChange : WriteKind::kChange;
}

/// Streaming writers commit their position in the source along with their rows.
void set_position(const Context& context, Transaction& transaction,
                  const hms::CommitTxnKeyValue& position) {
  const auto table = store::find_table(transaction, position.tableId);
  if (!table || !position.key.starts_with("_meta")) {
    fail(ErrorKind::kInvalidInput,
         "A commit can set only a key that starts with _meta, of a table that exists");
  }
  set_parameters(context, transaction, *table, {{position.key, position.value}});
}

}  // namespace

std::vector<std::int64_t> Txns::open(const Caller& caller, hms::OpenTxnRequest request) const {
  if (!caller.login.empty()) request.user = caller.user;
  refuse_replication(request);
  if (request.num_txns < 1 || request.num_txns > kMostAtOnce) {
    fail(ErrorKind::kInvalidInput, "A call opens from 1 to ", kMostAtOnce, " transactions, not ",
         request.num_txns);
  }
  return context_.store.write([&](Transaction& transaction) {
    std::vector<std::int64_t> ids(static_cast<size_t>(request.num_txns));
    transaction.wait_for_lock();
    const std::int64_t now = now_millis();
    for (std::int64_t& id : ids) {
      id = ++transaction.counters().last_txn_id;
      store::insert_txn(transaction, {id, TxnState::OPEN, request.txn_type, now, now, request});
    }
    if (request.txn_type != hms::TxnType::READ_ONLY)
      Announcer(context_, transaction).about_txns(event::kOpenTxn, {ids.front(), ids.back()});
    return ids;
  });
}

void Txns::commit(const Caller& /*caller*/, const hms::CommitTxnRequest& request) const {
  refuse_replication(request);
  // The conflict is thrown afterwards, because the abort must be committed.
  const std::string conflict = context_.store.write([&](Transaction& transaction) -> std::string {
    transaction.sql.foresee([&] {
      store::write_set_of(transaction, request.txnid);
      store::locks_of_txn(transaction, request.txnid);
    });
    const store::TxnRecord txn = require_txn_by_now(context_, transaction, request.txnid);
    if (txn.state == TxnState::COMMITTED) return "";
    check_is_open(txn);
    const std::vector<Write> writes = store::write_set_of(transaction, txn.id);
    // With exclusive write locks, Hive 4 has settled conflicts before it wrote.
    std::string found = request.exclWriteEnabled ? "" : find_conflict(transaction, txn.id, writes);
    finish(context_, transaction, txn, found.empty() ? TxnState::COMMITTED : TxnState::ABORTED,
           found);
    if (!found.empty()) return found;
    for (const Write& write : writes) {
      if (write.kind != WriteKind::kInsert)
        store::note_change(transaction, write.counter_id, txn.id);
    }
    if (request.__isset.keyValue) set_position(context_, transaction, request.keyValue);
    return "";
  });
  if (!conflict.empty())
    fail(ErrorKind::kTransactionAborted, "Aborting txnid:", request.txnid, " due to ", conflict);
}

void Txns::abort(const Caller& /*caller*/, std::int64_t id) const {
  context_.store.write([&](Transaction& transaction) {
    transaction.sql.foresee([&] { store::locks_of_txn(transaction, id); });
    const store::TxnRecord txn = require_txn(transaction, id);
    if (txn.state == TxnState::ABORTED) return;
    check_is_open(txn);
    finish(context_, transaction, txn, TxnState::ABORTED);
  });
}

void Txns::abort_several(const Caller& /*caller*/, const std::vector<std::int64_t>& ids) const {
  context_.store.write([&](Transaction& transaction) {
    for (const std::int64_t id : ids) {
      const auto txn = store::find_txn(transaction, id);
      if (txn && txn->state == TxnState::OPEN)
        finish(context_, transaction, *txn, TxnState::ABORTED);
    }
  });
}

void Txns::heartbeat(const Caller& /*caller*/, std::int64_t id) const {
  context_.store.write([&](Transaction& transaction) { renew_txn(context_, transaction, id); });
}

hms::HeartbeatTxnRangeResponse Txns::heartbeat_range(const Caller& /*caller*/, std::int64_t first,
                                                     std::int64_t last) const {
  const std::vector<std::int64_t> ids = txn_range(first, last);
  return context_.store.write([&](Transaction& transaction) {
    abort_silent_txns(context_, transaction);
    hms::HeartbeatTxnRangeResponse response;
    for (const std::int64_t id : ids) {
      const auto txn = store::find_txn(transaction, id);
      if (txn && txn->state == TxnState::OPEN) {
        store::set_txn_heartbeat(transaction, id, now_millis());
      } else {
        (txn && txn->state == TxnState::ABORTED ? response.aborted : response.nosuch).insert(id);
      }
    }
    return response;
  });
}

Txns::Uncommitted<store::TxnRecord> Txns::uncommitted() const {
  return context_.store.glance([](const Snapshot& snapshot) -> Uncommitted<store::TxnRecord> {
    auto counters = store::ask_for_counters(snapshot);
    auto txns = store::uncommitted_txns(snapshot);
    return {counters.get().last_txn_id, std::move(txns)};
  });
}

Txns::Uncommitted<store::TxnStatus> Txns::uncommitted_statuses() const {
  return context_.store.glance([](const Snapshot& snapshot) -> Uncommitted<store::TxnStatus> {
    auto counters = store::ask_for_counters(snapshot);
    auto txns = store::uncommitted_statuses(snapshot);
    return {counters.get().last_txn_id, std::move(txns)};
  });
}

void Txns::add_partitions(const Caller& /*caller*/,
                          const hms::AddDynamicPartitions& request) const {
  hms::LockComponent component;
  component.type = hms::LockType::SHARED_WRITE;
  component.dbname = request.dbName;
  component.tablename = request.tblName;
  component.operationType = request.operationType;
  std::vector<hms::LockComponent> components;
  for (const std::string& name : request.names) {
    check_key_text("partition name", name, kMaxPartitionNameBytes);
    components.emplace_back(component).partitionname = name;
  }
  context_.store.write([&](Transaction& transaction) {
    renew_txn(context_, transaction, request.txnid);
    note_writes(transaction, request.txnid, components);
    const auto counter = store::find_write_counter(transaction, {request.dbName, request.tblName});
    if (counter && names_all_changes(transaction, request))
      store::forget_planned_change(transaction, request.txnid, counter->id);
  });
}

std::int64_t Txns::latest_in_conflict(std::int64_t id) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    std::int64_t latest = -1;
    for (const Write& rival : Changes(store::write_set_of(snapshot, id)).rivals(snapshot, id)) {
      latest = std::max(latest, rival.txn_id);
    }
    return latest;
  });
}

void Txns::seed(const Caller& /*caller*/, std::int64_t id) const {
  context_.store.write([&](Transaction& transaction) {
    check_seed(id, transaction.counters().last_txn_id);
    transaction.counters().last_txn_id = id;
  });
}

bool Txns::expire() const {
  const std::int64_t time = oldest_live_heartbeat(context_);
  const auto is_tidy = [&](const Snapshot& snapshot) {
    return store::open_txns_silent_since(snapshot, time).empty() &&
           store::forgettable_txns(snapshot, time).empty();
  };
  if (context_.store.read(is_tidy)) return false;
  context_.store.write([&](Transaction& transaction) {
    abort_silent_txns(context_, transaction);
    for (const std::int64_t id : store::forgettable_txns(transaction, time))
      store::forget_txn(transaction, id);
  });
  return true;
}

std::vector<std::int64_t> txn_range(std::int64_t first, std::int64_t last) {
  if (first < 0 || last < first || last - first >= kMostAtOnce) {
    fail(ErrorKind::kInvalidInput, "A range has from 1 to ", kMostAtOnce, " transactions");
  }
  std::vector<std::int64_t> ids;
  for (std::int64_t offset = 0; offset <= last - first; ++offset) ids.push_back(first + offset);
  return ids;
}

std::int64_t oldest_live_heartbeat(const Context& context) {
  return now_millis() - context.settings.lock_timeout.count();
}

bool abort_silent_txns(const Context& context, Transaction& transaction) {
  const auto ids = store::open_txns_silent_since(transaction, oldest_live_heartbeat(context));
  for (const std::int64_t id : ids)
    finish(context, transaction, require_txn(transaction, id), TxnState::ABORTED, kTimedOut);
  return !ids.empty();
}

store::TxnRecord renew_txn(const Context& context, Transaction& transaction, std::int64_t id) {
  store::TxnRecord txn = require_txn_by_now(context, transaction, id);
  check_is_open(txn);
  store::set_txn_heartbeat(transaction, id, now_millis());
  return txn;
}

void note_writes(Transaction& transaction, std::int64_t txn_id,
                 const std::vector<hms::LockComponent>& components) {
  std::map<std::pair<std::string, WriteKind>, std::int64_t> counter_ids;  // 0 for none.
  std::set<Write> writes;
  for (const hms::LockComponent& component : components) {
    const TableName table(component.dbname, component.tablename, component.catName);
    const std::optional<WriteKind> kind = kind_of_write(component);
    if (!kind || table.name.empty() || !can_be_transactional(table)) continue;
    const auto [counter, is_new] = counter_ids.try_emplace({table.text(), *kind});
    if (is_new && (kind != WriteKind::kInsert || store::find_table(transaction, table)))
      counter->second = require_write_counter(transaction, table).id;
    if (counter->second != 0)
      writes.insert(
          {txn_id, counter->second, *kind, with_lower_case_keys(component.partitionname)});
  }
  store::add_to_write_set(transaction, writes);
}

void check_seed(std::int64_t seed, std::int64_t last) {
  constexpr std::int64_t kGreatest = std::int64_t{1} << 62U;
  if (seed < last || seed > kGreatest) {
    fail(ErrorKind::kFailed, "The seed ", seed, " is not between the last id, ", last, ", and ",
         kGreatest);
  }
}

void check_can_be_transactional(const TableName& table) {
  if (can_be_transactional(table)) return;
  fail(ErrorKind::kUnsupported, "Only tables in the catalog ", kDefaultCatalog,
       ", in a database with no dot in its name, can be transactional");
}

store::WriteCounter require_write_counter(Transaction& transaction, const TableName& table) {
  check_key_text("database name", table.database.name, kMaxNameBytes);
  check_key_text("table name", table.name, kMaxNameBytes);
  check_can_be_transactional(table);
  return store::find_or_insert_write_counter(transaction, table);
}

}  // namespace skep::catalog
