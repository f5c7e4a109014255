#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace skep {

/// A thread that runs `chore` after each pause, until it is destroyed. `chore` must not throw.
inline std::jthread repeat_every(std::chrono::milliseconds pause,
                                 std::function<void(const std::stop_token&)> chore) {
  return std::jthread([pause, chore = std::move(chore)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    while (!stopped.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) chore(stop);
  });
}

}  // namespace skep
