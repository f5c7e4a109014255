#include "transfer/remote_target.h"

#include <absl/strings/str_join.h>

#include "base/error.h"
#include "model/accuracy.h"
#include "transfer/comparison.h"

namespace skep::transfer {
namespace {

constexpr const char* kAgent = "skep export";

hms::EnvironmentContext without_counting_files() {
  hms::EnvironmentContext context;
  context.properties["DO_NOT_UPDATE_STATS"] = "true";
  return context;
}

/// In the form of Hive's `ValidReaderWriteIdList`.
std::string writes_up_to(const TableName& table, std::int64_t last) {
  return absl::StrCat(table.text(), ":", last, ":", std::numeric_limits<std::int64_t>::max(), "::");
}

template <class Object>
bool differs_only_in_accuracy(const Object& wanted, const Object& present) {
  const auto found = differences(wanted, present, Direction::kExport);
  return found.size() == 1 && found.front().field == absl::StrCat("parameters.", kAccuracy);
}

void copy_accuracy(const Parameters& from, Parameters& to) {
  to.erase(kAccuracy);
  if (from.contains(kAccuracy)) to[kAccuracy] = from.at(kAccuracy);
}

template <class Request>
void add_kind(Peer& peer, void (Service::*method)(const Request&),
              const ConstraintColumns& constraint) {
  Request request;
  request.constraints =
      constraints_as<typename decltype(request.constraints)::value_type>(constraint);
  if (!request.constraints.empty()) peer.call_once(method, request);
}

}  // namespace

void RemoteTarget::require(ServerKind kind, std::string_view what) const {
  if (peer_.kind() >= kind) return;
  fail(ErrorKind::kUnsupported, "a metastore before Hive ", kind == ServerKind::kHive3 ? 3 : 4,
       " has no ", what);
}

void RemoteTarget::add(const hms::Catalog& catalog) {
  require(ServerKind::kHive3, "catalogs");
  hms::CatalogDefinition request;
  request.catalog = catalog;
  peer_.call_once(&Service::create_catalog, request);
}

void RemoteTarget::add(const hms::Database& database) {
  // Hive 4 refuses to create one whose managed directory exists.
  hms::Database unmanaged = database;
  unmanaged.__isset.managedLocationUri = false;
  peer_.client().create_database(unmanaged);
  if (database.__isset.managedLocationUri) replace(database);
}

void RemoteTarget::replace(const hms::Database& database) {
  peer_.client().alter_database(database.name, database);
}

void RemoteTarget::add(const hms::Function& function) {
  peer_.call_once(&Service::create_function, function);
}

void RemoteTarget::add(const hms::Role& role) { peer_.call_once(&Service::create_role, role); }

void RemoteTarget::add(const hms::RolePrincipalGrant& membership) {
  hms::GrantRevokeRoleRequest request;
  request.requestType = hms::GrantRevokeType::GRANT;
  request.roleName = membership.roleName;
  request.principalName = membership.principalName;
  request.principalType = membership.principalType;
  request.__set_grantOption(membership.grantOption);
  if (membership.__isset.grantorName) request.__set_grantor(membership.grantorName);
  request.__set_grantorType(membership.__isset.grantorPrincipalType
                                ? membership.grantorPrincipalType
                                : hms::PrincipalType::USER);
  peer_.call_once(&Service::grant_revoke_role, request);
}

void RemoteTarget::add(const std::vector<hms::HiveObjectPrivilege>& grants) {
  hms::PrivilegeBag bag;
  bag.privileges = grants;
  peer_.call_once(&Service::grant_privileges, bag);
}

void RemoteTarget::seed_writes(const TableState& table) {
  require(ServerKind::kHive3, "write ids");
  if (!table.writes.invalid.empty()) {
    // Hive takes aborted ids only together with a compaction, which would rewrite the files.
    fail(ErrorKind::kUnsupported, "Hive would show the rows of its aborted or open write ids (",
         absl::StrJoin(table.writes.invalid, ", "), "); rewrite it with CREATE TABLE AS");
  }
  const TableName name = table.name();
  std::vector<std::int64_t> open;
  const catalog::WriteHistory present = peer_.writes(name, open);
  if (present == table.writes) return;
  if (present.last != 0)
    fail(ErrorKind::kInvalidOperation, "the target has other write ids under this name");
  if (peer_.kind() == ServerKind::kHive3) {
    peer_.call_once([&](Service& service) {
      send_call(service, "repl_tbl_writeid_state", 1, [&](FieldWriter& request) {
        request.add(1, writes_up_to(name, table.writes.last))
            .add(2, std::string(kAgent))
            .add(3, std::string(kAgent));
        request.add(4, name.database.name).add(5, name.name);
      });
      receive_nothing(service);
    });
    return;
  }
  hms::SeedTableWriteIdsRequest request;
  request.dbName = name.database.name;
  request.tblName = name.name;
  request.seedWriteId = table.writes.last;
  peer_.call_once(&Service::seed_write_id, request);
}

void RemoteTarget::add(const TableState& table) {
  hms::Table definition = table.definition;
  if (definition.__isset.creationMetadata) require(ServerKind::kHive3, "materialized views");
  // First, so that no writer finds the table without them.
  if (is_transactional(definition.parameters)) seed_writes(table);
  definition.creationMetadata.__isset.materializationTime = false;
  peer_.call_once(&Service::create_table_with_environment_context, definition,
                  without_counting_files());
}

void RemoteTarget::add(const ConstraintColumns& constraint) {
  if (constraint.front().kind > ConstraintColumn::Kind::kForeignKey)
    require(ServerKind::kHive3, "constraints but primary and foreign keys");
  add_kind(peer_, &Service::add_primary_key, constraint);
  add_kind(peer_, &Service::add_foreign_key, constraint);
  add_kind(peer_, &Service::add_unique_constraint, constraint);
  add_kind(peer_, &Service::add_not_null_constraint, constraint);
  add_kind(peer_, &Service::add_default_constraint, constraint);
  add_kind(peer_, &Service::add_check_constraint, constraint);
}

void RemoteTarget::add(const TableState& /*table*/, const std::vector<hms::Partition>& partitions) {
  peer_.client().add_partitions(partitions);
}

void RemoteTarget::add(const TableState& table, const std::vector<hms::ColumnStatistics>& batch) {
  const std::string& engine = batch.front().engine;
  if (engine != "hive") require(ServerKind::kHive4, "statistics by engine");
  peer_.call_once([&](Service& service) {
    send_call(service, "set_aggr_stats_for", 1, [&](FieldWriter& request) {
      request.add(1, batch);
      // Hive takes a transactional table's statistics only from a writer. It does not mark them
      // accurate if that writer has seen no earlier write.
      if (is_transactional(table.definition.parameters)) {
        request.add(3, std::max<std::int64_t>(table.writes.last, 1));
        request.add(4, writes_up_to(table.name(), 0));
      }
      request.add(5, engine);
    });
    service.recv_set_aggr_stats_for();
  });
}

void RemoteTarget::advance_txns(std::int64_t id) {
  hms::SeedTxnIdRequest seed;
  seed.seedTxnId = id;
  peer_.call_once(&Service::seed_txn_id, seed);
  if (peer_.last_txn_id() >= id) return;
  // Hive's readers see the new counter only once a transaction has drawn from it.
  hms::OpenTxnRequest open;
  open.num_txns = 1;
  open.user = open.hostname = kAgent;
  hms::CommitTxnRequest commit;
  commit.txnid = peer_.call_once(&Service::open_txns, open).txn_ids.at(0);
  peer_.call_once(&Service::commit_txn, commit);
}

void RemoteTarget::restore_accuracy(const TableState& table) {
  const hms::Table& wanted = table.definition;
  TableState present = peer_.table(wanted.dbName, wanted.tableName);
  if (!differs_only_in_accuracy(table, present)) return;
  copy_accuracy(wanted.parameters, present.definition.parameters);
  peer_.call_once(&Service::alter_table_with_environment_context, peer_.qualified(wanted.dbName),
                  wanted.tableName, present.definition, without_counting_files());
}

void RemoteTarget::restore_accuracy(const TableState& table,
                                    const Named<hms::Partition>& partitions) {
  const hms::Table& definition = table.definition;
  Names names;
  for (const auto& [name, partition] : partitions) names.push_back(name);
  std::vector<hms::Partition> altered;
  for (auto& [name, present] : peer_.partitions(definition, names)) {
    const auto wanted = partitions.find(name);
    if (wanted == partitions.end() || !differs_only_in_accuracy(wanted->second, present)) continue;
    copy_accuracy(wanted->second.parameters, present.parameters);
    altered.push_back(std::move(present));
  }
  if (altered.empty()) return;
  peer_.call_once(&Service::alter_partitions_with_environment_context,
                  peer_.qualified(definition.dbName), definition.tableName, altered,
                  without_counting_files());
}

}  // namespace skep::transfer
