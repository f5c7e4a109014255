#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <stop_token>

namespace skep::hs2 {

/// Admits so many at a time, in the order in which they came. Thread-safe.
class Queue {
 public:
  /// A place in the queue, or among those admitted, for as long as it lives.
  class Place {
   public:
    explicit Place(Queue& queue) : queue_(queue) {
      const std::scoped_lock lock(queue_.mutex_);
      if (queue_.admitted_ < queue_.capacity_) {
        admit();
      } else {
        queue_.waiting_.push_back(this);
      }
    }
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place() {
      const std::scoped_lock lock(queue_.mutex_);
      if (!is_admitted_) {
        queue_.waiting_.remove(this);
        return;
      }
      --queue_.admitted_;
      if (queue_.waiting_.empty()) return;
      queue_.waiting_.front()->admit();
      queue_.waiting_.pop_front();
    }

    [[nodiscard]] bool is_admitted() const {
      const std::scoped_lock lock(queue_.mutex_);
      return is_admitted_;
    }

    /// Until it is admitted, or a stop is requested.
    void wait(const std::stop_token& stop) {
      std::unique_lock lock(queue_.mutex_);
      admission_.wait(lock, stop, [this] { return is_admitted_; });
    }

   private:
    void admit() {
      ++queue_.admitted_;
      is_admitted_ = true;
      admission_.notify_one();
    }

    Queue& queue_;
    std::condition_variable_any admission_;
    bool is_admitted_ = false;
  };

  explicit Queue(size_t capacity) : capacity_(capacity) {}

  [[nodiscard]] size_t waiting() const {
    const std::scoped_lock lock(mutex_);
    return waiting_.size();
  }

 private:
  mutable std::mutex mutex_;
  size_t capacity_;
  size_t admitted_ = 0;
  std::list<Place*> waiting_;
};

}  // namespace skep::hs2
