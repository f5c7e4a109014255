#pragma once

// Everything behind the listener speaks Thrift's binary protocol. These convert one message from or
// to the compact one, and throw `TProtocolException` on one that is malformed or past a limit.

#include <memory>

#include "server/streams.h"

namespace skep::server {

/// Takes memory only as bytes arrive. `most_bytes` limits the result.
void compact_to_binary(const std::shared_ptr<Source>& source, const std::shared_ptr<Sink>& sink,
                       size_t most_bytes);

void binary_to_compact(const std::shared_ptr<Source>& source, const std::shared_ptr<Sink>& sink);

}  // namespace skep::server
