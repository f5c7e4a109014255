#include "catalog/grants.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/clock.h"
#include "base/text.h"
#include "catalog/rights.h"
#include "catalog/roles.h"
#include "store/databases.h"
#include "store/partitions.h"

namespace skep::catalog {
namespace {

using hms::HiveObjectType;
using hms::PrincipalType;
using store::GrantRecord;
using store::GrantTarget;

/// Nothing if the object does not exist.
std::optional<GrantTarget> find_target(const Snapshot& snapshot, const hms::HiveObjectRef& object) {
  const HiveObjectType::type type = object.objectType;
  if (type == HiveObjectType::GLOBAL) return GrantTarget();
  const TableName name(object.dbName, object.objectName, object.catName);
  if (type == HiveObjectType::DATABASE) {
    const auto database = store::find_database(snapshot, name.database);
    return database ? std::optional(GrantTarget{.database_id = database->id}) : std::nullopt;
  }
  if (type != HiveObjectType::TABLE && type != HiveObjectType::PARTITION &&
      type != HiveObjectType::COLUMN) {
    fail(ErrorKind::kUnsupported, "Grants on this kind of object are not supported");
  }
  const auto table = store::find_table(snapshot, name);
  if (!table) return std::nullopt;
  GrantTarget target{.table_id = table->id};
  if (type == HiveObjectType::COLUMN) {
    target.column = lower_case(object.columnName);
    check_key_text("column name", target.column, kMaxColumnNameBytes);
  }
  if (type == HiveObjectType::PARTITION ||
      (type == HiveObjectType::COLUMN && !object.partValues.empty())) {
    const auto id = store::find_partition_id(snapshot, table->id,
                                             partition_name(table->keys, object.partValues));
    if (!id) return std::nullopt;
    target.partition_id = *id;
  }
  return target;
}

using ValuesById = std::map<std::int64_t, std::vector<std::string>>;

/// Of the partitions that the grants are on. No index leads from an id, so each table is read once.
ValuesById partition_values(const Snapshot& snapshot, const std::vector<GrantRecord>& grants) {
  std::map<std::int64_t, std::set<std::int64_t>> wanted;
  for (const GrantRecord& grant : grants) {
    if (grant.target.partition_id != 0)
      wanted[grant.target.table_id].insert(grant.target.partition_id);
  }
  ValuesById values;
  for (auto& table : wanted) {
    store::scan_partitions(snapshot, table.first, "", [&](store::PartitionRecord& partition) {
      if (table.second.erase(partition.id) > 0) values[partition.id] = std::move(partition.values);
      return !table.second.empty();
    });
  }
  return values;
}

/// Nothing if the object is in the trash.
std::optional<hms::HiveObjectRef> describe(const Snapshot& snapshot, const GrantTarget& target,
                                           const ValuesById& partitions) {
  hms::HiveObjectRef object;
  const auto set_database = [&](const DatabaseName& name) {
    object.__set_catName(name.catalog);
    object.__set_dbName(name.name);
  };
  object.__set_objectType(HiveObjectType::GLOBAL);
  if (target.database_id != 0) {
    const auto database = store::find_database(snapshot, target.database_id);
    if (!database) return std::nullopt;
    object.objectType = HiveObjectType::DATABASE;
    set_database(database->name());
  }
  if (target.table_id != 0) {
    const auto table = store::find_table(snapshot, target.table_id);
    if (!table) return std::nullopt;
    object.objectType = HiveObjectType::TABLE;
    set_database(table->name.database);
    object.__set_objectName(table->name.name);
  }
  if (target.partition_id != 0) {
    if (!partitions.contains(target.partition_id)) return std::nullopt;
    object.objectType = HiveObjectType::PARTITION;
    object.__set_partValues(partitions.at(target.partition_id));
  }
  if (!target.column.empty()) {
    object.objectType = HiveObjectType::COLUMN;
    object.__set_columnName(target.column);
  }
  return object;
}

std::vector<GrantRecord> held(const Snapshot& snapshot, const GrantTarget& target,
                              const Principal& principal, std::string_view privilege) {
  std::vector<GrantRecord> grants = store::grants_on(snapshot, target);
  std::erase_if(grants, [&](const GrantRecord& grant) {
    return grant.principal != principal || !absl::EqualsIgnoreCase(grant.info.privilege, privilege);
  });
  return grants;
}

/// Granting again changes nothing, except that it can add the right to grant.
void add_grants(Transaction& transaction, GrantRecord grant) {
  check_grantee(transaction, grant.principal);
  if (grant.authorizer) check_key_text("authorizer", *grant.authorizer, kMaxNameBytes);
  grant.info.createTime = now_seconds();
  const bool with_option = grant.info.grantOption;
  for (const std::string& privilege : privilege_names(grant.info)) {
    grant.info.privilege = privilege;
    grant.info.grantOption = with_option;
    for (const GrantRecord& earlier : held(transaction, grant.target, grant.principal, privilege)) {
      if (earlier.info.grantor != grant.info.grantor || earlier.authorizer != grant.authorizer)
        continue;
      grant.info.grantOption = with_option || earlier.info.grantOption;
      store::delete_grant(transaction, earlier.id);
    }
    store::insert_grant(transaction, grant);
  }
}

using PrivilegesByName = std::map<std::string, std::vector<hms::PrivilegeGrantInfo>>;

template <class Names>
PrivilegesByName privileges_by_name(const std::vector<GrantRecord>& grants,
                                    PrincipalType::type type, const Names& names) {
  PrivilegesByName found;
  for (const std::string& name : names) found.try_emplace(name);
  for (const GrantRecord& grant : grants) {
    const auto entry = found.find(grant.principal.name);
    if (grant.principal.type == type && entry != found.end()) entry->second.push_back(grant.info);
  }
  return found;
}

std::set<std::string> roles_of(const Context& context, const Snapshot& snapshot,
                               const Grantee& grantee) {
  std::vector<Principal> principals = {{PrincipalType::USER, grantee.user}};
  for (const std::string& group : grantee.groups)
    principals.push_back({PrincipalType::GROUP, group});
  return effective_roles(context.settings, snapshot, std::move(principals));
}

hms::PrincipalPrivilegeSet privileges_among(const std::vector<GrantRecord>& grants,
                                            const Grantee& grantee,
                                            const std::set<std::string>& roles) {
  hms::PrincipalPrivilegeSet privileges;
  privileges.__set_userPrivileges(
      privileges_by_name(grants, PrincipalType::USER, std::array{grantee.user}));
  if (!grantee.groups.empty())
    privileges.__set_groupPrivileges(
        privileges_by_name(grants, PrincipalType::GROUP, grantee.groups));
  privileges.__set_rolePrivileges(privileges_by_name(grants, PrincipalType::ROLE, roles));
  return privileges;
}

}  // namespace

std::vector<hms::HiveObjectPrivilege> Grants::list(const std::optional<Principal>& principal,
                                                   const hms::HiveObjectRef& object) const {
  // Hive asks for all objects of a type by leaving the name out.
  const bool is_one_object = object.__isset.objectType &&
                             (object.__isset.dbName || object.objectType == HiveObjectType::GLOBAL);
  std::vector<hms::HiveObjectPrivilege> listed;
  context_.store.read([&](const Snapshot& snapshot) {
    std::vector<GrantRecord> grants;
    ValuesById partitions;
    if (!is_one_object) {
      grants = principal ? store::grants_to(snapshot, *principal) : store::all_grants(snapshot);
      partitions = partition_values(snapshot, grants);
    } else if (const auto target = find_target(snapshot, object)) {
      grants = store::grants_on(snapshot, *target);
      partitions[target->partition_id] = object.partValues;
    }
    for (const GrantRecord& grant : grants) {
      if (principal && grant.principal != *principal) continue;
      const auto described = describe(snapshot, grant.target, partitions);
      if (!described || (object.__isset.objectType && described->objectType != object.objectType))
        continue;
      hms::HiveObjectPrivilege& privilege = listed.emplace_back();
      privilege.hiveObject = *described;
      privilege.principalName = grant.principal.name;
      privilege.principalType = grant.principal.type;
      privilege.grantInfo = grant.info;
      if (grant.authorizer) privilege.__set_authorizer(*grant.authorizer);
    }
  });
  return listed;
}

hms::PrincipalPrivilegeSet Grants::privileges_of(const hms::HiveObjectRef& object,
                                                 const Grantee& grantee) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    const auto target = find_target(snapshot, object);
    const auto grants = target ? store::grants_on(snapshot, *target) : std::vector<GrantRecord>();
    return privileges_among(grants, grantee, roles_of(context_, snapshot, grantee));
  });
}

