#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "store/transaction.h"

namespace skep::store {

/// The one way into the store for writes, with group commit. Thread-safe.
///
/// A thread that finds nobody writing becomes the leader: it runs every waiting write, each under
/// a savepoint, and commits them with one disk sync. Writes that arrive meanwhile form the next
/// group. A lone write is therefore never delayed or handed to another thread.
class Writer {
 public:
  using Work = std::function<void(Transaction&)>;

  explicit Writer(std::unique_ptr<sql::Connection> connection) : sql_(std::move(connection)) {}

  /// Returns once the work is on disk. If it throws, none of it is.
  void run(const Work& work);

  /// Runs a brief read on the writer's connection. False, without running it, if a write is under
  /// way.
  bool try_read(const std::function<void(const Snapshot&)>& work);

 private:
  struct Member {
    const Work& work;
    std::exception_ptr failure;
    bool is_done = false;
  };

  void commit_group(const std::vector<Member*>& group);
  void run_under_savepoint(Member& member, Transaction& transaction);

  std::mutex sql_mutex_;
  std::unique_ptr<sql::Connection> sql_;
  std::mutex mutex_;
  std::condition_variable group_done_;
  std::vector<Member*> waiting_;
  bool has_leader_ = false;
};

}  // namespace skep::store
