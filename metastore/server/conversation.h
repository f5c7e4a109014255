#pragma once

#include <skep/wire/bytes.h>

#include <memory>

#include "server/gate.h"
#include "server/stall_clock.h"

namespace skep::server {

/// Serves one connection to its end: TLS, the login and the calls, in whatever form the client
/// speaks. It logs why if it ends the connection itself, and throws nothing. It tells `clock` what
/// the peer owes; acting on that is for the transport. `stranger` has no identity yet.
void converse(const Gate& gate, std::shared_ptr<wire::Transport> transport, const Visitor& stranger,
              StallClock& clock);

}  // namespace skep::server
