#pragma once

#include <skep/hms/objects_types.h>

#include <cstddef>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

namespace skep {

/// A single-pass range, from `Client::partitions`, that holds one batch of partitions at a time.
/// `begin` and `++` fetch, so they throw `Error`; after that, `begin` resumes at the failed batch.
/// It may outlive the client. Not thread-safe.
class PartitionRange {
 public:
  class Iterator {
   public:
    using value_type = hms::Partition;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(PartitionRange& range) : range_(&range) {}

    /// Valid until the next `++`. It may be moved from.
    hms::Partition& operator*() const { return range_->batch_[range_->position_]; }
    hms::Partition* operator->() const { return &**this; }

    Iterator& operator++() {
      ++range_->position_;
      range_->refill();
      return *this;
    }
    void operator++(int) { ++*this; }

    bool operator==(std::default_sentinel_t) const { return range_->batch_.empty(); }

   private:
    PartitionRange* range_ = nullptr;
  };

  /// Gives the next batch, which is empty only at the end.
  using Source = std::function<std::vector<hms::Partition>()>;

  explicit PartitionRange(Source source) : source_(std::move(source)) {}

  Iterator begin() {
    refill();
    return Iterator(*this);
  }
  std::default_sentinel_t end() const { return {}; }

 private:
  void refill() {
    if (position_ < batch_.size()) return;
    batch_.clear();
    position_ = 0;
    batch_ = source_();
  }

  Source source_;
  std::vector<hms::Partition> batch_;
  std::size_t position_ = 0;
};

}  // namespace skep
