#pragma once

#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TVirtualTransport.h>

#include <cstring>
#include <memory>
#include <vector>

#include "rpc/message.h"

namespace skep::rpc {

/// The body of a message, as the least of a transport that Thrift's protocol can read from.
class MessageBody final : public apache::thrift::transport::TVirtualTransport<MessageBody> {
 public:
  void reset(std::string_view bytes) { rest_ = bytes; }

  // NOLINTNEXTLINE(readability-identifier-naming): Thrift's name
  std::uint32_t readAll(std::uint8_t* target, std::uint32_t size) {
    const char* start = rest_.data();
    consume(size);
    std::memcpy(target, start, size);
    return size;
  }

  const std::uint8_t* borrow(std::uint8_t* /*copy*/, const std::uint32_t* size) {
    require(*size);
    return reinterpret_cast<const std::uint8_t*>(rest_.data());
  }

  void consume(std::uint32_t size) {
    require(size);
    rest_.remove_prefix(size);
  }

 private:
  void require(size_t size) const {
    if (size > rest_.size())
      throw apache::thrift::protocol::TProtocolException("a request has a field of the wrong type");
  }

  std::string_view rest_;
};

/// Decodes arguments with Thrift's generated readers, and makes up for what they do not check.
///
/// They size a list of structs before they read it, and never look at its element type. So a list
/// of a million bytes, sent where partitions belong, would become a gigabyte of empty ones.
class ArgumentReader final : public apache::thrift::protocol::TBinaryProtocolT<MessageBody> {
 public:
  ArgumentReader() : TBinaryProtocolT(std::make_shared<MessageBody>()) {}

  /// Throws `TProtocolException` if the message does not fit the struct.
  template <class Args>
  Args read(const Message& message) {
    if (message.largest_plain_list > kHarmlessListSize) decode<Args>(message, /*is_trial=*/true);
    return decode<Args>(message, /*is_trial=*/false);
  }

  std::uint32_t readListBegin_virt(apache::thrift::protocol::TType& type,
                                   std::uint32_t& size) override;
  std::uint32_t readListEnd_virt() override;
  std::uint32_t readStructBegin_virt(std::string& name) override;

 private:
  static constexpr std::uint32_t kHarmlessListSize = 1000;

  /// A trial reads only the first element of each plain list, which is enough to see its type.
  template <class Args>
  Args decode(const Message& message, bool is_trial) {
    start(message, is_trial);
    Args args;
    args.read(this);
    return args;
  }

  void start(const Message& message, bool is_trial);

  struct OpenList {
    apache::thrift::protocol::TType type;
    std::uint32_t withheld;
  };

  bool is_trial_ = false;
  const Message* message_ = nullptr;
  std::vector<OpenList> open_lists_;
};

}  // namespace skep::rpc
