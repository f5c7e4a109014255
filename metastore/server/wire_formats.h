#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "cache/output.h"

namespace skep::server {

enum class Speech : std::uint8_t { kThrift, kTls, kSasl, kHttp };

struct Opening {
  Speech speech;
  /// The connection, from its first byte again.
  std::shared_ptr<apache::thrift::transport::TTransport> transport;
};

/// Waits for a client's first bytes, which tell what it speaks. Nothing if it closes without a
/// word. Throws `TProtocolException` if it is none of these.
std::optional<Opening> read_opening(
    const std::shared_ptr<apache::thrift::transport::TTransport>& socket);

/// A connection as the unframed binary protocol, whatever its client speaks.
struct Channel {
  std::shared_ptr<apache::thrift::transport::TTransport> requests;
  std::shared_ptr<cache::Output> replies;
};

/// Waits for a client's first bytes, which tell binary from compact and framed from unframed: no
/// client negotiates. Nothing if it closes without a word. Throws `TProtocolException` if it speaks
/// none of the four.
std::optional<Channel> open_channel(
    const std::shared_ptr<apache::thrift::transport::TTransport>& socket,
    size_t most_request_bytes);

}  // namespace skep::server
