#pragma once

#include <skep/wire/bytes.h>

#include <memory>

#include "server/gate.h"
#include "server/stall_clock.h"

namespace skep::server {

/// Serves Thrift over HTTP, with one call in each POST, until the client closes. Each request logs
/// in for itself. After answering one with a refusal it throws `kForbidden`, and after answering
/// one that is malformed, `TProtocolException`.
void serve_http(const Gate& gate, const std::shared_ptr<wire::Transport>& transport,
                const security::Peer& peer, const Visitor& stranger, StallClock& clock);

}  // namespace skep::server
