// Roles and grants.

#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

using catalog::Principal;

Principal principal_in(const auto& args) { return {args.principal_type, args.principal_name}; }

bool is_grant(hms::GrantRevokeType::type type) {
  if (type != hms::GrantRevokeType::GRANT && type != hms::GrantRevokeType::REVOKE) {
    fail(ErrorKind::kFailed, "The request is neither a grant nor a revocation");
  }
  return type == hms::GrantRevokeType::GRANT;
}

void grant_role(Call& call, const std::string& role, const Principal& principal,
                const std::string& grantor, hms::PrincipalType::type grantor_type,
                bool with_option) {
  hms::RolePrincipalGrant membership;
  membership.roleName = role;
  membership.principalName = principal.name;
  membership.principalType = principal.type;
  membership.grantOption = with_option;
  if (!grantor.empty()) {
    membership.__set_grantorName(grantor);
    membership.__set_grantorPrincipalType(grantor_type);
  }
  call.catalog.roles.grant(call.caller, std::move(membership));
}

hms::GrantRevokeRoleResponse change_role(Call& call,
                                         const hms::Metastore_grant_revoke_role_args& args) {
  const hms::GrantRevokeRoleRequest& request = args.request;
  const Principal principal{request.principalType, request.principalName};
  if (is_grant(request.requestType)) {
    grant_role(call, request.roleName, principal, request.grantor, request.grantorType,
               request.grantOption);
  } else {
    call.catalog.roles.revoke(call.caller, request.roleName, principal, request.grantOption);
  }
  hms::GrantRevokeRoleResponse response;
  response.__set_success(true);
  return response;
}

hms::GrantRevokePrivilegeResponse change_privileges(
    Call& call, const hms::Metastore_grant_revoke_privileges_args& args) {
  const hms::GrantRevokePrivilegeRequest& request = args.request;
  if (is_grant(request.requestType)) {
    call.catalog.grants.grant(call.caller, request.privileges);
  } else {
    call.catalog.grants.revoke(call.caller, request.privileges, request.revokeGrantOption);
  }
  hms::GrantRevokePrivilegeResponse response;
  response.__set_success(true);
  return response;
}

/// An object with no type or no database stands for many, among which may be partitions.
void forgo_cache_for_partitions(Call& call, const hms::HiveObjectRef& object) {
  if (!object.__isset.objectType || !object.__isset.dbName || !object.partValues.empty() ||
      object.objectType == hms::HiveObjectType::PARTITION)
    call.forgo_cache();
}

/// For the calls that return true or throw.
auto succeeds(auto action) {
  return [action](Call& call, auto& args) {
    action(call, args);
    return true;
  };
}

Demands on_role(const std::string& role, const std::string& change = "") {
  return {demand::Admin{absl::StrCat("role ", role, change)}};
}

Demands on_membership(bool grants, const std::string& role, const std::string& member) {
  return on_role(role, absl::StrCat(grants ? " (grant to " : " (revoke from ", member, ")"));
}

Demands on_grants(const hms::PrivilegeBag& bag, bool revokes) {
  Demands demands;
  for (const hms::HiveObjectPrivilege& entry : bag.privileges)
    demands.emplace_back(demand::GrantChange{entry, revokes});
  return demands;
}

}  // namespace

void add_access_methods(MethodTable& table) {
  table.insert({
      cached(SKEP_RPC(get_role_names), kRelationsScope,
             [](Call& call, auto& /*args*/) { return call.catalog.roles.names(); }),
      cached(SKEP_RPC(list_roles), kRelationsScope,
             [](Call& call, auto& args) { return call.catalog.roles.held_by(principal_in(args)); }),
      cached(SKEP_RPC(get_principals_in_role), kRelationsScope,
             [](Call& call, auto& args) {
               hms::GetPrincipalsInRoleResponse response;
               response.principalGrants = call.catalog.roles.members(args.request.roleName);
               return response;
             }),
      cached(SKEP_RPC(get_role_grants_for_principal), kRelationsScope,
             [](Call& call, auto& args) {
               hms::GetRoleGrantsForPrincipalResponse response;
               response.principalGrants =
                   call.catalog.roles.memberships(principal_in(args.request));
               return response;
             }),
      writes(
          SKEP_RPC(create_role), [](const auto& args) { return on_role(args.role.roleName); },
          succeeds(
              [](Call& call, auto& args) { call.catalog.roles.create(call.caller, args.role); })),
      writes(
          SKEP_RPC(drop_role), [](const auto& args) { return on_role(args.role_name); },
          succeeds([](Call& call, auto& args) {
            call.catalog.roles.drop(call.caller, args.role_name);
          })),
      writes(
          SKEP_RPC(grant_role),
          [](const auto& args) { return on_membership(true, args.role_name, args.principal_name); },
          succeeds([](Call& call, auto& args) {
            grant_role(call, args.role_name, principal_in(args), args.grantor, args.grantor_type,
                       args.grant_option);
          })),
      writes(
          SKEP_RPC(revoke_role),
          [](const auto& args) {
            return on_membership(false, args.role_name, args.principal_name);
          },
          succeeds([](Call& call, auto& args) {
            call.catalog.roles.revoke(call.caller, args.role_name, principal_in(args),
                                      /*option_only=*/false);
          })),
      writes(
          SKEP_RPC(grant_revoke_role),
          [](const auto& args) {
            return on_membership(is_grant(args.request.requestType), args.request.roleName,
                                 args.request.principalName);
          },
          change_role),

      cached(SKEP_RPC(list_privileges), kRelationsScope,
             [](Call& call, auto& args) {
               forgo_cache_for_partitions(call, args.object);
               return call.catalog.grants.list(
                   args.principal_name.empty() ? std::nullopt : std::optional(principal_in(args)),
                   args.object);
             }),
      cached(SKEP_RPC(get_privilege_set), kRelationsScope,
             [](Call& call, auto& args) {
               forgo_cache_for_partitions(call, args.object);
               return call.catalog.grants.privileges_of(args.object, {args.user, args.groups});
             }),
      writes(
          SKEP_RPC(grant_privileges),
          [](const auto& args) { return on_grants(args.privileges, /*revokes=*/false); },
          succeeds([](Call& call, auto& args) {
            call.catalog.grants.grant(call.caller, args.privileges);
          })),
      writes(
          SKEP_RPC(revoke_privileges),
          [](const auto& args) { return on_grants(args.privileges, /*revokes=*/true); },
          succeeds([](Call& call, auto& args) {
            call.catalog.grants.revoke(call.caller, args.privileges, /*option_only=*/false);
          })),
      writes(
          SKEP_RPC(grant_revoke_privileges),
          [](const auto& args) {
            return on_grants(args.request.privileges, !is_grant(args.request.requestType));
          },
          change_privileges),
      writes(SKEP_RPC(refresh_privileges), for_admins("the grants of an authorizer"),
             [](Call& call, auto& args) {
               call.catalog.grants.refresh(call.caller, args.object, args.authorizer,
                                           args.change.privileges);
               hms::GrantRevokePrivilegeResponse response;
               response.__set_success(true);
               return response;
             }),
  });
}

}  // namespace skep::rpc
