#pragma once

#include <skep/wire/bytes.h>

#include <memory>

#include "security/authenticator.h"

namespace skep::security {

struct SaslLogin {
  Identity identity;
  std::shared_ptr<wire::Transport> transport;  ///< What the client and the server use from now on.
};

struct SaslLimits {
  size_t most_login_bytes;  ///< Of each message of the login.
  size_t most_frame_bytes;  ///< After it.
};

/// The server's side of a login, from the client's first byte. To refuse, it tells the client and
/// throws `kForbidden`. It throws Thrift's exceptions as the transport and the framing do.
SaslLogin accept_sasl(const Authenticator& authenticator, const Peer& peer,
                      const std::shared_ptr<wire::Transport>& transport, SaslLimits limits);

}  // namespace skep::security
