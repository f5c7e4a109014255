#include "catalog/locks.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "base/clock.h"
#include "catalog/txns.h"
#include "model/names.h"
#include "store/locks.h"

namespace skep::catalog {
namespace {

using hms::LockType;
using store::LockComponent;

constexpr std::array kStrongestFirst = {LockType::EXCLUSIVE, LockType::EXCL_WRITE,
                                        LockType::SHARED_WRITE, LockType::SHARED_READ};

bool are_compatible(LockType::type one, LockType::type other) {
  if (one == LockType::EXCLUSIVE || other == LockType::EXCLUSIVE) return false;
  return one == LockType::SHARED_READ || other == LockType::SHARED_READ ||
         (one == LockType::SHARED_WRITE && other == LockType::SHARED_WRITE);
}

constexpr std::int64_t kLastOfAll = std::numeric_limits<std::int64_t>::max();

/// The earliest components on one thing, as far as anyone may have to wait for them: a transaction
/// does not wait for itself, so two of different ones are enough.
class Holders {
 public:
  void add(const LockComponent& component) {
    if (first_ == nullptr) first_ = &component;
    if (second_ == nullptr && !are_of_one_txn(*first_, component)) second_ = &component;
  }

  [[nodiscard]] const LockComponent* in_way_of(const LockComponent& wanted) const {
    return first_ != nullptr && are_of_one_txn(*first_, wanted) ? second_ : first_;
  }

 private:
  static bool are_of_one_txn(const LockComponent& one, const LockComponent& other) {
    return one.txn_id != 0 && one.txn_id == other.txn_id;
  }

  const LockComponent* first_ = nullptr;
  const LockComponent* second_ = nullptr;
};

/// Finds what components wait for, reading the locks of each table once.
class Blockers {
 public:
  /// It can be asked about locks up to `last_id`, in order of id.
  Blockers(const Snapshot& snapshot, std::int64_t last_id)
      : snapshot_(snapshot), last_id_(last_id) {}

  /// Null if nothing is in the way.
  const LockComponent* find(const LockComponent& wanted) {
    const EarlierByType& rivals = rivals_of(wanted);
    for (const LockType::type type : kStrongestFirst) {
      if (!rivals.contains(type)) continue;
      const Earlier& earlier = rivals.at(type);
      if (const LockComponent* found = overlapping(earlier.same_level, wanted)) return found;
      // Hive reads a database only to keep it from being dropped, which no table's lock does.
      if ((wanted.table.empty() ? wanted.type : type) == LockType::SHARED_READ) continue;
      if (const LockComponent* found = earlier.other_level.in_way_of(wanted)) return found;
    }
    return nullptr;
  }

 private:
  using ByPartition = std::map<std::string_view, Holders>;
  struct Earlier {
    ByPartition same_level;  ///< On a table as the wanted one is, or both on a database.
    Holders other_level;
  };
  using EarlierByType = std::map<LockType::type, Earlier>;
  struct Rivals {
    std::vector<LockComponent> all;  ///< In order.
    size_t earlier_count = 0;
    EarlierByType earlier;
  };

  const EarlierByType& rivals_of(const LockComponent& wanted) {
    const auto [known, is_new] =
        rivals_.try_emplace({wanted.type, wanted.catalog, wanted.database, wanted.table});
    auto& [all, count, by_type] = known->second;
    if (is_new) all = read_rivals(wanted);
    for (; count < all.size() && all[count].lock_id < wanted.lock_id; ++count) {
      const LockComponent& other = all[count];
      Earlier& earlier = by_type[other.type];
      (other.table == wanted.table ? earlier.same_level[other.partition] : earlier.other_level)
          .add(other);
    }
    return by_type;
  }

  [[nodiscard]] std::vector<LockComponent> read_rivals(LockComponent like) const {
    std::vector<LockType::type> types;
    std::ranges::remove_copy_if(kStrongestFirst, std::back_inserter(types),
                                std::bind_front(are_compatible, like.type));
    like.lock_id = last_id_;
    std::vector<LockComponent> rivals = store::earlier_components_near(snapshot_, like, types);
    std::ranges::sort(rivals, {},
                      [](const LockComponent& one) { return std::pair(one.lock_id, one.ordinal); });
    return rivals;
  }

