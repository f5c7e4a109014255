#pragma once

#include <functional>
#include <utility>

#include "store/transaction.h"

namespace skep::store {

/// While it lives, the next write of this thread starts with `check`, in its own transaction, and
/// fails if that throws. Later writes only finish what that one began, and are not checked.
class WriteCondition {
 public:
  using Check = std::function<void(const Snapshot&)>;

  explicit WriteCondition(Check check)
      : check_(std::move(check)), outer_(std::exchange(current_, this)) {}
  WriteCondition(const WriteCondition&) = delete;
  WriteCondition& operator=(const WriteCondition&) = delete;
  ~WriteCondition() { current_ = outer_; }

  /// For an operation that starts again, and may find other objects under the same names.
  static void renew() {
    if (current_ != nullptr) current_->is_met_ = false;
  }

 private:
  friend class Store;

  static inline thread_local WriteCondition* current_ = nullptr;
  Check check_;
  WriteCondition* outer_;
  bool is_met_ = false;
};

}  // namespace skep::store
