// A peer's tables, and what belongs to them.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <skep/partition_name.h>

#include "model/parameters.h"
#include "transfer/peer.h"

namespace skep::transfer {
namespace {

/// Hive 4 and Skep send each source's whole definition.
void keep_names_of_sources(hms::CreationMetadata& metadata) {
  if (!metadata.sourceTables.empty()) metadata.tablesUsed.clear();
  for (hms::SourceTable& source : metadata.sourceTables) {
    hms::Table named;
    named.dbName = source.table.dbName;
    named.tableName = source.table.tableName;
    metadata.tablesUsed.insert(absl::StrCat(named.dbName, ".", named.tableName));
    source.table = named;
  }
}

/// In the form of Hive's `ValidReadTxnList`.
std::string snapshot_text(const hms::GetOpenTxnsInfoResponse& txns) {
  std::set<std::int64_t> open;
  std::set<std::int64_t> aborted;
  for (const hms::TxnInfo& txn : txns.open_txns)
    (txn.state == hms::TxnState::ABORTED ? aborted : open).insert(txn.id);
  return absl::StrCat(txns.txn_high_water_mark, ":",
                      open.empty() ? std::numeric_limits<std::int64_t>::max() : *open.begin(), ":",
                      absl::StrJoin(open, ","), ":", absl::StrJoin(aborted, ","));
}

bool has_bit(const std::string& bits, size_t position) {
  return position / 8 < bits.size() &&
         (static_cast<unsigned char>(bits[position / 8]) & (1U << (position % 8))) != 0;
}

template <class Request>
Request request_about(const TableName& table) {
  Request request;
  request.dbName = table.database.name;
  request.tblName = table.name;
  if constexpr (requires { request.catName; }) request.__set_catName(table.database.catalog);
  return request;
}

}  // namespace

TableState Peer::table(const std::string& database, const std::string& name) {
  TableState state{.definition = client_.get_table(database, name)};
  hms::Table& table = state.definition;
  table.__set_catName(catalog_);
  table.__isset.id = table.__isset.accessType = table.__isset.privileges = false;
  if (!table.__isset.ownerType) table.__set_ownerType(hms::PrincipalType::USER);
  keep_names_of_sources(table.creationMetadata);
  if (is_transactional(table.parameters) && kind_ != ServerKind::kHive2)
    state.writes = writes(state.name(), state.open_write_ids);
  return state;
}

catalog::WriteHistory Peer::writes(const TableName& table, std::vector<std::int64_t>& open) {
  hms::GetValidWriteIdsRequest request;
  request.fullTableNames = {table.text()};
  if (kind_ == ServerKind::kHive3)
    request.__set_validTxnList(snapshot_text(call(&Service::get_open_txns_info)));
  const hms::TableValidWriteIds valid =
      call(&Service::get_valid_write_ids, request).tblValidWriteIds.at(0);
  const std::vector<std::int64_t>& invalid = valid.invalidWriteIds;
  catalog::WriteHistory history{valid.writeIdHighWaterMark, {invalid.begin(), invalid.end()}};
  for (size_t i = 0; i < invalid.size(); ++i) {
    if (!has_bit(valid.abortedBits, i)) open.push_back(invalid[i]);
  }
  if (kind_ == ServerKind::kHive3 || history.last == 0) return history;
  // When no recent write has committed, Hive 4's list stops at the first that has not. The ids
  // after it may have files, so they must be neither read nor given out again.
  const std::int64_t allocated = call(&Service::get_max_allocated_table_write_id,
                                      request_about<hms::MaxAllocatedTableWriteIdRequest>(table))
                                     .maxWriteId;
  while (history.last < allocated) history.invalid.insert(++history.last);
  return history;
}

Names Peer::partition_names(const TableName& table) {
  Names names = client_.partition_names(table.database.name, table.name);
  std::ranges::sort(names);
  return names;
}

Named<hms::Partition> Peer::partitions(const hms::Table& table, Names names) {
  Named<hms::Partition> found;
  for (hms::Partition& partition :
       client_.get_partitions_by_names(table.dbName, table.tableName, std::move(names))) {
    partition.__set_catName(catalog_);
    partition.__isset.privileges = false;
    if (!partition.__isset.writeId) partition.__set_writeId(-1);
    std::string name = partition_name(table.partitionKeys, partition.values);
    found.emplace(std::move(name), std::move(partition));
  }
  return found;
}

Named<Statistic> Peer::statistics(const TableName& table, const Names& partitions,
                                  const Names& columns, const std::string& engine) {
  if (engine != "hive" && kind_ < ServerKind::kHive4) return {};
  const std::string& database = table.database.name;
  std::map<std::string, std::vector<hms::ColumnStatisticsObj>> by_partition;
  if (partitions.empty()) {
    by_partition[""] = client_.get_statistics({database, table.name}, columns, engine);
  } else {
    by_partition =
        client_.get_partition_statistics(database, table.name, partitions, columns, engine);
  }
  Named<Statistic> found;
  for (auto& [partition, statistics] : by_partition) {
    for (hms::ColumnStatisticsObj& column : statistics) {
      std::string name = absl::StrCat(partition, partition.empty() ? "" : " ", "column ",
                                      column.colName, " for ", engine);
      found.emplace(std::move(name), Statistic{partition, engine, std::move(column)});
    }
  }
  return found;
}

Named<ConstraintColumns> Peer::constraints(const TableName& table) {
  const auto whole = request_about<hms::TableConstraintsRequest>(table);
  hms::SQLAllTableConstraints all;
  if (kind_ >= ServerKind::kHive4) {
    all = call(&Service::get_all_table_constraints, whole).constraints;
  } else {
    auto of_child = request_about<hms::ForeignKeysRequest>(table);
    of_child.__isset.dbName = of_child.__isset.tblName = true;
    all.primaryKeys = call(&Service::get_primary_keys, whole).constraints;
    all.foreignKeys = call(&Service::get_foreign_keys, of_child).constraints;
  }
  if (kind_ == ServerKind::kHive3) {
    const auto request = request_about<hms::ColumnConstraintsRequest>(table);
    all.uniqueConstraints = call(&Service::get_unique_constraints, request).constraints;
    all.notNullConstraints = call(&Service::get_not_null_constraints, request).constraints;
    all.defaultConstraints = call(&Service::get_default_constraints, request).constraints;
    all.checkConstraints = call(&Service::get_check_constraints, request).constraints;
  }
  ConstraintColumns columns;
  append_constraints(columns, all.primaryKeys);
  append_constraints(columns, all.foreignKeys);
  append_constraints(columns, all.uniqueConstraints);
  append_constraints(columns, all.notNullConstraints);
  append_constraints(columns, all.defaultConstraints);
  append_constraints(columns, all.checkConstraints);
  std::ranges::stable_sort(columns, {}, &ConstraintColumn::position);
  Named<ConstraintColumns> found;
  for (ConstraintColumn& column : columns) {
    column.catalog = catalog_;
    found[absl::StrCat(table.text(), " ", column.name)].push_back(column);
  }
  return found;
}

}  // namespace skep::transfer
