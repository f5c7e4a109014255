#pragma once

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace skep {

/// Calls `work(first, end)` for consecutive ranges that cover `count` items, on several threads if
/// there are enough items to pay for them. If any throws, this does, once all have ended.
template <class Work>
void for_ranges_in_parallel(size_t count, const Work& work) {
  constexpr size_t kLeastPerThread = 64;
  static const size_t kMostThreads = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  const size_t threads = std::clamp<size_t>(count / kLeastPerThread, 1, kMostThreads);
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < threads; ++i) {
    others.push_back(
        std::async(std::launch::async, work, count * i / threads, count * (i + 1) / threads));
  }
  work(0, count / threads);
  for (std::future<void>& other : others) other.get();
}

}  // namespace skep
