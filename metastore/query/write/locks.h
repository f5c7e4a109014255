#pragma once

#include <vector>

#include "query/context/context.h"

namespace skep::query {

/// Keeps other writers out of those tables and partitions. Take it before their files are listed.
class WriteLocks {
 public:
  WriteLocks(Context& context, std::vector<Target> targets);

  /// Throws if one has been lost.
  void confirm() const;

 private:
  std::vector<Lock> locks_;
};

}  // namespace skep::query
