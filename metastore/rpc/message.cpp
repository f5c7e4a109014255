#include "rpc/message.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>
#include <string>

namespace skep::rpc {
namespace {

namespace protocol = apache::thrift::protocol;
using apache::thrift::transport::TTransportException;

constexpr std::uint8_t kBinaryProtocolMarker = 0x80;
constexpr std::uint8_t kBinaryProtocolVersion = 1;

constexpr size_t kFirstCapacity = size_t{8} * 1024;
constexpr size_t kKeptCapacity = size_t{64} * 1024;
constexpr size_t kLargestRead = size_t{1} << 30U;

// An empty struct takes one byte to send and up to a thousand to hold. Real ones average over 20.
constexpr size_t kLeastBytesPerStruct = 12;
constexpr size_t kFreeStructs = 1000;

[[noreturn]] void refuse(const std::string& reason) { throw protocol::TProtocolException(reason); }

}  // namespace

std::optional<Message> MessageReader::next() {
  if (position_ > 0) std::memmove(buffer_.get(), buffer_.get() + position_, filled_ - position_);
  filled_ -= position_;
  position_ = structs_ = largest_plain_list_ = 0;
  if (filled_ == 0 && !fill(1)) return std::nullopt;

  if (read_byte() != kBinaryProtocolMarker || read_byte() != kBinaryProtocolVersion) {
    refuse("a message does not start as Thrift's do");
  }
  read_byte();
  const std::uint8_t type = read_byte();
  const size_t name_size = read_word();
  if (type < protocol::T_CALL || type > protocol::T_ONEWAY || name_size > kMaxNameBytes) {
    refuse("a message has a malformed header");
  }
  const size_t name_start = position_;
  skip_bytes(name_size);
  const auto sequence_id = static_cast<std::int32_t>(read_word());
  const size_t body_start = position_;
  skip_struct(1);
  return Message{{buffer_.get() + name_start, name_size},
                 static_cast<protocol::TMessageType>(type),
                 sequence_id,
                 {buffer_.get() + body_start, position_ - body_start},
                 structs_,
                 largest_plain_list_};
}

void MessageReader::shrink() {
  if (capacity_ <= kKeptCapacity || filled_ != position_) return;
  filled_ = position_ = 0;
  reallocate(kFirstCapacity);
}

bool MessageReader::fill(size_t count) {
  if (position_ + count > max_bytes_) {
    refuse("a message is larger than " + std::to_string(max_bytes_) + " bytes");
  }
  while (filled_ - position_ < count) {
    if (filled_ == capacity_)
      reallocate(std::min(std::max(kFirstCapacity, 2 * capacity_), max_bytes_));
    const size_t got =
        transport_.read(reinterpret_cast<std::uint8_t*>(buffer_.get() + filled_),
                        static_cast<std::uint32_t>(std::min(capacity_ - filled_, kLargestRead)));
    if (got == 0) return false;
    filled_ += got;
  }
  return true;
}

void MessageReader::reallocate(size_t capacity) {
  auto replacement =
      std::make_unique_for_overwrite<char[]>(capacity);  // NOLINT(modernize-avoid-c-arrays)
  std::copy_n(buffer_.get(), filled_, replacement.get());
  buffer_ = std::move(replacement);
  capacity_ = capacity;
}

void MessageReader::throw_truncated() {
  throw TTransportException(TTransportException::END_OF_FILE, "the peer closed within a message");
}

inline std::uint8_t MessageReader::read_byte() {
  require(1);
  return static_cast<std::uint8_t>(buffer_[position_++]);
}

inline std::uint32_t MessageReader::read_word() {
  std::uint32_t word = 0;
  require(sizeof word);
  std::memcpy(&word, buffer_.get() + position_, sizeof word);
  position_ += sizeof word;
  return ntohl(word);
}

inline void MessageReader::skip_bytes(size_t count) {
  require(count);
  position_ += count;
}

inline void MessageReader::skip(std::uint8_t type, int depth) {
  if (type == protocol::T_STRING) {  // Most are, and a test is quicker than the jump below.
    skip_bytes(read_word());
    return;
  }
  switch (type) {
    case protocol::T_BOOL:
    case protocol::T_BYTE:
      skip_bytes(1);
      break;
    case protocol::T_I16:
      skip_bytes(2);
      break;
    case protocol::T_I32:
      skip_bytes(4);
      break;
    case protocol::T_I64:
    case protocol::T_DOUBLE:
      skip_bytes(8);
      break;
    case protocol::T_STRUCT:
      skip_struct(depth + 1);
      break;
    case protocol::T_MAP:
    case protocol::T_SET:
    case protocol::T_LIST:
      skip_container(type == protocol::T_MAP, depth + 1);
      break;
    default:
      refuse("a message has a field of unknown type");
  }
}

void MessageReader::skip_struct(int depth) {
  if (depth > kMaxDepth) refuse("a message is nested too deeply");
  if (++structs_ > kFreeStructs + position_ / kLeastBytesPerStruct)
    refuse("a message is full of empty structs");
  for (std::uint8_t type = read_byte(); type != protocol::T_STOP; type = read_byte()) {
    skip_bytes(sizeof(std::int16_t));
    skip(type, depth);
  }
}

void MessageReader::skip_container(bool is_map, int depth) {
  if (depth > kMaxDepth) refuse("a message is nested too deeply");
  const std::uint8_t key_type = is_map ? read_byte() : 0;
  const std::uint8_t type = read_byte();
  const std::uint32_t size = read_word();
  if (std::max(key_type, type) > protocol::T_LIST) refuse("a message has a list of unknown type");
  if (size > kMaxContainerSize) {
    refuse("a message has a list of more than " + std::to_string(kMaxContainerSize) + " elements");
  }
  if (type != protocol::T_STRUCT) largest_plain_list_ = std::max<size_t>(largest_plain_list_, size);
  for (std::uint32_t element = 0; element < size; ++element) {
    if (is_map) skip(key_type, depth);
    skip(type, depth);
  }
}

}  // namespace skep::rpc
