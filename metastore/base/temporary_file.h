#pragma once

#include <string>
#include <string_view>

#include "base/file_descriptor.h"

namespace skep {

/// Where what does not fit in memory goes.
std::string temporary_directory();
/// Tells the log too, since only the operator can make room.
[[noreturn]] void temporary_file_failed(std::string_view cause);

/// Bytes that are too many for memory, in a file with no name. It is made by the first `append`.
class TemporaryFile {
 public:
  [[nodiscard]] size_t size() const { return size_; }

  void append(std::string_view bytes);
  /// Fills `bytes`, at its present size, from `offset` on.
  void read(size_t offset, std::string& bytes) const;

 private:
  FileDescriptor file_{-1};
  size_t size_ = 0;
};

}  // namespace skep
