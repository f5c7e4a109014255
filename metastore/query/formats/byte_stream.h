#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "query/files/files.h"
#include "query/formats/compression.h"

namespace skep::query {

/// A file's bytes in order, expanded if they are compressed. Views last until more is read.
class ByteStream {
 public:
  ByteStream(std::shared_ptr<InputFile> input, std::int64_t size, std::int64_t offset = 0,
             Codec codec = Codec::kNone);

  /// What has been read and not consumed.
  [[nodiscard]] std::string_view buffered() const {
    return {buffer_.data() + first_, last_ - first_};
  }
  void consume(size_t bytes) {
    first_ += bytes;
    offset_ += static_cast<std::int64_t>(bytes);
  }
  /// Of the first byte that is not consumed.
  [[nodiscard]] std::int64_t offset() const { return offset_; }

  /// Adds to what is buffered, or returns false at the end. Throws if that is `kMaxBlockBytes`
  /// long.
  bool read_more();

  /// Fewer only at the end.
  std::string_view peek(size_t bytes);
  /// Consumes them. Throws if the file ends first.
  std::string_view take(size_t bytes);

 private:
  size_t read_file(std::span<char> out);
  size_t expand(std::span<char> out);

  std::shared_ptr<InputFile> input_;
  std::int64_t size_;
  std::int64_t file_offset_;
  std::int64_t offset_;
  std::string buffer_;
  size_t first_ = 0;
  size_t last_ = 0;

  Codec codec_;
  std::unique_ptr<Coder> coder_;  ///< None between the streams of a file that has several.
  std::string compressed_;
  size_t compressed_used_ = 0;
};

}  // namespace skep::query
