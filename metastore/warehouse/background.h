#pragma once

#include <future>
#include <list>
#include <mutex>
#include <stop_token>

namespace skep {

/// Work on storage that outlasts the call that began it, each piece on a thread of its own.
/// Thread-safe.
class Background {
 public:
  using Task = std::packaged_task<void(const std::stop_token&)>;

  Background() = default;
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  /// Asks the tasks to stop, and waits for them.
  ~Background() { stop_.request_stop(); }

  /// The result is ready once the task has run and what it holds is destroyed.
  std::shared_future<void> start(Task task);

 private:
  std::stop_source stop_;
  std::mutex mutex_;
  std::list<std::shared_future<void>> running_;
};

}  // namespace skep
