#pragma once

#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <memory>
#include <string>
#include <string_view>

namespace skep {

/// Thrift's binary protocol, written to memory. It can be cleared and used again.
class Encoder {
 public:
  using Buffer = apache::thrift::transport::TMemoryBuffer;
  using Protocol = apache::thrift::protocol::TBinaryProtocolT<Buffer>;

  Protocol& protocol() { return protocol_; }

  /// Valid until the next write.
  [[nodiscard]] std::string_view bytes() const {
    std::uint8_t* start = nullptr;
    std::uint32_t size = 0;
    buffer_->getBuffer(&start, &size);
    return {reinterpret_cast<const char*>(start), size};
  }

  void clear() { buffer_->resetBuffer(); }

  /// The encoding of a generated struct alone.
  template <class Struct>
  std::string_view encode(const Struct& value) {
    clear();
    value.write(&protocol_);
    return bytes();
  }

 private:
  std::shared_ptr<Buffer> buffer_ = std::make_shared<Buffer>();
  Protocol protocol_{buffer_};
};

template <class Struct>
std::string encode(const Struct& value) {
  return std::string(Encoder().encode(value));
}

}  // namespace skep
