#pragma once

#include <openssl/types.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cache/output.h"
#include "rpc/message.h"
#include "security/authenticator.h"

namespace skep::server {

class Metastore;

/// Who has come through a gate.
struct Visitor {
  std::string address;
  /// Does not block. Any thread may ask, at any time.
  std::function<bool()> has_hung_up = [] { return false; };
  security::Identity identity;
  bool is_http = false;
};

/// Serves a call and flushes the reply. If it throws, the connection is closed.
using ServeCall = std::function<void(const rpc::Message& call)>;
/// Makes what serves one visitor's calls, one at a time.
using OpenCalls =
    std::function<ServeCall(const Visitor& visitor, std::shared_ptr<cache::Output> replies)>;

/// What stands between a service and the network. Thread-safe. Copies share their logins.
struct Gate {
  // Both throw if the settings for TLS or for logins cannot be used.

  /// The metastore must outlive it.
  explicit Gate(Metastore& guarded);
  /// `tokens` keeps the delegation tokens, if the settings ask for any.
  Gate(const Settings& given, const security::LoginRules& rules, OpenCalls service,
       store::Store* tokens = nullptr);

  std::shared_ptr<const Settings> settings;
  std::shared_ptr<const security::Authenticator> authenticator;
  std::shared_ptr<SSL_CTX> tls;  ///< Null if TLS is off.
  OpenCalls open_calls;

  bool takes_http = true;
  bool takes_only_http = false;
  std::optional<std::string> http_path;  ///< Without outer slashes. Nothing for any.
};

}  // namespace skep::server
