#pragma once

#include <openssl/types.h>
#include <skep/wire/bytes.h>

#include <memory>
#include <string>

#include "security/authenticator.h"
#include "server/metastore.h"
#include "server/stall_clock.h"

namespace skep::server {

/// What stands between a metastore and the network. Thread-safe.
struct Gate {
  /// Throws if the settings for TLS or for logins cannot be used. The metastore must outlive it.
  explicit Gate(Metastore& guarded);

  Metastore& metastore;
  const security::Authenticator authenticator;
  std::shared_ptr<SSL_CTX> tls;  ///< Null if TLS is off.
};

/// Serves one connection to its end: TLS, the login and the calls, in whatever form the client
/// speaks. It logs why if it ends the connection itself, and throws nothing. It tells `clock` what
/// the peer owes; acting on that is for the transport.
void converse(const Gate& gate, std::shared_ptr<wire::Transport> transport,
              const std::string& address, StallClock& clock);

}  // namespace skep::server
