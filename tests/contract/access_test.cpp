#include "support/api.h"

namespace skep::test {
namespace {

using hms::HiveObjectType;
using enum hms::PrincipalType::type;

struct Access : Fixture {
  Access() : Fixture({"hive.users.in.admin.role=operator"}) {
    create_role("reader");
    create_role("writer");
  }

  void create_role(const std::string& name) {
    hms::Role role;
    role.roleName = name;
    api.create_role(role);
  }

  void grant_role(const std::string& role, const std::string& to, hms::PrincipalType::type type) {
    api.grant_role(role, to, type, "operator", USER, true);
  }

  Strings roles_of(const std::string& user) {
    Strings names;
    for (const hms::Role& role : api.get(&Api::list_roles, user, USER))
      names.push_back(role.roleName);
    return names;
  }

  static hms::HiveObjectRef object(HiveObjectType::type type, const std::string& table = "t") {
    hms::HiveObjectRef reference;
    reference.__set_objectType(type);
    reference.__set_dbName("db");
    reference.__set_objectName(table);
    return reference;
  }

  static hms::PrivilegeBag bag(const hms::HiveObjectRef& on, const std::string& privilege,
                               const std::string& to, hms::PrincipalType::type type = USER) {
    hms::PrivilegeBag made;
    hms::HiveObjectPrivilege& entry = made.privileges.emplace_back();
    entry.hiveObject = on;
    entry.principalName = to;
    entry.principalType = type;
    entry.grantInfo.privilege = privilege;
    entry.grantInfo.grantOption = true;
    return made;
  }

