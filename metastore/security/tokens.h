#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/settings.h"
#include "security/principal_rules.h"
#include "security/users.h"
#include "store/store.h"

namespace skep::security {

/// Delegation tokens, by Hadoop's rules. A token's password is random and is kept in the store, so
/// every server of the store knows it, and no key has to be rolled. Thread-safe.
///
/// It is for the callers to see that whoever gets, renews or cancels logged in with Kerberos.
class Tokens {
 public:
  /// Throws if the settings are malformed. The store must outlive it.
  Tokens(const Settings& settings, store::Store& store);

  /// For the caller, or for one whom the caller may act for. Returns it as text.
  [[nodiscard]] std::string issue(const Identity& caller, const std::string& address,
                                  const std::string& owner, const std::string& renewer) const;
  /// Only its renewer may. Returns when it now expires.
  [[nodiscard]] std::int64_t renew(const Identity& caller, std::string_view token) const;
  /// Only its owner and its renewer may.
  void cancel(const Identity& caller, std::string_view token) const;

  /// In base64, as a login uses it. Throws `kForbidden` unless the token is live.
  [[nodiscard]] std::string password_of(std::string_view identifier) const;
  /// Of one who has proved to know that password.
  [[nodiscard]] Identity holder_of(std::string_view identifier) const;

 private:
  store::Store& store_;
  Users users_;
  PrincipalRules rules_;
  std::chrono::milliseconds renew_interval_;
  std::chrono::milliseconds lifetime_;
};

}  // namespace skep::security
