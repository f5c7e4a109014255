#pragma once

#include <chrono>
#include <string_view>

namespace skep::transfer {

/// A bar on standard error. Unless that is a terminal, it draws nothing.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// `done` is from 0 to 1.
  void show(std::string_view activity, double done, std::string_view object);
  /// Call before printing anything else.
  void clear();

 private:
  bool is_terminal_;
  bool is_drawn_ = false;
  std::chrono::steady_clock::time_point drawn_at_;
};

}  // namespace skep::transfer
