#include "query/formats/byte_stream.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"

namespace skep::query {
namespace {

constexpr std::int64_t kMinReadBytes = 4096;
constexpr std::int64_t kMaxReadBytes = std::int64_t{1024} * 1024;

size_t read_size(std::int64_t file_size) {
  return static_cast<size_t>(std::clamp(file_size, kMinReadBytes, kMaxReadBytes));
}

}  // namespace

ByteStream::ByteStream(std::shared_ptr<InputFile> input, std::int64_t size, std::int64_t offset,
                       Codec codec)
    : input_(std::move(input)),
      size_(size),
      file_offset_(offset),
      offset_(offset),
      buffer_(read_size(size), '\0'),
      codec_(codec) {}

bool ByteStream::read_more() {
  std::memmove(buffer_.data(), buffer_.data() + first_, last_ - first_);
  last_ -= first_;
  first_ = 0;
  if (last_ == buffer_.size()) {
    if (last_ >= kMaxBlockBytes)
      fail(ErrorKind::kFailed, "A line or block is longer than ", kMaxBlockBytes, " bytes");
    buffer_.resize(std::min(2 * last_, kMaxBlockBytes));
  }
  const std::span<char> room = std::span(buffer_).subspan(last_);
  const size_t added = codec_ == Codec::kNone ? read_file(room) : expand(room);
  last_ += added;
  return added > 0;
}

std::string_view ByteStream::peek(size_t bytes) {
  while (buffered().size() < bytes && read_more()) {
  }
  return buffered().substr(0, bytes);
}

std::string_view ByteStream::take(size_t bytes) {
  const std::string_view taken = peek(bytes);
  if (taken.size() < bytes) fail(ErrorKind::kFailed, "The file is cut short");
  consume(bytes);
  return taken;
}

size_t ByteStream::read_file(std::span<char> out) {
  if (file_offset_ >= size_) return 0;
  const size_t wanted = std::min(out.size(), static_cast<size_t>(size_ - file_offset_));
  if (input_->read_at(file_offset_, out.first(wanted)) < wanted)
    fail(ErrorKind::kFailed, "The file became shorter while it was read");
  file_offset_ += static_cast<std::int64_t>(wanted);
  return wanted;
}

size_t ByteStream::expand(std::span<char> out) {
  std::span<char> room = out;
  while (room.size() == out.size()) {
    if (compressed_used_ == compressed_.size()) {
      compressed_.resize(read_size(size_));
      compressed_.resize(read_file(compressed_));
      compressed_used_ = 0;
    }
    const bool is_last = compressed_.empty();
    if (coder_ == nullptr && is_last) break;
    if (coder_ == nullptr) coder_ = Coder::expander(codec_);
    std::string_view in = std::string_view(compressed_).substr(compressed_used_);
    if (coder_->step(in, room, is_last)) {
      coder_.reset();
    } else if (is_last && room.size() == out.size()) {
      fail(ErrorKind::kFailed, "The file is cut short");
    }
    compressed_used_ = compressed_.size() - in.size();
  }
  return out.size() - room.size();
}

}  // namespace skep::query
