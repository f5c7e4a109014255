#pragma once

#include <atomic>
#include <chrono>
#include <list>
#include <mutex>
#include <thread>

#include "sql/server.h"

namespace skep::sql {

/// Tells a slow statement, which may take as long as it needs, from a server that has gone silent.
/// When an answer is long in coming it tries a new connection. If that gets no answer either, it
/// breaks off every wait, and refuses all use until one does. Thread-safe.
class Watchdog {
  struct Waiter {
    int socket;
    std::chrono::steady_clock::time_point since;
  };

 public:
  explicit Watchdog(const Server& server);

  /// Lives while its thread waits for an answer on the socket.
  class Wait {
   public:
    Wait(Watchdog& watchdog, int socket);
    Wait(const Wait&) = delete;
    Wait& operator=(const Wait&) = delete;
    ~Wait();

   private:
    Watchdog& watchdog_;
    std::list<Waiter>::iterator waiter_;
  };

  std::unique_ptr<Session> connect();

  /// A session of an earlier era may be to a server that is no longer the primary.
  [[nodiscard]] std::int64_t era() const { return era_; }
  void end_era() { ++era_; }

 private:
  /// So that callers do not queue up for a time-out each.
  void refuse_while_down() const;
  [[nodiscard]] bool has_long_wait();
  void check();

  const Server& server_;
  std::atomic<bool> is_down_ = false;
  std::atomic<std::int64_t> era_ = 0;
  std::mutex mutex_;
  std::list<Waiter> waiters_;  ///< The oldest first.
  std::jthread thread_;
};

}  // namespace skep::sql
