#include "catalog/roles.h"

#include <absl/strings/match.h>

#include <algorithm>

#include "base/clock.h"
#include "store/grants.h"

namespace skep::catalog {
namespace {

using hms::PrincipalType;
using Membership = hms::RolePrincipalGrant;

bool is_built_in(std::string_view role) {
  return absl::EqualsIgnoreCase(role, kAdminRole) || absl::EqualsIgnoreCase(role, kPublicRole);
}

hms::Role require_role(const Snapshot& snapshot, std::string_view name) {
  auto role = store::find_role(snapshot, name);
  if (!role) fail(ErrorKind::kNoSuchObject, "Role ", name, " does not exist");
  return std::move(*role);
}

/// A membership that no row records.
Membership implied(std::string_view role, const Principal& principal) {
  Membership membership;
  membership.roleName = role;
  membership.principalName = principal.name;
  membership.principalType = principal.type;
  if (role == kAdminRole) {
    membership.grantOption = true;
    membership.__set_grantorName(membership.roleName);
    membership.__set_grantorPrincipalType(PrincipalType::ROLE);
  }
  return membership;
}

/// These are not stored, so that taking a user out of the settings takes the role away.
bool is_configured_admin(const Settings& settings, const Principal& principal) {
  return principal.type == PrincipalType::USER &&
         std::ranges::find(settings.admin_users, principal.name) != settings.admin_users.end();
}

std::vector<Membership> all_memberships(const Settings& settings, const Snapshot& snapshot,
                                        const Principal& principal) {
  std::vector<Membership> memberships = store::memberships_of(snapshot, principal);
  if (is_configured_admin(settings, principal)) {
    std::erase_if(memberships, [](const Membership& held) { return held.roleName == kAdminRole; });
    memberships.push_back(implied(kAdminRole, principal));
  }
  if (principal.type == PrincipalType::USER) memberships.push_back(implied(kPublicRole, principal));
  return memberships;
}

void refuse_public(std::string_view role) {
  if (role == kPublicRole)
    fail(ErrorKind::kFailed, "Every user holds the role public; it cannot be granted or revoked");
}

}  // namespace

std::vector<std::string> Roles::names() const { return context_.store.read(store::role_names); }

std::vector<hms::Role> Roles::held_by(const Principal& principal) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    std::vector<hms::Role> roles;
    for (const Membership& membership : all_memberships(context_.settings, snapshot, principal)) {
      roles.push_back(require_role(snapshot, membership.roleName));
    }
    return roles;
  });
}

std::vector<Membership> Roles::memberships(const Principal& principal) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    return all_memberships(context_.settings, snapshot, principal);
  });
}

std::vector<Membership> Roles::members(const std::string& role) const {
  auto found = context_.store.read(
      [&](const Snapshot& snapshot) { return store::members_of(snapshot, role); });
  if (role != kAdminRole) return found;
  std::erase_if(found, [&](const Membership& held) {
    return is_configured_admin(context_.settings, {held.principalType, held.principalName});
  });
  for (const std::string& user : context_.settings.admin_users)
    found.push_back(implied(role, {.name = user}));
  return found;
}

void Roles::create(const Caller& /*caller*/, hms::Role role) const {
  check_key_text("role name", role.roleName, kMaxNameBytes);
  if (is_built_in(role.roleName))
    fail(ErrorKind::kFailed, "Role name ", role.roleName, " is reserved");
  role.createTime = now_seconds();
  context_.store.write([&](Transaction& transaction) {
    if (store::find_role(transaction, role.roleName)) {
      fail(ErrorKind::kAlreadyExists, "Role ", role.roleName, " already exists.");
    }
    store::insert_role(transaction, role);
  });
}

void Roles::drop(const Caller& /*caller*/, const std::string& role) const {
  if (is_built_in(role)) fail(ErrorKind::kFailed, "public,admin roles can't be dropped.");
  context_.store.write([&](Transaction& transaction) {
    store::delete_role(transaction, require_role(transaction, role).roleName);
  });
}

void Roles::grant(const Caller& /*caller*/, Membership membership) const {
  const std::string& role = membership.roleName;
  const Principal principal{membership.principalType, membership.principalName};
  refuse_public(role);
  membership.grantTime = now_seconds();
  context_.store.write([&](Transaction& transaction) {
    require_role(transaction, role);
    check_grantee(transaction, principal);
    if (principal.type == PrincipalType::ROLE &&
        (principal.name == role ||
         effective_roles(context_.settings, transaction, {{PrincipalType::ROLE, role}})
             .contains(principal.name))) {
      fail(ErrorKind::kFailed, "Cannot grant role ", principal.name, " to ", role, " as ", role,
           " already belongs to the role ", principal.name, ". (no cycles allowed)");
    }
    for (const Membership& held : store::memberships_of(transaction, principal)) {
      if (held.roleName != role) continue;
      if (held.grantOption || !membership.grantOption) {
        fail(ErrorKind::kAlreadyExists, "Principal ", principal.name, " already has the role ",
             role);
      }
      store::delete_membership(transaction, principal, role);
    }
    store::insert_membership(transaction, membership);
  });
}

void Roles::revoke(const Caller& /*caller*/, const std::string& role, const Principal& principal,
                   bool option_only) const {
  refuse_public(role);
  if (role == kAdminRole && is_configured_admin(context_.settings, principal)) {
    fail(ErrorKind::kFailed, principal.name,
         " holds the role admin through hive.users.in.admin.role");
  }
  context_.store.write([&](Transaction& transaction) {
    std::vector<Membership> held = store::memberships_of(transaction, principal);
    const auto membership = std::ranges::find(held, role, &Membership::roleName);
    if (membership == held.end()) {
      fail(ErrorKind::kNoSuchObject, "Principal ", principal.name, " does not have the role ",
           role);
    }
    store::delete_membership(transaction, principal, role);
    membership->grantOption = false;
    if (option_only) store::insert_membership(transaction, *membership);
  });
}

std::set<std::string> effective_roles(const Settings& settings, const Snapshot& snapshot,
                                      std::vector<Principal> principals) {
  std::set<std::string> roles;
  while (!principals.empty()) {
    const Principal principal = std::move(principals.back());
    principals.pop_back();
    for (const Membership& membership : all_memberships(settings, snapshot, principal)) {
      if (roles.insert(membership.roleName).second)
        principals.push_back({PrincipalType::ROLE, membership.roleName});
    }
  }
  return roles;
}

void check_grantee(const Snapshot& snapshot, const Principal& principal) {
  check_key_text("principal name", principal.name, kMaxNameBytes);
  if (principal.type == PrincipalType::ROLE) {
    require_role(snapshot, principal.name);
  } else if (principal.type != PrincipalType::USER && principal.type != PrincipalType::GROUP) {
    fail(ErrorKind::kInvalidObject, "The principal ", principal.name, " has no valid type");
  }
}

void create_built_in_roles(Transaction& transaction) {
  for (const std::string_view name : {kAdminRole, kPublicRole}) {
    hms::Role role;
    role.roleName = name;
    role.createTime = now_seconds();
    role.__set_ownerName(role.roleName);
    store::insert_role(transaction, role);
  }
  store::GrantRecord everything{.principal = {PrincipalType::ROLE, std::string(kAdminRole)}};
  everything.info.privilege = "All";
  everything.info.createTime = now_seconds();
  everything.info.__set_grantor(everything.principal.name);
  everything.info.__set_grantorType(PrincipalType::ROLE);
  everything.info.grantOption = true;
  store::insert_grant(transaction, everything);
}

}  // namespace skep::catalog
