#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "hs2/wire_rows.h"

namespace skep::hs2 {

/// Lines for the user that are not rows. Past a limit they are dropped. Thread-safe.
class Notices {
 public:
  void add(const std::string& line);
  /// The next that have not been read.
  Page read(size_t most, Layout layout);
  void rewind();

 private:
  std::mutex mutex_;
  std::vector<std::string> lines_;
  size_t bytes_ = 0;
  size_t next_ = 0;
};

}  // namespace skep::hs2
