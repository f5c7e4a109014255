#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <thread>
#include <vector>

#include "catalog/catalog.h"

namespace skep::catalog {

/// The chores of a serving process, for as long as it lives. They are safe to run in every process
/// at once, and write nothing while there is nothing to do.
class Housekeeping {
 public:
  /// Settles what a crash left half done before it returns, so that no client sees that state. On
  /// remote storage that may go on afterwards.
  explicit Housekeeping(const Catalog& catalog);

 private:
  /// On a thread of its own, so that emptying a large trash does not delay the others.
  void every(std::chrono::seconds interval, std::function<void(const std::stop_token&)> chore);

  std::vector<std::jthread> threads_;
};

/// Forgets old commit digests and runtime statistics, and descriptors that no partition uses any
/// more.
void compact(const Context& context);

}  // namespace skep::catalog