void Grants::grant(const Caller& caller, hms::PrivilegeBag bag) const {
  for (hms::HiveObjectPrivilege& entry : bag.privileges) {
    hms::PrivilegeGrantInfo& info = entry.grantInfo;
    const Principal sent{info.grantorType, info.grantor};
    if (const Principal grantor = vouched_for(context_, caller, sent); grantor != sent) {
      info.__set_grantor(grantor.name);
      info.__set_grantorType(grantor.type);
    }
  }
  context_.store.write([&](Transaction& transaction) {
    for (const hms::HiveObjectPrivilege& entry : bag.privileges) {
      add_grants(
          transaction,
          {.target = require_target(transaction, entry.hiveObject),
           .principal = {entry.principalType, entry.principalName},
           .authorizer = entry.authorizer.empty() ? std::nullopt : std::optional(entry.authorizer),
           .info = entry.grantInfo});
    }
  });
}

void Grants::revoke(const Caller& /*caller*/, const hms::PrivilegeBag& bag,
                    bool option_only) const {
  context_.store.write([&](Transaction& transaction) {
    // All are found before any goes: a bag has one entry for each grantor of the same privilege.
    std::map<std::int64_t, GrantRecord> revoked;
    for (const hms::HiveObjectPrivilege& entry : bag.privileges) {
      const GrantTarget target = require_target(transaction, entry.hiveObject);
      for (const std::string& privilege : privilege_names(entry.grantInfo)) {
        const auto grants =
            held(transaction, target, {entry.principalType, entry.principalName}, privilege);
        if (grants.empty()) {
          fail(ErrorKind::kNoSuchObject, "No grant of ", privilege, " to ", entry.principalName,
               " was found");
        }
        for (const GrantRecord& grant : grants) revoked.emplace(grant.id, grant);
      }
    }
    for (auto& [id, grant] : revoked) {
      store::delete_grant(transaction, id);
      grant.info.grantOption = false;
      if (option_only) store::insert_grant(transaction, grant);
    }
  });
}

