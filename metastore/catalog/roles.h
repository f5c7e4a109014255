#pragma once

#include <skep/hms/access_types.h>

#include <set>
#include <string>
#include <vector>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "store/roles.h"

namespace skep::catalog {

using store::Principal;

inline constexpr std::string_view kAdminRole = "admin";
inline constexpr std::string_view kPublicRole = "public";

/// Roles and who holds them.
/// Everyone holds `public`, and the users named in the settings hold `admin`.
class Roles {
 public:
  explicit Roles(const Context& context) : context_(context) {}

  [[nodiscard]] std::vector<std::string> names() const;
  /// The roles granted to the principal itself.
  [[nodiscard]] std::vector<hms::Role> held_by(const Principal& principal) const;
  [[nodiscard]] std::vector<hms::RolePrincipalGrant> memberships(const Principal& principal) const;
  [[nodiscard]] std::vector<hms::RolePrincipalGrant> members(const std::string& role) const;

  void create(const Caller& caller, hms::Role role) const;
  void drop(const Caller& caller, const std::string& role) const;
  void grant(const Caller& caller, hms::RolePrincipalGrant membership) const;
  /// With `option_only`, the principal keeps the role and loses the right to grant it.
  void revoke(const Caller& caller, const std::string& role, const Principal& principal,
              bool option_only) const;

 private:
  const Context& context_;
};

/// The roles that these principals hold, directly or through other roles.
std::set<std::string> effective_roles(const Settings& settings, const Snapshot& snapshot,
                                      std::vector<Principal> principals);

/// Throws unless something can be granted to it.
void check_grantee(const Snapshot& snapshot, const Principal& principal);

void create_built_in_roles(Transaction& transaction);

}  // namespace skep::catalog
