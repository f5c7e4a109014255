#include "catalog/event_messages.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <thrift/protocol/TJSONProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <nlohmann/json.hpp>

#include "base/gzip.h"
#include "catalog/announce.h"

namespace skep::catalog {
namespace {

using Json = nlohmann::ordered_json;

/// Objects go into a message as strings of Thrift's JSON protocol.
template <class Struct>
std::string object_text(const Struct& object) {
  const auto buffer = std::make_shared<apache::thrift::transport::TMemoryBuffer>();
  apache::thrift::protocol::TJSONProtocol protocol(buffer);
  object.write(&protocol);
  return buffer->getBufferAsString();
}

template <class Struct>
std::vector<std::string> object_texts(const std::vector<Struct>& objects) {
  std::vector<std::string> texts;
  texts.reserve(objects.size());
  for (const Struct& object : objects) texts.push_back(object_text(object));
  return texts;
}

const char* as_text(bool flag) { return flag ? "true" : "false"; }

/// An event, with the objects that it refers to as they were.
struct Event : store::EventHeading, store::EventDetails {
  Event(const Snapshot& snapshot, const EventHeading& heading)
      : EventHeading(heading), EventDetails(store::read_event_details(snapshot, heading)) {
    for (const store::TableVersion& version : tables) {
      const bool has_own_name = !version.name.empty();
      const TableName name(has_own_name ? version.database : database,
                           has_own_name ? version.name : table, catalog);
      auto [outline, definition] =
          store::read_table_version(snapshot, version.id, version.revision, name);
      table_objects.push_back(std::move(definition));
      if (&version == &tables.back())
        partition_objects = store::assemble_partitions(snapshot, outline, partitions);
    }
  }

  [[nodiscard]] std::string database_text(const store::DatabaseVersion& version) const {
    hms::Database object = version.details;
    object.name = database;
    object.__set_catalogName(catalog);
    object.__set_locationUri(version.location);
    object.parameters = version.parameters;
    object.__set_type(hms::DatabaseType::NATIVE);
    return object_text(object);
  }

  [[nodiscard]] std::string catalog_text(hms::Catalog object) const {
    object.name = catalog;
    return object_text(object);
  }

  /// The members that most events about a table start with, followed by `more`.
  [[nodiscard]] Json on_table(const Json& more) const {
    const hms::Table& first = table_objects.front();
    Json members = {
        {"db", first.dbName}, {"table", first.tableName}, {"tableType", first.tableType}};
    if (table_objects.size() == 1) members["tableObjJson"] = object_text(first);
    members.update(more);
    return members;
  }

  /// In the order of the keys.
  [[nodiscard]] Json key_values(const hms::Partition& partition) const {
    Json values = Json::object();
    const auto& keys = table_objects.back().partitionKeys;
    for (size_t i = 0; i < std::min(keys.size(), partition.values.size()); ++i)
      values[keys[i].name] = partition.values[i];
    return values;
  }

  [[nodiscard]] Json all_key_values() const {
    Json list = Json::array();
    for (const hms::Partition& partition : partition_objects) list.push_back(key_values(partition));
    return list;
  }

  [[nodiscard]] std::int64_t write_id_or(std::int64_t of_object) const {
    return write_ids.empty() ? of_object : write_ids.front();
  }

  [[nodiscard]] Json partition_text() const {
    return partition_objects.empty() ? Json() : Json(object_text(partition_objects.front()));
  }

