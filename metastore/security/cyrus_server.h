#pragma once

#include <skep/wire/sasl.h>

#include <functional>
#include <memory>
#include <string>

#include "security/kerberos.h"

namespace skep::security {

/// One login by one of Cyrus SASL's mechanisms. It proves a name, and decides nothing about it.
class CyrusServer {
 public:
  /// May throw, to refuse the name.
  using PasswordOf = std::function<std::string(const std::string& name)>;

  /// GSSAPI. `kerberos` must outlive the connection.
  CyrusServer(const Kerberos& kerberos, wire::Protection protection);
  /// DIGEST-MD5, under Hadoop's names for the service.
  CyrusServer(PasswordOf password_of, wire::Protection protection);

  /// Returns the next challenge. Throws `kForbidden` if the login has failed.
  std::string step(const std::string& response);
  [[nodiscard]] bool is_complete() const { return is_complete_; }

  /// Who has logged in. A principal of the default realm comes without it.
  [[nodiscard]] const std::string& name() const;
  /// The authorization id, if it is another.
  [[nodiscard]] std::string actor() const;

  /// The connection, for protecting frames. This object is of no more use.
  wire::Cyrus release();

  /// What the callbacks of the connection share.
  struct State;

 private:
  CyrusServer(const char* mechanism, const std::string& service, const std::string& host,
              wire::Protection protection);

  const char* mechanism_;
  wire::Protection protection_;
  std::shared_ptr<State> state_;
  bool has_started_ = false;
  bool is_complete_ = false;
};

/// Throws unless Cyrus SASL has found the plugin of that mechanism.
void require_mechanism(std::string_view mechanism);

}  // namespace skep::security
