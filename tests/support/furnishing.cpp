#include "support/furnishing.h"

#include "support/requests.h"

namespace skep::test {
namespace {

using hms::HiveObjectType;
using hms::PrincipalType;

template <class Column>
Column on(const hms::Table& table, const std::string& name) {
  auto column = about<Column>(table);
  column.__set_column("id");
  column.__set_name(name);
  column.rely = true;
  return column;
}

template <class Request, class Column>
Request only(const Column& column) {
  Request request;
  request.constraints = {column};
  return request;
}

}  // namespace

void add_keys(Api& api, const hms::Table& child, const hms::Table& parent) {
  api.add_primary_key(only<hms::PrimaryKeys>(on<hms::SQLPrimaryKey>(parent, "pk")));
  auto key = on<hms::SQLForeignKey>(child, "fk");
  key.parentDbName = parent.dbName;
  key.parentTblName = parent.tableName;
  key.parentColumn = "id";
  api.add_foreign_key(only<hms::ForeignKeys>(key));
}

void constrain(Api& api, const hms::Table& table) {
  api.add_unique_constraint(
      only<hms::UniqueConstraints>(on<hms::SQLUniqueConstraint>(table, "uk")));
  api.add_not_null_constraint(
      only<hms::NotNullConstraints>(on<hms::SQLNotNullConstraint>(table, "nn")));
  auto fallback = on<hms::SQLDefaultConstraint>(table, "dc");
  fallback.expression = "7";
  api.add_default_constraint(only<hms::DefaultConstraints>(fallback));
  auto check = on<hms::SQLCheckConstraint>(table, "cc");
  check.expression = "id > 0";
  api.add_check_constraint(only<hms::CheckConstraints>(check));
}

void grant_at_every_level(Api& api) {
  hms::PrivilegeBag bag;
  for (const auto type : {HiveObjectType::GLOBAL, HiveObjectType::DATABASE, HiveObjectType::TABLE,
                          HiveObjectType::PARTITION, HiveObjectType::COLUMN}) {
    hms::HiveObjectPrivilege& grant = bag.privileges.emplace_back();
    grant.hiveObject.__set_objectType(type);
    grant.hiveObject.__set_dbName("db");
    grant.hiveObject.__set_objectName("facts");
    grant.hiveObject.__set_columnName("id");
    if (type == HiveObjectType::PARTITION) grant.hiveObject.__set_partValues({"a/b"});
    grant.principalName = "readers";
    grant.principalType = PrincipalType::ROLE;
    grant.grantInfo.privilege = "SELECT";
    grant.grantInfo.grantOption = true;
  }
  api.grant_privileges(bag);
}

std::int64_t begin_write(Api& api, const hms::Table& table) {
  hms::OpenTxnRequest open;
  open.num_txns = 1;
  auto request = about<hms::AllocateTableWriteIdsRequest>(table);
  request.__set_txnIds(api.get(&Api::open_txns, open).txn_ids);
  api.get(&Api::allocate_table_write_ids, request);
  return request.txnIds.front();
}

void commit_write(Api& api, const hms::Table& table) {
  hms::CommitTxnRequest commit;
  commit.txnid = begin_write(api, table);
  api.commit_txn(commit);
}

}  // namespace skep::test
