#include "sql/watchdog.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "base/repeat.h"

namespace skep::sql {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kLongWait = 2s;

/// After a failover, the server's name may answer while this socket's peer is gone. These fail
/// harmlessly on a Unix socket.
void notice_a_dead_peer(int socket) {
  const auto set = [&](int level, int option, int value) {
    ::setsockopt(socket, level, option, &value, sizeof value);
  };
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 5);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 2);
  set(IPPROTO_TCP, TCP_USER_TIMEOUT, 15'000);
}

}  // namespace

Watchdog::Watchdog(const Server& server)
    : server_(server), thread_(repeat_every(500ms, [this](const std::stop_token&) { check(); })) {}

Watchdog::Wait::Wait(Watchdog& watchdog, int socket) : watchdog_(watchdog) {
  watchdog_.refuse_while_down();
  const std::scoped_lock lock(watchdog_.mutex_);
  waiter_ = watchdog_.waiters_.insert(watchdog_.waiters_.end(), {socket, Clock::now()});
}

Watchdog::Wait::~Wait() {
  const std::scoped_lock lock(watchdog_.mutex_);
  watchdog_.waiters_.erase(waiter_);
}

void Watchdog::refuse_while_down() const {
  if (is_down_) throw ServerError(ServerError::Cause::kNoAnswer, "the server does not answer");
}

std::unique_ptr<Session> Watchdog::connect() {
  refuse_while_down();
  const auto start = Clock::now();
  try {
    std::unique_ptr<Session> session = server_.connect();
    notice_a_dead_peer(session->socket());
    return session;
  } catch (const ServerError& error) {
    if (error.cause == ServerError::Cause::kNoAnswer && Clock::now() - start > kLongWait)
      is_down_ = true;
    throw;
  }
}

bool Watchdog::has_long_wait() {
  const std::scoped_lock lock(mutex_);
  if (waiters_.empty() || Clock::now() - waiters_.front().since < kLongWait) return false;
  for (Waiter& waiter : waiters_) waiter.since = Clock::now();
  return true;
}

void Watchdog::check() {
  if (!is_down_ && !has_long_wait()) return;
  is_down_ = !server_.answers();
  if (!is_down_) return;
  const std::scoped_lock lock(mutex_);
  for (const Waiter& waiter : waiters_) ::shutdown(waiter.socket, SHUT_RDWR);
}

}  // namespace skep::sql
