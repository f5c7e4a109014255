#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/error.h"

namespace skep::security {

/// How a peer proved who it is.
enum class Proof : std::uint8_t { kNone, kPassword, kKerberos, kToken, kJwt, kCertificate };

struct Identity {
  bool operator==(const Identity&) const = default;

  std::string user;
  std::vector<std::string> groups;  ///< Those of `user`.
  /// Who logged in: `user`, or a proxy that acts for `user`. Empty if nobody had to.
  std::string login;
  Proof proof = Proof::kNone;
};

/// The text goes to the log and to the peer, so it must quote no secret.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(ErrorKind::kForbidden, parts...);
}

}  // namespace skep::security
