#include "store/writer.h"

#include <skep/error.h>

#include <utility>

#include "base/metrics.h"

namespace skep::store {
namespace {

/// Whether the exception being handled says that the store is out of reach.
bool is_outage() {
  try {
    throw;
  } catch (const Error& error) {
    return error.kind() == ErrorKind::kUnreachable;
  } catch (...) {
    return false;
  }
}

}  // namespace

void Writer::run(const Work& work) {
  Member self{work};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&self);
  group_done_.wait(lock, [&] { return self.is_done || !has_leader_; });
  if (!self.is_done) {
    has_leader_ = true;
    const std::vector<Member*> group = std::exchange(waiting_, {});
    lock.unlock();
    try {
      commit_group(group);
    } catch (...) {
      // Even a member's own refusal is void: it may rest on another's write that is now undone.
      for (Member* member : group) member->failure = std::current_exception();
    }
    lock.lock();
    for (Member* member : group) member->is_done = true;
    has_leader_ = false;
    group_done_.notify_all();
  }
  lock.unlock();
  if (self.failure) std::rethrow_exception(self.failure);
}

bool Writer::try_read(const std::function<void(const Snapshot&)>& work) {
  const std::unique_lock lock(sql_mutex_, std::try_to_lock);
  if (!lock) return false;
  metrics::registry().store_reads.begun.add();
  sql_->begin_read();
  try {
    work({*sql_});
  } catch (...) {
    sql_->rollback();
    throw;
  }
  sql_->rollback();
  return true;
}

void Writer::commit_group(const std::vector<Member*>& group) {
  const std::scoped_lock lock(sql_mutex_);
  metrics::registry().store_writes.begun.add();
  bool may_be_refusal = false;
  try {
    sql_->begin_write();
    Transaction transaction(*sql_);
    if (group.size() == 1) {
      try {
        group.front()->work(transaction);
      } catch (...) {
        transaction.wait_for_lock();  // If it throws, the store has failed and nothing was refused.
        may_be_refusal = true;
        throw;
      }
    } else {
      for (Member* member : group) run_under_savepoint(*member, transaction);
    }
    transaction.save_counters();
    const metrics::Timer timer(metrics::registry().commits);
    sql_->commit();
  } catch (...) {
    if (!may_be_refusal || is_outage()) metrics::registry().store_writes.failed.add();
    sql_->rollback();
    throw;
  }
}

void Writer::run_under_savepoint(Member& member, Transaction& transaction) {
  const Counters before = transaction.counters();
  sql_->execute<"SAVEPOINT member">();
  try {
    member.work(transaction);
  } catch (...) {
    member.failure = std::current_exception();
    transaction.counters() = before;
    try {
      sql_->execute<"ROLLBACK TO SAVEPOINT member">();
    } catch (const std::exception&) {
      // The failure, a full disk perhaps, took the whole transaction with it.
      std::rethrow_exception(member.failure);
    }
  }
  sql_->execute<"RELEASE SAVEPOINT member">();
}

}  // namespace skep::store
