#pragma once

#include <thrift/protocol/TProtocol.h>
#include <thrift/transport/TTransport.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

namespace skep::rpc {

/// One whole message of Thrift's binary protocol. The views last until its reader is used again.
struct Message {
  std::string_view name;
  apache::thrift::protocol::TMessageType type = apache::thrift::protocol::T_CALL;
  std::int32_t sequence_id = 0;
  std::string_view body;  ///< The struct of arguments or of results.
  size_t structs = 0;
  size_t largest_plain_list = 0;  ///< Of elements that are not structs.
};

/// Takes whole messages off a transport, walking each to its end without building anything.
///
/// Thrift's generated readers allocate what a length claims. Going through here first means that
/// every length is backed by bytes that have arrived, and that a stalled client holds only those.
class MessageReader {
 public:
  static constexpr int kMaxDepth = 64;
  static constexpr size_t kMaxNameBytes = 1024;
  static constexpr std::uint32_t kMaxContainerSize = 1'000'000;

  MessageReader(apache::thrift::transport::TTransport& transport, size_t max_bytes)
      : transport_(transport), max_bytes_(max_bytes) {}

  /// Nothing if the peer has closed between messages. Throws `TTransportException` if it closes
  /// within one, and `TProtocolException` on bytes that are no message or are past a limit.
  std::optional<Message> next();

  /// Whether bytes past the last message have been taken off the transport.
  [[nodiscard]] bool has_read_ahead() const { return filled_ > position_; }

  /// Gives back the memory that a large message took, and with it the message.
  void shrink();

 private:
  void require(size_t count) {
    if (filled_ - position_ < count && !fill(count)) throw_truncated();
  }
  bool fill(size_t count);
  void reallocate(size_t capacity);
  [[noreturn]] static void throw_truncated();

  std::uint8_t read_byte();
  std::uint32_t read_word();
  void skip_bytes(size_t count);
  void skip(std::uint8_t type, int depth);
  void skip_struct(int depth);
  void skip_container(bool is_map, int depth);

  apache::thrift::transport::TTransport& transport_;
  size_t max_bytes_;
  std::unique_ptr<char[]> buffer_;  // NOLINT(modernize-avoid-c-arrays): a vector would zero it
  size_t capacity_ = 0;
  size_t filled_ = 0;
  size_t position_ = 0;
  size_t structs_ = 0;
  size_t largest_plain_list_ = 0;
};

}  // namespace skep::rpc
