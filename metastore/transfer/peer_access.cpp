// A peer's roles and grants.

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "catalog/roles.h"
#include "transfer/peer.h"

namespace skep::transfer {
namespace {

std::string principal(hms::PrincipalType::type type, const std::string& name) {
  return absl::StrCat(absl::AsciiStrToLower(to_string(type)), " ", name);
}

bool is_built_in(const hms::HiveObjectPrivilege& grant) {
  return grant.hiveObject.objectType == hms::HiveObjectType::GLOBAL &&
         grant.principalName == catalog::kAdminRole && grant.grantInfo.privilege == "All";
}

std::string label(const hms::HiveObjectPrivilege& grant) {
  const hms::HiveObjectRef& object = grant.hiveObject;
  std::string text = absl::StrCat(grant.grantInfo.privilege, " on ");
  if (object.objectType == hms::HiveObjectType::GLOBAL) text += "everything";
  text += object.dbName;
  if (!object.objectName.empty())
    absl::StrAppend(&text, object.dbName.empty() ? "connector " : ".", object.objectName);
  if (!object.partValues.empty())
    absl::StrAppend(&text, " partition (", absl::StrJoin(object.partValues, ", "), ")");
  if (!object.columnName.empty()) absl::StrAppend(&text, " column ", object.columnName);
  absl::StrAppend(&text, " to ", principal(grant.principalType, grant.principalName));
  if (!grant.grantInfo.grantor.empty()) absl::StrAppend(&text, " by ", grant.grantInfo.grantor);
  if (!grant.authorizer.empty()) absl::StrAppend(&text, " through ", grant.authorizer);
  return text;
}

}  // namespace

Named<hms::RolePrincipalGrant> Peer::memberships() {
  Named<hms::RolePrincipalGrant> found;
  for (const std::string& role : call(&Service::get_role_names)) {
    hms::GetPrincipalsInRoleRequest request;
    request.roleName = role;
    const auto members = call(&Service::get_principals_in_role, request).principalGrants;
    for (const hms::RolePrincipalGrant& held : members)
      found[absl::StrCat(principal(held.principalType, held.principalName), " in ", role)] = held;
  }
  return found;
}

Named<hms::Role> Peer::roles() {
  Named<hms::Role> found;
  for (const std::string& name : call(&Service::get_role_names)) found[name].roleName = name;
  // Each server makes these two for itself, so their times mean nothing.
  std::set<std::string, std::less<>> known = {std::string(catalog::kAdminRole),
                                              std::string(catalog::kPublicRole)};
  for (const auto& [name, held] : memberships()) {
    if (known.contains(held.roleName)) continue;
    for (const hms::Role& role :
         call(&Service::list_roles, held.principalName, held.principalType)) {
      if (known.insert(role.roleName).second) found[role.roleName] = role;
    }
  }
  return found;
}

Named<hms::HiveObjectPrivilege> Peer::grants() {
  // With the principal null and an object of no type, that is everyone's on everything.
  constexpr std::int16_t kObjectArgument = 3;
  auto all =
      ask("list_privileges", &Service::recv_list_privileges, [](FieldWriter&) {}, kObjectArgument);
  Named<hms::HiveObjectPrivilege> found;
  for (hms::HiveObjectPrivilege& grant : all) {
    if (DatabaseName("", grant.hiveObject.catName).catalog != catalog_) continue;
    // Every server makes this one for itself, and only some name an authorizer.
    if (is_built_in(grant)) {
      grant.authorizer.clear();
      grant.grantInfo.createTime = 0;
    }
    std::string name = label(grant);
    found.emplace(std::move(name), std::move(grant));
  }
  return found;
}

}  // namespace skep::transfer
