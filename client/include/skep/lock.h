#pragma once

#include <skep/hms/locks_types.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

namespace skep {

struct LockOptions {
  hms::LockType::type type = hms::LockType::EXCLUSIVE;
  /// How long to wait for other holders. With zero, the lock is taken only if it is free.
  std::chrono::milliseconds wait = std::chrono::minutes(3);
  /// The pause between heartbeats; at most a third of the server's time-out for locks.
  std::chrono::milliseconds heartbeat = std::chrono::seconds(30);
  /// Called once, on the heartbeat's thread, if that finds the lock lost. It must not throw,
  /// release the lock or destroy it.
  std::function<void()> on_lost;
};

/// A lock in the metastore, from `Client::lock`. A thread of its own keeps it alive, over a
/// connection of its own, so a long call does not starve it. It may outlive the client.
///
/// It is lost, for good, once the server no longer knows it or has not been heard from for as long
/// as it keeps a silent lock. `held` and `confirm` are thread-safe.
class Lock {
 public:
  Lock(Lock&&) noexcept;
  Lock& operator=(Lock&&) noexcept;
  /// Releases it. If that fails, the server does when the heartbeats have stopped.
  ~Lock();

  /// Zero once it is released.
  [[nodiscard]] std::int64_t id() const;

  /// As far as the heartbeats have shown. It makes no call.
  [[nodiscard]] bool held() const;

  /// Asks the server now, as is wise before a commit. Throws `kNoSuchLock` if it is not held.
  void confirm() const;

  /// Like the destructor, but throws if the server could not be told.
  void release();

 private:
  friend class Client;
  class Holder;
  explicit Lock(std::unique_ptr<Holder> holder);

  std::unique_ptr<Holder> holder_;
};

}  // namespace skep
