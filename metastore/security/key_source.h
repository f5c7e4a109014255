#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>

#include "security/jwt.h"

namespace skep::security {

/// The key set in a file or at a URL, kept up to date. While it cannot be read, the last good one
/// holds. Thread-safe.
class KeySource {
 public:
  /// Throws if it cannot be read now. `authorities` are as for `download`.
  KeySource(std::string place, std::string authorities);

  /// Reads a file again each time. It asks a URL every few minutes, and sooner if `is_missed`: a
  /// token has named a key that was not there.
  std::shared_ptr<const KeySet> keys(bool is_missed);

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool is_remote() const;
  void refresh();

  std::string place_;
  std::string authorities_;

  std::mutex refresh_mutex_;
  std::string text_;
  Clock::time_point next_refresh_;
  Clock::time_point next_search_;
  bool is_failing_ = false;

  std::mutex keys_mutex_;
  std::shared_ptr<const KeySet> keys_;
};

}  // namespace skep::security
