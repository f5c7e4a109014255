#include "releases/answers.h"

#include <thrift/protocol/TJSONProtocol.h>

#include <nlohmann/json.hpp>

#include "support/requests.h"

namespace skep::test {
namespace {

using hms::PrincipalType;
using nlohmann::json;

/// Fields go by their ids, so renaming one in the IDL changes nothing.
template <class Object>
json written(const Object& object) {
  return json::parse(apache::thrift::ThriftJSONString(object));
}

template <class Object>
json written(const std::vector<Object>& objects) {
  json list = json::array();
  for (const Object& object : objects) list.push_back(written(object));
  return list;
}

template <class Request>
Request on_columns(const hms::Table& table) {
  auto request = about<Request>(table);
  for (const hms::FieldSchema& field : table.sd.cols) request.colNames.push_back(field.name);
  return request;
}

void ask_about_table(Api& api, const hms::Table& table, json& answers) {
  const std::string name = table.catName + "." + table.dbName + "." + table.tableName;
  answers["table " + name] = written(table);
  answers["constraints of " + name] =
      written(api.get(&Api::get_all_table_constraints, about<hms::TableConstraintsRequest>(table)));
  answers["statistics of " + name] =
      written(api.get(&Api::get_table_statistics_req, on_columns<hms::TableStatsRequest>(table)));
  if (table.partitionKeys.empty()) return;
  answers["partitions of " + name] =
      written(api.get(&Api::get_partitions, table.dbName, table.tableName, kAll));
  auto request = on_columns<hms::PartitionsStatsRequest>(table);
  request.partNames = api.partition_names(table);
  answers["partition statistics of " + name] =
      written(api.get(&Api::get_partitions_statistics_req, request));
}

void ask_about_database(Api& api, const std::string& catalog, const std::string& database,
                        json& answers) {
  const std::string name = "@" + catalog + "#" + database;
  answers["database " + name] = written(api.get(&Api::get_database, name));
  const Strings tables = api.get(&Api::get_all_tables, name);
  answers["tables of " + name] = tables;
  for (const std::string& table : tables) ask_about_table(api, api.table(name, table), answers);
}

void ask_about_access(Api& api, json& answers) {
  answers["roles"] = api.get(&Api::get_role_names);
  answers["roles of a user"] = written(api.get(&Api::list_roles, "analyst", PrincipalType::USER));
  hms::GetPrincipalsInRoleRequest members;
  members.roleName = "readers";
  answers["members of a role"] = written(api.get(&Api::get_principals_in_role, members));
  answers["grants"] = written(api.get(&Api::list_privileges, "readers", PrincipalType::ROLE, {}));
  answers["kept token"] = api.get(&Api::get_token, "identifier");
  answers["master keys"] = api.get(&Api::get_master_keys);
}

void ask_about_transactions(Api& api, json& answers) {
  answers["transactions"] = written(api.get(&Api::get_open_txns_info));
  answers["locks"] = written(api.get(&Api::show_locks, {}));
  hms::GetValidWriteIdsRequest request;
  request.fullTableNames = {"db.acid"};
  answers["write ids"] = written(api.get(&Api::get_valid_write_ids, request));
}

}  // namespace

std::filesystem::path releases_directory() { return SKEP_SOURCE_DIR "/tests/releases"; }

Strings lasting_settings() {
  return {"skep.trash.retention=36500d", "hive.txn.timeout=36500d",
          "hive.metastore.event.db.listener.timetolive=36500d",
          "hive.metastore.event.message.factory=json",
          "hive.metastore.client.capability.check=false"};
}

json answers_of(Api& api, const Sandbox& sandbox) {
  json answers;
  answers["uuid"] = api.get(&Api::get_metastore_db_uuid);
  const Strings catalogs = api.get(&Api::get_catalogs).names;
  answers["catalogs"] = catalogs;
  for (const std::string& catalog : catalogs) {
    hms::CatalogRequest request;
    request.name = catalog;
    answers["catalog " + catalog] = written(api.get(&Api::get_catalog, request));
    const Strings databases = api.get(&Api::get_databases, "@" + catalog + "#");
    answers["databases of " + catalog] = databases;
    for (const std::string& name : databases) ask_about_database(api, catalog, name, answers);
  }
  answers["functions"] = written(api.get(&Api::get_all_functions));
  answers["partition mark"] = api.isPartitionMarkedForEvent("db", "facts", {{"day", "a/b"}});
  ask_about_access(api, answers);
  ask_about_transactions(api, answers);
  const auto events = api.get(&Api::get_next_notification, {}).events;
  answers["events"] = events.size();
  for (const auto& event : events)
    answers["event " + std::to_string(event.eventId)] = written(event);
  answers["trash"] =
      json::parse(run_skep(sandbox, {"trash", "--json", "--store=" + sandbox.store()}).output);
  return answers;
}

}  // namespace skep::test
