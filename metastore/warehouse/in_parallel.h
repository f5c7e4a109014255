#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <vector>

#include "warehouse/acting_user.h"
#include "warehouse/warehouse.h"

namespace skep {

/// How many of one call's directories on remote storage are worked on at once.
inline constexpr size_t kRemoteDirectoriesAtOnce = 8;

/// For work that only waits on remote storage, but takes no time on the local disk.
inline size_t directories_at_once(const auto& locations) {
  return std::ranges::any_of(locations, Warehouse::is_remote) ? kRemoteDirectoriesAtOnce : 1;
}

/// Calls `work` with each number below `count`, on up to `threads` threads that act as this one's
/// user. Once one throws no more are begun, and this throws when all have ended.
inline void in_parallel(size_t count, size_t threads, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto take_turns = [&, user = ActingUser::current()] {
    const ActingUser acting(user);
    try {
      for (size_t i = next++; i < count; i = next++) work(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < std::min(count, threads); ++i)
    others.push_back(std::async(std::launch::async, take_turns));
  take_turns();
  for (std::future<void>& other : others) other.get();
}

}  // namespace skep
