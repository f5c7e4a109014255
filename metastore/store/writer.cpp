#include "store/writer.h"

#include <utility>

namespace skep::store {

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
  try {
    sql_->begin_write();
    const Counters before = lock_counters(*sql_);
    Transaction transaction{{*sql_}, before};
    if (group.size() == 1) {
      group.front()->work(transaction);
    } else {
      for (Member* member : group) run_under_savepoint(*member, transaction);
    }
    if (transaction.counters != before) write_counters(*sql_, transaction.counters);
    sql_->commit();
  } catch (...) {
    sql_->rollback();
    throw;
  }
}

void Writer::run_under_savepoint(Member& member, Transaction& transaction) {
  const Counters before = transaction.counters;
  sql_->execute<"SAVEPOINT member">();
  try {
    member.work(transaction);
  } catch (...) {
    member.failure = std::current_exception();
    transaction.counters = before;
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
