// Roles and grants. Conventions are in metastore.thrift.

namespace cpp skep.hms

enum PrincipalType {
  USER = 1
  ROLE = 2
  GROUP = 3
}

enum HiveObjectType {
  GLOBAL = 1
  DATABASE = 2
  TABLE = 3
  PARTITION = 4
  COLUMN = 5
  DATACONNECTOR = 6
}

enum GrantRevokeType {
  GRANT = 1
  REVOKE = 2
}

struct PrivilegeGrantInfo {
  1: string privilege
  2: i32 createTime
  3: optional string grantor
  4: optional PrincipalType grantorType
  5: bool grantOption
}

struct PrincipalPrivilegeSet {
  1: optional map<string, list<PrivilegeGrantInfo>> userPrivileges
  2: optional map<string, list<PrivilegeGrantInfo>> groupPrivileges
  3: optional map<string, list<PrivilegeGrantInfo>> rolePrivileges
}

struct HiveObjectRef {
  1: optional HiveObjectType objectType
  2: optional string dbName
  3: optional string objectName
  4: optional list<string> partValues
  5: optional string columnName
  6: optional string catName
}

struct HiveObjectPrivilege {
  1: HiveObjectRef hiveObject
  2: string principalName
  3: PrincipalType principalType
  4: PrivilegeGrantInfo grantInfo
  5: optional string authorizer
}

struct PrivilegeBag {
  1: list<HiveObjectPrivilege> privileges
}

struct Role {
  1: string roleName
  2: i32 createTime
  3: optional string ownerName
}

struct RolePrincipalGrant {
  1: string roleName
  2: string principalName
  3: PrincipalType principalType
  4: bool grantOption
  5: i32 grantTime
  6: optional string grantorName
  7: optional PrincipalType grantorPrincipalType
}

struct GetPrincipalsInRoleRequest {
  1: string roleName
}

struct GetPrincipalsInRoleResponse {
  1: list<RolePrincipalGrant> principalGrants
}

struct GetRoleGrantsForPrincipalRequest {
  1: string principal_name
  2: PrincipalType principal_type
}

struct GetRoleGrantsForPrincipalResponse {
  1: list<RolePrincipalGrant> principalGrants
}

struct GrantRevokePrivilegeRequest {
  1: GrantRevokeType requestType
  2: PrivilegeBag privileges
  3: optional bool revokeGrantOption
}

struct GrantRevokePrivilegeResponse {
  1: optional bool success
}

struct GrantRevokeRoleRequest {
  1: GrantRevokeType requestType
  2: string roleName
  3: string principalName
  4: PrincipalType principalType
  5: optional string grantor
  6: optional PrincipalType grantorType
  7: optional bool grantOption
}

struct GrantRevokeRoleResponse {
  1: optional bool success
}
