#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/settings.h"

namespace skep {

/// Who is asking. It lives as long as their connection, and goes to every operation that writes.
struct Caller {
  std::string address;
  /// Unless `login` is set, only what the client claims with set_ugi, and empty until then.
  std::string user;
  std::vector<std::string> groups;
  /// Who proved their identity: `user`, or a proxy that acts for `user`. Empty if nobody had to.
  std::string login;
  /// Whether the client has made a call that only Hive 4 makes. No handshake tells.
  bool is_hive_4 = false;
  /// The server's settings, with what this connection has changed for itself.
  std::shared_ptr<const Settings> settings;
};

}  // namespace skep
