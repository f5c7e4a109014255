#include "server/wire_formats.h"

#include <arpa/inet.h>
#include <skep/wire/bytes.h>
#include <thrift/protocol/TProtocolException.h>

#include "server/compact.h"

namespace skep::server {
namespace {

namespace transport = apache::thrift::transport;
using apache::thrift::protocol::TProtocolException;
using transport::TTransport;

constexpr char kBinaryMarker = '\x80';
constexpr char kCompactMarker = '\x82';
constexpr size_t kFrameHeaderBytes = 4;
constexpr std::uint32_t kReplyBufferBytes = 64 * 1024;
constexpr size_t kRequestBufferBytes = size_t{16} * 1024;
constexpr const char* kNotThrift = "it does not speak Thrift's binary or compact protocol";

struct Format {
  bool is_framed = false;
  bool is_compact = false;
};

const std::uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

/// The socket's bytes, starting again with those that were read to find the format.
class Rewound final : public transport::TVirtualTransport<Rewound> {
 public:
  Rewound(std::shared_ptr<TTransport> socket, std::string start)
      : socket_(std::move(socket)), start_(std::move(start)) {}

  std::uint32_t read(std::uint8_t* target, std::uint32_t size) {
    if (start_.empty()) return socket_->read(target, size);
    const size_t copied = start_.copy(reinterpret_cast<char*>(target), size);
    start_.erase(0, copied);
    return static_cast<std::uint32_t>(copied);
  }

  void write(const std::uint8_t* bytes, std::uint32_t size) { socket_->write(bytes, size); }

 private:
  std::shared_ptr<TTransport> socket_;
  std::string start_;
};

class ConvertedRequests final : public transport::TVirtualTransport<ConvertedRequests> {
 public:
  ConvertedRequests(std::shared_ptr<TTransport> socket, Format format, size_t most_bytes)
      : socket_(std::move(socket)),
        format_(format),
        most_bytes_(most_bytes),
        buffer_(kRequestBufferBytes, '\0') {
    received_.open([this] { return receive(); });
    unframed_->open([this] { return format_.is_framed ? next_of_frame() : receive(); });
    binary_.open([this] { return next_converted(); });
  }

  std::uint32_t read(std::uint8_t* target, std::uint32_t size) {
    Source& source = format_.is_compact ? binary_ : *unframed_;
    if (!source.has_more()) return 0;
    const std::string_view piece = source.take(size);
    std::ranges::copy(piece, target);
    return static_cast<std::uint32_t>(piece.size());
  }

 private:
  std::string_view receive() {
    return {buffer_.data(),
            socket_->read(reinterpret_cast<std::uint8_t*>(buffer_.data()), kRequestBufferBytes)};
  }

  std::string_view next_of_frame() {
    if (left_of_frame_ == 0) {
      if (!received_.has_more()) return {};
      std::uint32_t length = 0;
      received_.readAll(reinterpret_cast<std::uint8_t*>(&length), kFrameHeaderBytes);
      left_of_frame_ = ntohl(length);
      if (left_of_frame_ == 0 || left_of_frame_ > most_bytes_) {
        throw TProtocolException("a frame is empty or larger than " + std::to_string(most_bytes_) +
                                 " bytes");
      }
    }
    const std::string_view piece = received_.take(left_of_frame_);
    left_of_frame_ -= piece.size();
    return piece;
  }

  std::string_view next_converted() {
    const std::string_view rest = converted_->next_piece();
    if (!rest.empty() || !unframed_->has_more()) return rest;
    compact_to_binary(unframed_, converted_, most_bytes_);
    return converted_->next_piece();
  }

