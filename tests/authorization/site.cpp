#include "site.h"

namespace skep::test {
namespace {

Strings with_passwords(const Sandbox& sandbox, const Strings& settings) {
  return password_file(sandbox, {"operator", "owner", "other"}) + settings +
         Strings{"hive.users.in.admin.role=operator",
                 "hadoop.user.group.static.mapping.overrides=other=others"};
}

}  // namespace

Site::Site(const Strings& settings) : server(sandbox, with_passwords(sandbox, settings)) {
  owner.create_database(sample_database("db"));
  other.create_database(sample_database("own"));
  table = owner.create(sample_table("db", "t", {column("day", "string")}));
  owner.add(table, {"1"});
  sandbox.write(kFile);
}

hms::PrivilegeBag privilege(const std::string& name, const std::string& table,
                            const std::string& holder, hms::PrincipalType::type type) {
  hms::PrivilegeBag bag;
  hms::HiveObjectPrivilege& entry = bag.privileges.emplace_back();
  entry.hiveObject.__set_objectType(table.empty() ? hms::HiveObjectType::DATABASE
                                                  : hms::HiveObjectType::TABLE);
  entry.hiveObject.__set_dbName("db");
  entry.hiveObject.__set_objectName(table);
  entry.principalName = holder;
  entry.principalType = type;
  entry.grantInfo.privilege = name;
  return bag;
}

std::int64_t open_txn(Api& api) {
  hms::OpenTxnRequest request;
  request.num_txns = 1;
  request.user = "owner";
  return api.get(&Api::open_txns, request).txn_ids.front();
}

}  // namespace skep::test
