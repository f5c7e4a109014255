#pragma once

#include <poll.h>

#include <chrono>
#include <thread>

namespace skep::sql {

/// A server on the same machine answers in about the time that it takes to put a thread to sleep
/// and wake it. So a session looks out for a moment first, as long as that keeps paying.
class EagerWait {
 public:
  /// Returns true when the socket has something to read, or else soon.
  bool operator()(int socket) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds kMoment(150);
    constexpr int kMostMisses = 4;
    constexpr int kTurnsAsleep = 256;
    if (misses_ >= kMostMisses && misses_ < kTurnsAsleep) {
      ++misses_;
      return false;
    }
    pollfd watched{socket, POLLIN};
    for (const auto end = Clock::now() + kMoment; Clock::now() < end; std::this_thread::yield()) {
      if (::poll(&watched, 1, 0) == 0) continue;
      misses_ = 0;
      return true;
    }
    misses_ = std::min(misses_ + 1, kMostMisses);
    return false;
  }

 private:
  int misses_ = 0;
};

}  // namespace skep::sql