  std::shared_ptr<TTransport> socket_;
  Format format_;
  size_t most_bytes_;
  std::string buffer_;
  size_t left_of_frame_ = 0;
  Source received_;
  std::shared_ptr<Source> unframed_ = std::make_shared<Source>();
  std::shared_ptr<Sink> converted_ = std::make_shared<Sink>();
  Source binary_;
};

/// Holds a reply until it is whole, because a frame starts with its length.
class ConvertedReplies final : public transport::TVirtualTransport<ConvertedReplies> {
 public:
  ConvertedReplies(std::shared_ptr<TTransport> socket, Format format)
      : socket_(std::move(socket)), format_(format) {}

  void write(const std::uint8_t* bytes, std::uint32_t size) { binary_->write(bytes, size); }

  void flush() override {
    if (binary_->size() == 0) return;
    if (format_.is_compact) {
      to_convert_->open([this] { return binary_->next_piece(); });
      binary_to_compact(to_convert_, compact_);
      binary_->next_piece();
    }
    send(format_.is_compact ? *compact_ : *binary_);
  }

 private:
  void send(Sink& reply) {
    const size_t size = reply.size();
    std::string_view piece = reply.next_piece();
    std::string start;
    if (format_.is_framed) {
      if (size > std::numeric_limits<std::int32_t>::max())
        throw TProtocolException("a reply is too large for a frame");
      // In one write with the length, or each reply would take two packets.
      const std::uint32_t length = htonl(static_cast<std::uint32_t>(size));
      piece = start.append(reinterpret_cast<const char*>(&length), kFrameHeaderBytes).append(piece);
    }
    for (; !piece.empty(); piece = reply.next_piece())
      socket_->write(bytes_of(piece), static_cast<std::uint32_t>(piece.size()));
  }

  std::shared_ptr<TTransport> socket_;
  Format format_;
  std::shared_ptr<Sink> binary_ = std::make_shared<Sink>();
  std::shared_ptr<Source> to_convert_ = std::make_shared<Source>();
  std::shared_ptr<Sink> compact_ = std::make_shared<Sink>();
};

bool is_marker(char byte) { return byte == kBinaryMarker || byte == kCompactMarker; }

/// A marker, or as many bytes as come up to one that is in a frame. Empty if the peer has closed.
std::string read_start(TTransport& socket) {
  std::string start;
  if (wire::receive_some(socket, start, 1) && !is_marker(start.front()))
    start += wire::receive_exactly(socket, kFrameHeaderBytes);
  return start;
}

Speech speech_of(std::string_view start) {
  if (start.starts_with("\x16\x03")) return Speech::kTls;
  if (is_marker(start.back())) return Speech::kThrift;
  if (start.starts_with('\x01')) return Speech::kSasl;
  if (start == "POST ") return Speech::kHttp;
  if (start.starts_with("GET ") || start == "HEAD ")
    throw TProtocolException("it speaks HTTP, of which this port serves only Thrift's POST");
  throw TProtocolException(kNotThrift);
}

}  // namespace

std::optional<Opening> read_opening(const std::shared_ptr<TTransport>& socket) {
  const std::string start = read_start(*socket);
  if (start.empty()) return std::nullopt;
  return Opening{speech_of(start), std::make_shared<Rewound>(socket, start)};
}

std::optional<Channel> open_channel(const std::shared_ptr<TTransport>& socket,
                                    size_t most_request_bytes) {
  const std::string start = read_start(*socket);
  if (start.empty()) return std::nullopt;
  if (!is_marker(start.back())) throw TProtocolException(kNotThrift);
  const Format format{.is_framed = start.size() > 1, .is_compact = start.back() == kCompactMarker};

  std::shared_ptr<TTransport> requests = std::make_shared<Rewound>(socket, start);
  std::shared_ptr<TTransport> replies = socket;
  if (format.is_framed || format.is_compact) {
    requests = std::make_shared<ConvertedRequests>(requests, format, most_request_bytes);
    replies = std::make_shared<ConvertedReplies>(socket, format);
  }
  return Channel{requests, std::make_shared<transport::TBufferedTransport>(replies, /*rsz=*/1,
                                                                           kReplyBufferBytes)};
}

}  // namespace skep::server
