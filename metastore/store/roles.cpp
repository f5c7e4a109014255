#include "store/roles.h"

#include "store/documents.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelectMemberships =
    "SELECT principal_type, principal_name, role_name, details FROM skep_role_members";
constexpr sql::Text kOfPrincipal = " WHERE principal_type = ? AND principal_name = ?";

std::vector<hms::RolePrincipalGrant> read_memberships(const sql::Rows& rows) {
  std::vector<hms::RolePrincipalGrant> memberships;
  while (rows->next()) {
    hms::RolePrincipalGrant& membership = memberships.emplace_back();
    membership.principalType = static_cast<hms::PrincipalType::type>(rows->integer(0));
    membership.principalName = rows->text(1);
    membership.roleName = rows->text(2);
    from_document(rows->text(3), membership);
  }
  return memberships;
}

}  // namespace

std::optional<hms::Role> find_role(const Snapshot& snapshot, std::string_view name) {
  const auto row = snapshot.sql.query<"SELECT details FROM skep_roles WHERE name = ?">(name);
  if (!row->next()) return std::nullopt;
  hms::Role role;
  role.roleName = name;
  from_document(row->text(0), role);
  return role;
}

std::vector<std::string> role_names(const Snapshot& snapshot) {
  const auto rows = snapshot.sql.query<"SELECT name FROM skep_roles ORDER BY name">();
  return sql::strings(rows);
}

void insert_role(Transaction& transaction, const hms::Role& role) {
  transaction.sql.execute<"INSERT INTO skep_roles VALUES (?, ?)">(role.roleName, to_document(role));
  transaction.touch(Scope::relations());
}

void delete_role(Transaction& transaction, const std::string& name) {
  sql::Connection& sql = transaction.sql;
  sql.execute<sql::Text("DELETE FROM skep_grants") + kOfPrincipal>(hms::PrincipalType::ROLE, name);
  sql.execute<sql::Text("DELETE FROM skep_role_members") + kOfPrincipal>(hms::PrincipalType::ROLE,
                                                                         name);
  sql.execute<"DELETE FROM skep_role_members WHERE role_name = ?">(name);
  sql.execute<"DELETE FROM skep_roles WHERE name = ?">(name);
  transaction.touch(Scope::relations());
}

std::vector<hms::RolePrincipalGrant> memberships_of(const Snapshot& snapshot,
                                                    const Principal& member) {
  return read_memberships(
      snapshot.sql.query<kSelectMemberships + kOfPrincipal + sql::Text(" ORDER BY role_name")>(
          member.type, member.name));
}

std::vector<hms::RolePrincipalGrant> members_of(const Snapshot& snapshot, std::string_view role) {
  return read_memberships(
      snapshot.sql.query<kSelectMemberships +
                         sql::Text(" WHERE role_name = ? ORDER BY principal_type, principal_name")>(
          role));
}

void insert_membership(Transaction& transaction, const hms::RolePrincipalGrant& membership) {
  transaction.sql.execute<"INSERT INTO skep_role_members VALUES (?, ?, ?, ?)">(
      membership.principalType, membership.principalName, membership.roleName,
      to_document(membership));
  transaction.touch(Scope::relations());
}

void delete_membership(Transaction& transaction, const Principal& member, std::string_view role) {
  transaction.sql.execute<sql::Text("DELETE FROM skep_role_members") + kOfPrincipal +
                          sql::Text(" AND role_name = ?")>(member.type, member.name, role);
  transaction.touch(Scope::relations());
}

}  // namespace skep::store
