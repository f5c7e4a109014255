#pragma once

#include <memory>
#include <optional>

#include "cache/output.h"

namespace skep::server {

/// A connection as the unframed binary protocol, whatever its client speaks.
struct Channel {
  std::shared_ptr<apache::thrift::transport::TTransport> requests;
  std::shared_ptr<cache::Output> replies;
};

/// Waits for a client's first bytes, which tell binary from compact and framed from unframed: no
/// client negotiates. Nothing if it closes without a word. Throws `TProtocolException`, naming what
/// it speaks, if that is none of the four.
std::optional<Channel> open_channel(
    const std::shared_ptr<apache::thrift::transport::TTransport>& socket,
    size_t most_request_bytes);

}  // namespace skep::server
