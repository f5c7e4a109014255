#pragma once

#include <skep/hms/access_types.h>
#include <skep/hms/objects_types.h>

#include <optional>
#include <string>
#include <vector>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "store/grants.h"

namespace skep::catalog {

/// A user, as a client names them when it asks what they may do.
struct Grantee {
  std::string user;
  std::vector<std::string> groups;
};

/// Privileges on objects. Engines enforce them on data, and `Rights` on the catalog.
class Grants {
 public:
  explicit Grants(const Context& context) : context_(context) {}

  /// Without a principal, everyone's. An object without a type stands for every object.
  [[nodiscard]] std::vector<hms::HiveObjectPrivilege> list(
      const std::optional<store::Principal>& principal, const hms::HiveObjectRef& object) const;

  /// What a user has on the object: in person, through groups and through roles.
  [[nodiscard]] hms::PrincipalPrivilegeSet privileges_of(const hms::HiveObjectRef& object,
                                                         const Grantee& grantee) const;

  void grant(const Caller& caller, hms::PrivilegeBag bag) const;
  /// With `option_only`, the principal keeps each privilege and loses the right to grant it.
  void revoke(const Caller& caller, const hms::PrivilegeBag& bag, bool option_only) const;

  /// Replaces what an outside authorizer, such as Ranger, has granted on an object. For a column
  /// without a name, that is all the columns of its table.
  void refresh(const Caller& caller, const hms::HiveObjectRef& object,
               const std::string& authorizer, const hms::PrivilegeBag& bag) const;

 private:
  const Context& context_;
};

/// Gives each of a table's partitions, whose `ids` these are, its `Grants::privileges_of`.
void attach_privileges(const Context& context, const Snapshot& snapshot, std::int64_t table_id,
                       std::span<const std::int64_t> ids, const Grantee& grantee,
                       std::span<hms::Partition> partitions);

/// Throws if the object does not exist.
store::GrantTarget require_target(const Snapshot& snapshot, const hms::HiveObjectRef& object);

/// The privileges that came with a new table's definition.
void grant_initial_privileges(Transaction& transaction, const store::GrantTarget& target,
                              const hms::PrincipalPrivilegeSet& privileges);

void inherit_table_grants(Transaction& transaction, std::int64_t table_id,
                          std::int64_t partition_id);

/// One entry may name several, with commas between them.
std::vector<std::string> privilege_names(const hms::PrivilegeGrantInfo& info);

}  // namespace skep::catalog
