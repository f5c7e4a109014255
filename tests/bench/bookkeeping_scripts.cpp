// Calls about statistics, locks, transactions, events, constraints, functions and grants.

#include <absl/strings/str_cat.h>

#include "scripts.h"
#include "support/requests.h"

namespace skep::bench {
namespace {

using test::Strings;

constexpr const char* kDb = Shop::kDatabase;
constexpr int kOthers = Shop::kOthersPerSize;

/// One of the tables that have statistics, a key, a grant and a lock.
hms::Table pick_busy_table(Shop& shop) { return test::sample_table(kDb, shop.pick_table(kOthers)); }

void read_statistics(Shop& shop) {
  auto of_table = test::about<hms::TableStatsRequest>(pick_busy_table(shop));
  of_table.colNames = analyzed_columns();
  shop.time(request(&Service::send_get_table_statistics_req, of_table));
  shop.time(request(&Service::send_get_partition_column_statistics, kDb, "events",
                    name_of(shop.pick(kOthers)), "column_0"));
  auto of_partitions = test::about<hms::PartitionsStatsRequest>(shop.events);
  of_partitions.colNames = analyzed_columns();
  const int first = shop.pick(kOthers);
  of_partitions.partNames = partition_names(first, first + Shop::kSeveral);
  shop.time("get_partitions_statistics_req, 100",
            request(&Service::send_get_partitions_statistics_req, of_partitions));
  shop.time("get_aggr_stats_for, 100", request(&Service::send_get_aggr_stats_for, of_partitions));
  auto with_partitions = test::about<hms::GetPartitionsByNamesRequest>(shop.events);
  with_partitions.__set_names(of_partitions.partNames);
  with_partitions.__set_getColumnStats(true);
  with_partitions.__set_engine("hive");
  shop.time("get_partitions_by_names_req, 100 with statistics",
            request(&Service::send_get_partitions_by_names_req, with_partitions));
}

void write_statistics(Shop& shop) {
  shop.time(request(&Service::send_update_table_column_statistics,
                    statistics_for(pick_busy_table(shop))));
  const int first = shop.pick(kOthers);
  shop.time(request(&Service::send_update_partition_column_statistics,
                    statistics_for(shop.events, name_of(first))));
  shop.time("set_aggr_stats_for, 100", set_statistics(shop.events, first, first + Shop::kSeveral));
}

void lock_life(Shop& shop) {
  const std::string table = shop.own("locked");
  const std::int64_t id =
      result_in<hms::LockResponse>(shop.time(lock_table(table, hms::LockType::EXCLUSIVE))).lockid;
  hms::CheckLockRequest check;
  check.lockid = id;
  shop.time(request(&Service::send_check_lock, check));
  hms::HeartbeatRequest heartbeat;
  heartbeat.__set_lockid(id);
  shop.time(request(&Service::send_heartbeat, heartbeat));
  hms::ShowLocksRequest show;
  show.__set_dbname(kDb);
  show.__set_tablename(table);
  shop.time("show_locks, of a table", request(&Service::send_show_locks, show));
  hms::UnlockRequest unlock;
  unlock.lockid = id;
  shop.time(request(&Service::send_unlock, unlock));
}

void list_locks(Shop& shop) {
  shop.time("show_locks, all", request(&Service::send_show_locks, hms::ShowLocksRequest()));
}

std::int64_t open_txn(Shop& shop) {
  return result_in<hms::OpenTxnsResponse>(shop.time(open_txns(1))).txn_ids.at(0);
}

void txn_life(Shop& shop) {
  const std::string table = shop.own("transactional");
  const std::int64_t id = open_txn(shop);
  shop.time(request(&Service::send_get_open_txns));
  shop.time("lock, in a transaction", lock_table(table, hms::LockType::SHARED_WRITE, id));
  auto allocate = test::about<hms::AllocateTableWriteIdsRequest>(test::sample_table(kDb, table));
  allocate.__set_txnIds({id});
  shop.time(request(&Service::send_allocate_table_write_ids, allocate));
  hms::GetValidWriteIdsRequest valid;
  valid.fullTableNames = {absl::StrCat(kDb, ".", table)};
  valid.__set_validTxnList(absl::StrCat(id, ":", id, ":", id, ":"));
  shop.time(request(&Service::send_get_valid_write_ids, valid));
  hms::CommitTxnRequest commit;
  commit.txnid = id;
  shop.time(request(&Service::send_commit_txn, commit));
}

void aborted_txn_life(Shop& shop) {
  hms::AbortTxnRequest abort;
  abort.txnid = open_txn(shop);
  shop.time(request(&Service::send_abort_txn, abort));
}

void follow_events(Shop& shop) {
  hms::NotificationEventRequest next;
  next.lastEvent = result_in<hms::CurrentNotificationEventId>(
                       shop.time(request(&Service::send_get_current_notificationEventId)))
                       .eventId;
  next.__set_maxEvents(1);
  shop.time("get_next_notification, none new", request(&Service::send_get_next_notification, next));
  hms::FireEventRequest insert;
  insert.successful = true;
  insert.__set_dbName(kDb);
  insert.__set_tblName(shop.pick_table());
  insert.data.__isset.insertData = true;
  insert.data.insertData.filesAdded = {"file:/data/part-0"};
  shop.time(request(&Service::send_fire_listener_event, insert));
  shop.time("get_next_notification, one", request(&Service::send_get_next_notification, next));
  hms::NotificationEventsCountRequest count;
  count.fromEventId = next.lastEvent;
  count.dbName = kDb;
  shop.time(request(&Service::send_get_notification_events_count, count));
}

void read_constraints(Shop& shop) {
  auto wanted = test::about<hms::TableConstraintsRequest>(pick_busy_table(shop));
  wanted.catName = "hive";
  shop.time(request(&Service::send_get_primary_keys, wanted));
  hms::ForeignKeysRequest foreign;
  foreign.__set_dbName(kDb);
  foreign.__set_tblName(wanted.tblName);
  shop.time(request(&Service::send_get_foreign_keys, foreign));
  shop.time(request(&Service::send_get_all_table_constraints, wanted));
}

void constraint_life(Shop& shop) {
  const hms::Table table = shop.create(shop.table(kDb, shop.own("constrained")));
  shop.time(add_primary_key(table.tableName));
  auto drop = test::about<hms::DropConstraintRequest>(table);
  drop.name = "key_of_" + table.tableName;
  shop.time(request(&Service::send_drop_constraint, drop));
  shop.run(request(&Service::send_drop_table, kDb, table.tableName, true));
}

void read_functions(Shop& shop) {
  const std::string name = absl::StrCat("function_", shop.pick(kOthers));
  shop.time(request(&Service::send_get_function, kDb, name));
  shop.time("get_functions, one name", request(&Service::send_get_functions, kDb, name));
  shop.time(request(&Service::send_get_all_functions));
}

void function_life(Shop& shop) {
  const std::string name = shop.own("function");
  shop.time(request(&Service::send_create_function, test::sample_function(kDb, name)));
  shop.time(request(&Service::send_drop_function, kDb, name));
}

void read_grants(Shop& shop) {
  const int number = shop.pick(kOthers);
  const std::string user = absl::StrCat("user_", number);
  const hms::HiveObjectRef table = table_object(absl::StrCat("table_", number));
  shop.time(request(&Service::send_get_privilege_set, table, user, Strings()));
  shop.time(request(&Service::send_list_privileges, user, hms::PrincipalType::USER, table));
  shop.time(request(&Service::send_list_roles, user, hms::PrincipalType::USER));
}

void grant_life(Shop& shop) {
  constexpr auto kUser = hms::PrincipalType::USER;
  const std::string user = shop.own("user");
  const std::string table = shop.pick_table();
  shop.time("grant a privilege", change_grant(hms::GrantRevokeType::GRANT, table, user));
  shop.time("revoke a privilege", change_grant(hms::GrantRevokeType::REVOKE, table, user));
  hms::Role role;
  role.roleName = shop.own("role");
  shop.time(request(&Service::send_create_role, role));
  shop.time(request(&Service::send_grant_role, role.roleName, user, kUser, "etl", kUser, false));
  shop.time(request(&Service::send_drop_role, role.roleName));
}

}  // namespace

std::vector<Script> bookkeeping_scripts() {
  return {
      {"statistics", read_statistics},
      {"statistics", write_statistics},
      {"locks", lock_life},
      {"locks", list_locks},
      {"transactions", txn_life},
      {"transactions", aborted_txn_life},
      {"events", follow_events},
      {"constraints", read_constraints},
      {"constraints", constraint_life},
      {"functions", read_functions},
      {"functions", function_life},
      {"grants", read_grants},
      {"grants", grant_life},
  };
}

}  // namespace skep::bench