  /// No name covers every partition, and a partial one, `a=1`, covers `a=1/b=2`.
  static const LockComponent* overlapping(const ByPartition& held, const LockComponent& wanted) {
    const std::string_view name = wanted.partition;
    const std::string inside = name.empty() ? "" : wanted.partition + "/";
    for (auto below = held.lower_bound(inside);
         below != held.end() && below->first.starts_with(inside); ++below) {
      if (const LockComponent* found = below->second.in_way_of(wanted)) return found;
    }
    for (size_t end = 0; end != std::string::npos; end = inside.find('/', end + 1)) {
      const auto above = held.find(name.substr(0, end));
      if (above == held.end()) continue;
      if (const LockComponent* found = above->second.in_way_of(wanted)) return found;
    }
    return nullptr;
  }

  const Snapshot& snapshot_;
  std::int64_t last_id_;
  std::map<std::tuple<LockType::type, std::string, std::string, std::string>, Rivals> rivals_;
};

/// A lock of a transaction lasts as long as that does.
bool is_silent(const store::LockRecord& lock, std::int64_t oldest_live) {
  return lock.holder.txnid == 0 && lock.heartbeat_at < oldest_live;
}

/// Returns whether there were any.
bool release_silent(const Context& context, Transaction& transaction) {
  const bool had_txns = abort_silent_txns(context, transaction);
  const auto ids = store::locks_silent_since(transaction, oldest_live_heartbeat(context));
  for (const std::int64_t id : ids) store::delete_lock(transaction, id);
  return had_txns || !ids.empty();
}

bool is_blocked(const Snapshot& snapshot, const store::LockRecord& lock) {
  Blockers blockers(snapshot, lock.id);
  return std::ranges::any_of(lock.components, [&](const LockComponent& component) {
    return blockers.find(component) != nullptr;
  });
}

/// Whether nothing earlier that is alive is in the lock's way.
bool is_free(const Context& context, Transaction& transaction, const store::LockRecord& lock) {
  return !is_blocked(transaction, lock) ||
         (release_silent(context, transaction) && !is_blocked(transaction, lock));
}

hms::LockResponse response_for(const store::LockRecord& lock) {
  hms::LockResponse response;
  response.lockid = lock.id;
  response.state = lock.acquired_at ? hms::LockState::ACQUIRED : hms::LockState::WAITING;
  return response;
}

LockComponent checked_component(const hms::LockComponent& sent) {
  if (sent.type < LockType::SHARED_READ || sent.type > LockType::EXCL_WRITE) {
    fail(ErrorKind::kInvalidInput, "The lock component has no valid type");
  }
  const TableName name(sent.dbname, sent.tablename, sent.catName);
  check_key_text("catalog name", name.database.catalog, kMaxNameBytes);
  check_key_text("database name", name.database.name, kMaxNameBytes);
  if (!name.name.empty() || !sent.partitionname.empty())
    check_key_text("table name", name.name, kMaxNameBytes);
  if (!sent.partitionname.empty())
    check_key_text("partition name", sent.partitionname, kMaxPartitionNameBytes);
  return {.type = sent.type,
          .catalog = name.database.catalog,
          .database = name.database.name,
          .table = name.name,
          .partition = with_lower_case_keys(sent.partitionname)};
}

/// Hive 4 may ask to fail rather than wait: a read behind an exclusive lock, or a CREATE TABLE AS.
/// Returns why, or nothing.
std::string reason_not_to_wait(const Snapshot& snapshot, const store::LockRecord& lock) {
  const hms::LockRequest& request = lock.holder;
  if (lock.acquired_at || (!request.zeroWaitReadEnabled && !request.exclusiveCTAS)) return "";
  Blockers blockers(snapshot, lock.id);
  for (const LockComponent& component : lock.components) {
    const LockComponent* blocker = blockers.find(component);
    if (blocker != nullptr && (request.exclusiveCTAS || component.type == LockType::SHARED_READ)) {
      return absl::StrCat("Unable to acquire a lock on ", component.database, ".", component.table,
                          " because of lockid:", blocker->lock_id);
    }
  }
  return "";
}

store::LockRecord require_lock(const Snapshot& snapshot, std::int64_t id) {
  auto lock = store::find_lock(snapshot, id);
  if (!lock) fail(ErrorKind::kNoSuchLock, "No such lock lockid:", id);
  return std::move(*lock);
}

/// The names that `show_locks` is given. An empty one matches any.
class Wanted {
 public:
  explicit Wanted(const hms::ShowLocksRequest& request)
      : catalog_(normalize_name(request.catname)),
        database_(DatabaseName(request.dbname).name),
        table_(normalize_name(request.tablename)),
        partition_(with_lower_case_keys(request.partname)) {}

