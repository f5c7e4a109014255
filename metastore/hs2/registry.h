#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "hs2/operation.h"

namespace skep::hs2 {

/// The open sessions and operations, by their handles. It ends those that are late or idle.
///
/// A handle serves only the identity that opened its session. To anyone else it is as invalid as
/// one that was never given out, and a method that takes it throws. Thread-safe.
class Registry {
 public:
  using Handle = tcli::THandleIdentifier;

  explicit Registry(const Limits& limits);
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;
  ~Registry();

  /// `peer` stands for its connection: `close_sessions_of` must follow before it is destroyed.
  Handle add_session(const Peer& peer, std::shared_ptr<ClientSession> session);
  /// Starts it too.
  Handle add_operation(const Peer& peer, const Handle& session,
                       const std::shared_ptr<Operation>& operation);

  /// Each counts as a use.
  std::shared_ptr<ClientSession> session(const Peer& peer, const Handle& handle);
  std::shared_ptr<Operation> operation(const Peer& peer, const Handle& handle);

  void close_session(const Peer& peer, const Handle& handle);
  void close_operation(const Peer& peer, const Handle& handle);
  void close_sessions_of(const Peer& peer);

  /// Cancels every operation, and refuses new ones.
  void stop();

 private:
  struct OpenOperation {
    std::string secret;
    Clock::time_point used;
    std::shared_ptr<Operation> operation;
  };

  struct OpenSession {
    std::string secret;
    security::Identity owner;
    const Peer* connection = nullptr;  ///< Null if it outlives that.
    Clock::time_point used;
    std::shared_ptr<ClientSession> session;
    std::map<std::string, OpenOperation> operations;
  };

  using Sessions = std::map<std::string, OpenSession>;
  class Aftermath;

  void sweep();

  // These need the lock.
  void refuse_if_stopped() const;
  Sessions::iterator find_session(const Peer& peer, const Handle& handle);
  OpenSession& holder_of(const Peer& peer, const Handle& operation);
  void remove_operation(OpenSession& holder, const std::string& id, Aftermath& aftermath);
  Sessions::iterator remove_session(Sessions::iterator open, Aftermath& aftermath);
  /// Returns whether any is still running.
  bool sweep_operations(OpenSession& holder, Aftermath& aftermath);

  const Limits& limits_;
  std::mutex mutex_;
  Sessions sessions_;
  std::map<std::string, OpenSession*> holders_;  ///< Of the operations.
  bool is_stopped_ = false;
  std::jthread sweeper_;
};

}  // namespace skep::hs2
