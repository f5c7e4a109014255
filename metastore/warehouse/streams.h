#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace skep {

/// Thread-safe.
class InputFile {
 public:
  virtual ~InputFile() = default;

  /// Fills `buffer`, but for what lies past the end. Returns how many bytes it read.
  virtual size_t read_at(std::int64_t offset, std::span<char> buffer) = 0;
};

/// Not buffered.
class OutputFile {
 public:
  virtual ~OutputFile() = default;

  virtual void write(std::string_view bytes) = 0;
  [[nodiscard]] virtual std::int64_t size() const = 0;
  /// The file is whole only after this.
  virtual void close() = 0;
};

}  // namespace skep