void Grants::refresh(const Caller& /*caller*/, const hms::HiveObjectRef& object,
                     const std::string& authorizer, const hms::PrivilegeBag& bag) const {
  const bool is_all_columns =
      object.objectType == HiveObjectType::COLUMN && object.columnName.empty();
  hms::HiveObjectRef whole = object;
  if (is_all_columns) whole.objectType = HiveObjectType::TABLE;
  context_.store.write([&](Transaction& transaction) {
    const GrantTarget target = require_target(transaction, whole);
    for (const GrantRecord& grant : is_all_columns
                                        ? store::column_grants_on(transaction, target.table_id)
                                        : store::grants_on(transaction, target)) {
      if (grant.authorizer == authorizer) store::delete_grant(transaction, grant.id);
    }
    for (const hms::HiveObjectPrivilege& entry : bag.privileges) {
      add_grants(transaction, {.target = require_target(transaction, entry.hiveObject),
                               .principal = {entry.principalType, entry.principalName},
                               .authorizer = authorizer,
                               .info = entry.grantInfo});
    }
  });
}

void attach_privileges(const Context& context, const Snapshot& snapshot, std::int64_t table_id,
                       std::span<const std::int64_t> ids, const Grantee& grantee,
                       std::span<hms::Partition> partitions) {
  const std::set<std::string> roles = roles_of(context, snapshot, grantee);
  auto grants = store::grants_on_partitions(snapshot, table_id, ids);
  for (size_t i = 0; i < ids.size(); ++i)
    partitions[i].__set_privileges(privileges_among(grants[ids[i]], grantee, roles));
}

GrantTarget require_target(const Snapshot& snapshot, const hms::HiveObjectRef& object) {
  auto target = find_target(snapshot, object);
  if (!target) {
    fail(ErrorKind::kNoSuchObject, "The object of the privilege does not exist in ", object.dbName,
         object.objectName.empty() ? "" : ".", object.objectName);
  }
  return std::move(*target);
}

void grant_initial_privileges(Transaction& transaction, const GrantTarget& target,
                              const hms::PrincipalPrivilegeSet& privileges) {
  for (const auto& [type, by_name] : {std::pair(PrincipalType::USER, &privileges.userPrivileges),
                                      std::pair(PrincipalType::GROUP, &privileges.groupPrivileges),
                                      std::pair(PrincipalType::ROLE, &privileges.rolePrivileges)}) {
    for (const auto& [name, infos] : *by_name) {
      for (const auto& info : infos)
        add_grants(transaction, {.target = target, .principal = {type, name}, .info = info});
    }
  }
}

void inherit_table_grants(Transaction& transaction, std::int64_t table_id,
                          std::int64_t partition_id) {
  for (GrantRecord& grant : store::grants_on(transaction, {.table_id = table_id})) {
    grant.target.partition_id = partition_id;
    store::insert_grant(transaction, grant);
  }
}

std::vector<std::string> privilege_names(const hms::PrivilegeGrantInfo& info) {
  std::vector<std::string> names = absl::StrSplit(info.privilege, ',', absl::SkipWhitespace());
  if (names.empty()) fail(ErrorKind::kInvalidObject, "The grant names no privilege");
  for (std::string& name : names) absl::StripAsciiWhitespace(&name);
  return names;
}

}  // namespace skep::catalog