  [[nodiscard]] bool includes(const LockComponent& component) const {
    const auto matches = [](const std::string& asked, const std::string& name) {
      return asked.empty() || asked == name;
    };
    return matches(catalog_, component.catalog) && matches(database_, component.database) &&
           matches(table_, component.table) && matches(partition_, component.partition);
  }

 private:
  std::string catalog_;
  std::string database_;
  std::string table_;
  std::string partition_;
};

/// Among them are all that are asked for.
void scan_candidates(const Snapshot& snapshot, const hms::ShowLocksRequest& request,
                     const store::LockVisitor& visit) {
  const TableName table(request.dbname, request.tablename);
  if (request.txnid > 0) {
    store::scan_locks_of_txn(snapshot, request.txnid, visit);
  } else if (table.database.name.empty() || table.name.empty()) {
    store::scan_locks(snapshot, visit);
  } else {
    store::scan_locks_on_table(snapshot, table.database.name, table.name, visit);
  }
}

void describe(Blockers& blockers, const store::LockRecord& lock, const LockComponent& component,
              hms::ShowLocksResponseElement& shown) {
  shown.lockid = lock.id;
  shown.__set_lockIdInternal(component.ordinal);
  shown.catname = component.catalog;
  shown.dbname = component.database;
  if (!component.table.empty()) shown.__set_tablename(component.table);
  if (!component.partition.empty()) shown.__set_partname(component.partition);
  shown.type = component.type;
  shown.state = lock.acquired_at ? hms::LockState::ACQUIRED : hms::LockState::WAITING;
  if (component.txn_id != 0) shown.__set_txnid(component.txn_id);
  shown.lastheartbeat = lock.heartbeat_at;
  shown.user = lock.holder.user;
  shown.hostname = lock.holder.hostname;
  shown.__set_agentInfo(
      lock.holder.agentInfo);  // Iceberg reads it without checking that it is set.
  if (lock.acquired_at) {
    shown.__set_acquiredat(*lock.acquired_at);
  } else if (const LockComponent* blocker = blockers.find(component)) {
    shown.__set_blockedByExtId(blocker->lock_id);
    shown.__set_blockedByIntId(blocker->ordinal);
  }
}

void add_wanted(Blockers& blockers, const store::LockRecord& lock, const Wanted& wanted,
                std::vector<hms::ShowLocksResponseElement>& shown) {
  for (const LockComponent& component : lock.components) {
    if (wanted.includes(component)) describe(blockers, lock, component, shown.emplace_back());
  }
}

}  // namespace

hms::LockResponse Locks::lock(const Caller& caller, const hms::LockRequest& request) const {
  store::LockRecord record{.holder = request};
  if (!caller.login.empty()) record.holder.user = caller.user;
  const std::int64_t txn_id = record.holder.txnid = std::max<std::int64_t>(request.txnid, 0);
  for (const auto& component : request.component)
    record.components.push_back(checked_component(component));
  return context_.store.write([&](Transaction& transaction) {
    if (txn_id != 0) renew_txn(context_, transaction, txn_id);
    record.id = kLastOfAll;
    std::int64_t ordinal = 0;
    for (LockComponent& component : record.components) {
      component.lock_id = record.id;
      component.ordinal = ++ordinal;
      component.txn_id = txn_id;
    }
    const bool is_acquired = is_free(context_, transaction, record);
    record.id = transaction.next_id();
    for (LockComponent& component : record.components) component.lock_id = record.id;
    record.heartbeat_at = now_millis();
    if (is_acquired) record.acquired_at = record.heartbeat_at;
    hms::LockResponse response = response_for(record);
    if (const std::string reason = reason_not_to_wait(transaction, record); !reason.empty()) {
      response.state = hms::LockState::NOT_ACQUIRED;
      response.__set_errorMessage(reason);
      return response;
    }
    store::insert_lock(transaction, record);
    if (txn_id != 0) note_writes(transaction, txn_id, request.component);
    return response;
  });
}

hms::LockResponse Locks::check(const Caller& /*caller*/, std::int64_t id) const {
  return context_.store.write([&](Transaction& transaction) {
    store::LockRecord record = require_lock(transaction, id);
    if (record.holder.txnid != 0 || is_silent(record, oldest_live_heartbeat(context_))) {
      if (release_silent(context_, transaction)) record = require_lock(transaction, id);
      if (record.holder.txnid != 0) renew_txn(context_, transaction, record.holder.txnid);
    }
    // First, or the search for silent locks might take this one.
    record.heartbeat_at = now_millis();
    store::update_lock_times(transaction, record);
    if (!record.acquired_at && is_free(context_, transaction, record)) {
      record.acquired_at = record.heartbeat_at;
      store::update_lock_times(transaction, record);
    }
    return response_for(record);
  });
}

void Locks::unlock(const Caller& /*caller*/, std::int64_t id) const {
  context_.store.write([&](Transaction& transaction) {
    const auto record = store::find_lock(transaction, id);
    if (record && record->holder.txnid != 0 && record->acquired_at) {
      fail(ErrorKind::kInvalidOperation,
           "Unlocking locks associated with transaction not permitted. lockid:", id,
           " belongs to txnid:", record->holder.txnid);
    }
    store::delete_lock(transaction, id);
  });
}

std::vector<hms::ShowLocksResponseElement> Locks::show(const Caller& caller,
                                                       const hms::ShowLocksRequest& request) const {
  std::vector<hms::ShowLocksResponseElement> shown;
  const Wanted wanted(request);
  const std::int64_t oldest_live = oldest_live_heartbeat(context_);
  context_.store.glance([&](const Snapshot& snapshot) {
    shown.clear();
    Blockers blockers(snapshot, kLastOfAll);
    scan_candidates(snapshot, request, [&](const store::LockRecord& lock) {
      if (!is_silent(lock, oldest_live)) add_wanted(blockers, lock, wanted, shown);
    });
  });
  // An older client could not read the reply at all.
  for (hms::ShowLocksResponseElement& element : shown) {
    if (element.type == LockType::EXCL_WRITE && !caller.is_hive_4)
      element.type = LockType::EXCLUSIVE;
  }
  return shown;
}

std::vector<hms::ShowLocksResponseElement> Locks::show_first(std::int64_t count) const {
  std::vector<hms::ShowLocksResponseElement> shown;
  const Wanted all({});
  context_.store.read([&](const Snapshot& snapshot) {
    Blockers blockers(snapshot, kLastOfAll);
    store::scan_first_locks(
        snapshot, count, oldest_live_heartbeat(context_),
        [&](const store::LockRecord& lock) { add_wanted(blockers, lock, all, shown); });
  });
  return shown;
}

void Locks::expire() const {
  const auto has_expired = [&](const Snapshot& snapshot) {
    return !store::locks_silent_since(snapshot, oldest_live_heartbeat(context_)).empty();
  };
  if (context_.store.read(has_expired))
    context_.store.write([&](Transaction& transaction) { release_silent(context_, transaction); });
}

}  // namespace skep::catalog
