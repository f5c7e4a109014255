#pragma once

#include <chrono>
#include <deque>
#include <mutex>
#include <thread>

#include "base/metrics.h"
#include "monitor/descriptions.h"

namespace skep::monitor {

/// The calls of the last quarter of an hour, so that the page's charts open with a past.
/// Thread-safe.
class Activity {
 public:
  Activity();

  /// Rates and latencies over time, and totals by method since the start.
  [[nodiscard]] Json report(size_t open_connections) const;

 private:
  struct Sample {
    std::chrono::steady_clock::time_point time;
    metrics::Totals calls;
  };

  static Sample sample_now();
  void keep_sample();

  mutable std::mutex mutex_;
  std::deque<Sample> samples_;
  std::jthread sampler_;
};

}  // namespace skep::monitor
