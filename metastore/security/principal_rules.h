#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace skep::security {

/// Hadoop's `auth_to_local` rules, which turn a Kerberos principal into a user.
class PrincipalRules {
 public:
  /// `DEFAULT` is for the principals of `default_realm` alone. Throws on a malformed rule.
  PrincipalRules(std::string_view rules, std::string default_realm);

  /// A bare name stays as it is. Throws `kForbidden` if no rule gives a plain name.
  [[nodiscard]] std::string user_of(std::string_view principal) const;

 private:
  struct Rule;

  std::vector<std::shared_ptr<const Rule>> rules_;
  std::string default_realm_;
};

}  // namespace skep::security
