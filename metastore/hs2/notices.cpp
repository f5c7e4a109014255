#include "hs2/notices.h"

#include <algorithm>

namespace skep::hs2 {

void Notices::add(const std::string& line) {
  constexpr size_t kMostBytes = size_t{1} << 20U;
  const std::scoped_lock lock(mutex_);
  if (bytes_ > kMostBytes) return;
  bytes_ += sizeof(std::string) + line.size();
  lines_.push_back(bytes_ > kMostBytes ? "The rest of the log is left out" : line);
}

Page Notices::read(size_t most, Layout layout) {
  const std::scoped_lock lock(mutex_);
  const size_t first = next_;
  next_ += std::min(most, lines_.size() - first);
  return {WireRows(std::span(lines_).subspan(first, next_ - first), layout).into_row_set(first),
          next_ < lines_.size()};
}

void Notices::rewind() {
  const std::scoped_lock lock(mutex_);
  next_ = 0;
}

}  // namespace skep::hs2
