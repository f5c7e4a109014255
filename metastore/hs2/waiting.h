#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "hs2/limits.h"

namespace skep::hs2 {

/// Called now and then while a client's call waits. It throws if the client has gone.
using Heartbeat = std::function<void()>;

/// Until `is_ready`, or the deadline. `heartbeat` is called without the lock.
template <class Condition>
void await(std::condition_variable& changed, std::unique_lock<std::mutex>& lock,
           const Heartbeat& heartbeat, const Condition& is_ready,
           Clock::time_point deadline = Clock::time_point::max()) {
  constexpr Duration kPause{100};
  while (!changed.wait_until(lock, std::min(Clock::now() + kPause, deadline), is_ready) &&
         Clock::now() < deadline) {
    lock.unlock();
    heartbeat();
    lock.lock();
  }
}

}  // namespace skep::hs2