  std::vector<hms::Table> table_objects;
  std::vector<hms::Partition> partition_objects;
};

Json catalog_exists(const Event& event) { return {{"catalog", event.catalog}}; }

Json catalog_altered(const Event& event) {
  return {{"catObjBeforeJson", event.catalog_text(event.catalogs.front())},
          {"catObjAfterJson", event.catalog_text(event.catalogs.back())}};
}

Json database_exists(const Event& event) {
  return {{"db", event.database}, {"dbJson", event.database_text(event.databases.front())}};
}

Json database_altered(const Event& event) {
  return {{"db", event.database},
          {"dbObjBeforeJson", event.database_text(event.databases.front())},
          {"dbObjAfterJson", event.database_text(event.databases.back())}};
}

Json table_created(const Event& event) { return event.on_table({{"files", Json::array()}}); }

Json table_dropped(const Event& event) { return event.on_table(Json::object()); }

Json table_altered(const Event& event) {
  return event.on_table({{"tableObjBeforeJson", object_text(event.table_objects.front())},
                         {"tableObjAfterJson", object_text(event.table_objects.back())},
                         {"isTruncateOp", as_text(event.replaces_files)},
                         {"writeId", event.write_id_or(event.table_objects.back().writeId)}});
}

Json partitions_added(const Event& event) {
  return event.on_table({{"partitions", event.all_key_values()},
                         {"partitionListJson", object_texts(event.partition_objects)},
                         {"partitionFiles", Json::array()}});
}

Json partitions_dropped(const Event& event) {
  return event.on_table({{"partitions", event.all_key_values()}});
}

Json partition_altered(const Event& event) {
  return event.on_table({{"keyValues", event.key_values(event.partition_objects.front())},
                         {"partitionObjBeforeJson", object_text(event.partition_objects.front())},
                         {"partitionObjAfterJson", object_text(event.partition_objects.back())},
                         {"isTruncateOp", as_text(event.replaces_files)},
                         {"writeId", event.write_id_or(event.partition_objects.back().writeId)}});
}

Json function_created(const Event& event) {
  hms::Function function = event.functions.front();
  function.functionName = event.subject;
  function.dbName = event.database;
  function.__set_catName(event.catalog);
  return {{"db", event.database}, {"functionObjJson", object_text(function)}};
}

Json function_dropped(const Event& event) {
  return {{"db", event.database}, {"functionName", event.subject}};
}

using Members = std::function<Json(const Event&)>;

template <class Wire>
Members constraints_added(const char* member) {
  return [member](const Event& event) -> Json {
    return {{member, object_texts(constraints_as<Wire>(event.constraints))}};
  };
}

Json constraint_dropped(const Event& event) {
  return {
      {"dbName", event.database}, {"tableName", event.table}, {"constraintName", event.subject}};
}

Json statistics_updated(const Event& event) {
  const hms::Table& table = event.table_objects.front();
  hms::ColumnStatistics statistics;
  statistics.engine = event.subject;
  hms::ColumnStatisticsDesc& about = statistics.statsDesc;
  about.isTblLevel = event.partitions.empty();
  about.__set_catName(event.catalog);
  about.dbName = event.database;
  about.tableName = event.table;
  about.__set_lastAnalyzed(event.time);
  for (const store::StatisticsRecord& record : event.statistics)
    statistics.statsObj.push_back(record.column);

  Json members = {{"database", event.database},
                  {"tableObjJson", object_text(table)},
                  {"parameters", table.parameters},
                  {"writeId", table.writeId}};
  for (const hms::Partition& partition : event.partition_objects) {
    about.__set_partName(event.partitions.front().name);
    members.update({{"partVals", partition.values},
                    {"parameters", partition.parameters},
                    {"writeId", partition.writeId}});
  }
  members["colStatsJson"] = object_text(statistics);
  return members;
}

Json statistics_deleted(const Event& event) {
  Json members = {{"database", event.database}, {"colName", event.subject}};
  for (const store::PartitionRecord& partition : event.partitions) {
    members.update({{"partName", partition.name}, {"partValues", partition.values}});
  }
  return members;
}

Json inserted(const Event& event) {
  return event.on_table({{"ptnObjJson", event.partition_text()},
                         {"replace", as_text(event.replaces_files)},
                         {"files", event.files}});
}

Json reloaded(const Event& event) {
  Json members = event.on_table(
      {{"ptnObjJson", event.partition_text()}, {"refreshEvent", as_text(!event.replaces_files)}});
  members.erase("tableType");
  return members;
}

Json txns_opened(const Event& event) {
  return {{"fromTxnId", event.transaction_ids.front()}, {"toTxnId", event.transaction_ids.back()}};
}

Json txn_committed(const Event& event) { return {{"txnid", event.transaction_ids.front()}}; }

Json txn_aborted(const Event& event) {
  return {{"txnid", event.transaction_ids.front()}, {"dbsUpdated", Json::array()}};
}

Json write_ids_allocated(const Event& event) {
  return {{"dbName", event.database},
          {"tableName", event.table},
          {"txnIdList", event.transaction_ids},
          {"writeIdList", event.write_ids}};
}

Json acid_written(const Event& event) {
  return {{"txnid", event.transaction_ids.front()},
          {"writeId", event.write_ids.front()},
          {"database", event.database},
          {"table", event.table},
          {"partition", event.partitions.empty() ? Json() : Json(event.partitions.front().name)},
          {"tableObjJson", object_text(event.table_objects.front())},
          {"partitionObjJson", event.partition_text()},
          {"files", event.files}};
}

const Members& members_of(event::Type type) {
  static const std::map<event::Type, Members> kMembers = {
      {event::kCreateCatalog, catalog_exists},
      {event::kAlterCatalog, catalog_altered},
      {event::kDropCatalog, catalog_exists},
      {event::kCreateDatabase, database_exists},
      {event::kAlterDatabase, database_altered},
      {event::kDropDatabase, database_exists},
      {event::kCreateTable, table_created},
      {event::kAlterTable, table_altered},
      {event::kDropTable, table_dropped},
      {event::kAddPartition, partitions_added},
      {event::kAlterPartition, partition_altered},
      {event::kDropPartition, partitions_dropped},
      {event::kCreateFunction, function_created},
      {event::kDropFunction, function_dropped},
      {event::kAddPrimaryKey, constraints_added<hms::SQLPrimaryKey>("primaryKeyListJson")},
      {event::kAddForeignKey, constraints_added<hms::SQLForeignKey>("foreignKeyListJson")},
      {event::kAddUnique, constraints_added<hms::SQLUniqueConstraint>("uniqueConstraintListJson")},
      {event::kAddNotNull,
       constraints_added<hms::SQLNotNullConstraint>("notNullConstraintListJson")},
      {event::kAddDefault,
       constraints_added<hms::SQLDefaultConstraint>("defaultConstraintListJson")},
      {event::kAddCheck, constraints_added<hms::SQLCheckConstraint>("checkConstraintListJson")},
      {event::kDropConstraint, constraint_dropped},
      {event::kUpdateTableStatistics, statistics_updated},
      {event::kUpdatePartitionStatistics, statistics_updated},
      {event::kDeleteTableStatistics, statistics_deleted},
      {event::kDeletePartitionStatistics, statistics_deleted},
      {event::kInsert, inserted},
      {event::kReload, reloaded},
      {event::kOpenTxn, txns_opened},
      {event::kCommitTxn, txn_committed},
      {event::kAbortTxn, txn_aborted},
      {event::kAllocateWriteId, write_ids_allocated},
      {event::kAcidWrite, acid_written},
  };
  return kMembers.at(type);
}

}  // namespace

std::string render_message(const Snapshot& snapshot, const store::EventHeading& heading) {
  Json message = members_of(heading.type)(Event(snapshot, heading));
  message.update({{"server", ""}, {"servicePrincipal", ""}, {"timestamp", heading.time}});
  return message.dump();
}

hms::WriteEventInfo render_write(const Snapshot& snapshot, const store::EventHeading& heading) {
  const Event event(snapshot, heading);
  hms::WriteEventInfo write;
  write.writeId = event.write_ids.front();
  write.database = event.database;
  write.table = event.table;
  write.files = absl::StrJoin(event.files, "]");
  write.__set_tableObj(object_text(event.table_objects.front()));
  for (const hms::Partition& partition : event.partition_objects) {
    write.__set_partition(event.partitions.front().name);
    write.__set_partitionObj(object_text(partition));
  }
  return write;
}

void pack_message(hms::NotificationEvent& event, EventFormat format) {
  event.__set_messageFormat(format == EventFormat::kJson ? "json-0.2" : "gzip(json-2.0)");
  if (format == EventFormat::kGzippedJson) event.message = absl::Base64Escape(gzip(event.message));
}

}  // namespace skep::catalog