  /// Each as `principal PRIVILEGE`, with `+` if it can be granted on.
  Strings listed(const hms::HiveObjectRef& on, const std::string& user = "") {
    Strings found;
    for (const auto& entry : api.get(&Api::list_privileges, user, USER, on)) {
      found.push_back(entry.principalName + " " + entry.grantInfo.privilege +
                      (entry.grantInfo.grantOption ? "+" : ""));
    }
    return found;
  }
};

}  // namespace

TEST_CASE_METHOD(Access, "everyone holds public, and the configured users hold admin") {
  CHECK(api.get(&Api::get_role_names) == Strings{"admin", "public", "reader", "writer"});
  CHECK(roles_of("anyone") == Strings{"public"});
  CHECK(roles_of("operator") == Strings{"admin", "public"});
  hms::GetPrincipalsInRoleRequest request;
  request.roleName = "admin";
  CHECK(api.get(&Api::get_principals_in_role, request).principalGrants.at(0).principalName ==
        "operator");
  CHECK(FAILURE(api.drop_role("admin")) == "Meta: public,admin roles can't be dropped.");
  CHECK(FAILURE(create_role("Public")) == "Meta: Role name Public is reserved");
  CHECK(FAILURE(create_role("reader")) == "Meta: Role reader already exists.");
}

TEST_CASE_METHOD(Access, "roles are granted and revoked, and form no cycle") {
  grant_role("reader", "writer", ROLE);
  grant_role("writer", "etl", USER);
  CHECK(roles_of("etl") == Strings{"writer", "public"});
  CHECK(FAILURE(grant_role("writer", "reader", ROLE)) ==
        "Meta: Cannot grant role reader to writer as writer already belongs to the role reader. "
        "(no cycles allowed)");
  CHECK(FAILURE(grant_role("none", "etl", USER)) == "Meta: Role none does not exist");

  hms::GrantRevokeRoleRequest revoke;
  revoke.requestType = hms::GrantRevokeType::REVOKE;
  revoke.roleName = "writer";
  revoke.principalName = "etl";
  revoke.principalType = USER;
  revoke.__set_grantOption(true);
  CHECK(api.get(&Api::grant_revoke_role, revoke).success);
  hms::GetRoleGrantsForPrincipalRequest request;
  request.principal_name = "etl";
  request.principal_type = USER;
  const auto held = api.get(&Api::get_role_grants_for_principal, request).principalGrants.at(0);
  CHECK((held.roleName == "writer" && held.grantorName == "operator" && !held.grantOption));
  api.revoke_role("writer", "etl", USER);
  CHECK(roles_of("etl") == Strings{"public"});
}

TEST_CASE_METHOD(Access, "privileges follow their table, and a new table of its name has none") {
  hms::Table table = sample_table("db", "t");
  table.__isset.privileges = true;
  table.privileges.__set_userPrivileges({{"etl", {bag({}, "INSERT", "").privileges[0].grantInfo}}});
  table = api.create(table);
  CHECK_FALSE(table.__isset.privileges);
  api.grant_privileges(bag(object(HiveObjectType::TABLE), "SELECT,UPDATE", "analyst"));
  api.grant_privileges(bag(object(HiveObjectType::DATABASE), "CREATE", "analyst"));
  api.rename(table, "db", "u");
  const hms::HiveObjectRef renamed = object(HiveObjectType::TABLE, "u");
  CHECK(listed(renamed) == Strings{"etl INSERT+", "analyst SELECT+", "analyst UPDATE+"});

  hms::GrantRevokePrivilegeRequest revoke;
  revoke.requestType = hms::GrantRevokeType::REVOKE;
  revoke.privileges = bag(renamed, "SELECT", "analyst");
  revoke.__set_revokeGrantOption(true);
  api.get(&Api::grant_revoke_privileges, revoke);
  api.revoke_privileges(bag(renamed, "UPDATE", "analyst"));
  CHECK(listed({}, "analyst") == Strings{"analyst CREATE+", "analyst SELECT"});
  CHECK_THAT(FAILURE(api.revoke_privileges(bag(renamed, "UPDATE", "analyst"))),
             StartsWith("Meta: No grant of UPDATE"));
  CHECK_THAT(FAILURE(api.grant_privileges(bag(object(HiveObjectType::TABLE), "SELECT", "etl"))),
             ContainsSubstring("does not exist"));

  api.drop_table("db", "u", true);
  api.create(sample_table("db", "u"));
  CHECK(listed(renamed).empty());
  CHECK(listed({}, "analyst") == Strings{"analyst CREATE+"});
}

TEST_CASE_METHOD(Access,
                 "a privilege set covers a user's groups and roles, until a role is dropped") {
  api.create(sample_table("db", "t"));
  hms::HiveObjectRef id = object(HiveObjectType::COLUMN);
  id.__set_columnName("ID");
  grant_role("reader", "writer", ROLE);
  grant_role("writer", "staff", GROUP);
  api.grant_privileges(bag(id, "SELECT", "reader", ROLE));
  const hms::PrincipalPrivilegeSet set = api.get(&Api::get_privilege_set, id, "etl", {"staff"});
  CHECK(set.userPrivileges.at("etl").empty());
  CHECK(set.rolePrivileges.at("reader").at(0).privilege == "SELECT");
  CHECK(listed(object(HiveObjectType::TABLE)).empty());
  api.drop_role("reader");
  create_role("reader");
  CHECK(listed(id).empty());
  CHECK_FALSE(
      api.get(&Api::get_privilege_set, id, "etl", {"staff"}).rolePrivileges.contains("reader"));
}

TEST_CASE_METHOD(Access,
                 "partitions have privileges of their own only if their table asks for it") {
  hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  api.grant_privileges(bag(object(HiveObjectType::TABLE), "SELECT", "etl"));
  api.add(table, {"1"});
  const auto with_auth = [&] {
    return api.get(&Api::get_partitions_with_auth, "db", "t", kAll, "etl", {});
  };
  CHECK_FALSE(with_auth().at(0).__isset.privileges);
  table.parameters["PARTITION_LEVEL_PRIVILEGE"] = "TRUE";
  api.alter(table);
  CHECK(with_auth().at(0).privileges.userPrivileges.at("etl").empty());
  api.add(table, {"2"});
  CHECK(with_auth().at(1).privileges.userPrivileges.at("etl").size() == 1);
}

}  // namespace skep::test
