#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace skep::server {

/// Tells a peer that stalls or trickles from one that is slow, or idle between calls.
class StallClock {
 public:
  /// Zero is no limit.
  explicit StallClock(std::chrono::milliseconds timeout) : timeout_(timeout) {}

  [[nodiscard]] std::chrono::milliseconds timeout() const { return timeout_; }

  /// The peer owes nothing until it sends its next byte.
  void rest() { state_ = State::kResting; }
  /// It has the time-out for each stretch of bytes from now on.
  void expect_more() { start(State::kFlowing); }
  /// It has the time-out once, whatever it sends, until one of the two above is called.
  void expect_login() { start(State::kLoggingIn); }

  void note_bytes(size_t count) {
    bytes_ += count;
    if (state_ == State::kResting || (state_ == State::kFlowing && bytes_ >= kStretchBytes))
      expect_more();
  }

  [[nodiscard]] bool has_run_out() const {
    return state_ != State::kResting && timeout_.count() > 0 && Clock::now() - started_ > timeout_;
  }

 private:
  using Clock = std::chrono::steady_clock;
  enum class State : std::uint8_t { kResting, kFlowing, kLoggingIn };

  static constexpr size_t kStretchBytes = size_t{64} * 1024;

  void start(State state) {
    state_ = state;
    started_ = Clock::now();
    bytes_ = 0;
  }

  std::chrono::milliseconds timeout_;
  State state_ = State::kResting;
  Clock::time_point started_;
  size_t bytes_ = 0;
};

}  // namespace skep::server
