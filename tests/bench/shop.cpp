#include "shop.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "timing.h"

namespace skep::bench {
namespace {

constexpr size_t kWideColumns = 2'000;
constexpr int kHeavyParts = 256;
constexpr int kFewPartitions = 10;

test::Columns five_columns() {
  return {test::column("year", "int"), test::column("month", "int"), test::column("day", "int"),
          test::column("region", "string"), test::column("kind", "string")};
}

void in_batches(int first, int end, const std::function<void(int, int)>& work) {
  for (; first < end; first += kBatch) work(first, std::min(first + kBatch, end));
}

}  // namespace

Shop::Shop(int port, std::filesystem::path root, int client)
    : Site(port, std::move(root)),
      events(table(kDatabase, "events", day_and_hour())),
      five_keys(table(kDatabase, "five_keys", five_columns())),
      varied(table(kDatabase, "varied", day_and_hour())),
      wide(table(kDatabase, "wide", day_and_hour(), kWideColumns)),
      heavy(test::with_long_parameters(table(kDatabase, "heavy", day_and_hour()), kHeavyParts)),
      client_(client),
      random_(static_cast<unsigned>(client + 1)) {}

void Shop::grow_to(int size, bool only_in_mind) {
  const int before = std::exchange(size_, size);
  if (only_in_mind || size == before) return;
  if (before == 0) add_fixed_part();
  for (int i = before; i < size; ++i) create_database(absl::StrCat("database_", i));
  for (int i = before * kTablesPerSize; i < size * kTablesPerSize; ++i)
    create(table(kDatabase, absl::StrCat("table_", i)));
  const auto add = [&](const std::vector<hms::Partition>& partitions) {
    run(request(&Service::send_add_partitions, partitions));
  };
  in_batches(before * kPartitionsPerSize, size * kPartitionsPerSize, [&](int first, int end) {
    add(crowded_partitions(events, values_of, first, end));
    add(crowded_partitions(five_keys, five_values, first, end));
  });
  in_batches(before == 0 ? 0 : kSeveral + before * kOthersPerSize, kSeveral + size * kOthersPerSize,
             [&](int first, int end) {
               add(varied_partitions(varied, first, end));
               run(set_statistics(events, first, end));
             });
  for (int i = before * kOthersPerSize; i < size * kOthersPerSize; ++i) add_other(i);
}

void Shop::add_fixed_part() {
  create_database(kDatabase);
  for (const hms::Table* table : {&events, &five_keys, &varied, &wide, &heavy}) create(*table);
  for (const hms::Table* table : {&wide, &heavy}) {
    run(request(&Service::send_add_partitions,
                crowded_partitions(*table, values_of, 0, kFewPartitions)));
  }
}

void Shop::add_other(int number) {
  const std::string name = absl::StrCat("table_", number);
  run(request(&Service::send_create_function,
              test::sample_function(kDatabase, absl::StrCat("function_", number))));
  run(request(&Service::send_update_table_column_statistics,
              statistics_for(table(kDatabase, name))));
  run(add_primary_key(name));
  run(change_grant(hms::GrantRevokeType::GRANT, name, absl::StrCat("user_", number)));
  run(lock_table(name, hms::LockType::SHARED_READ));
  run(open_txns(1));
}

rpc::Message Shop::time(const std::string& name, std::string request) {
  rpc::Message reply;
  const double seconds = time_of([&] { reply = run(request); });
  listener(name.empty() ? std::string(reply.name) : name, std::move(request), reply, seconds);
  return reply;
}

rpc::Message Shop::time(std::string request) { return time("", std::move(request)); }

std::string Shop::own(std::string_view stem) const { return absl::StrCat(stem, "_of_", client_); }

int Shop::pick(int per_size) {
  return std::uniform_int_distribution(0, size_ * per_size - 1)(random_);
}

std::string Shop::pick_table(int per_size) { return absl::StrCat("table_", pick(per_size)); }

std::vector<hms::Partition> Shop::varied_partitions(const hms::Table& table, int first,
                                                    int end) const {
  std::vector<hms::Partition> partitions = crowded_partitions(table, values_of, first, end);
  for (hms::Partition& partition : partitions)
    partition.sd.cols.push_back(test::column(absl::StrCat("only_in_", first++), "string"));
  return partitions;
}

test::Strings five_values(int partition) {
  // 24 for each day: four regions and six kinds. Every month has 28 days.
  const int days = partition / kHours;
  return {absl::StrCat(2023 + days / (28 * 12)), absl::StrCat(1 + days / 28 % 12),
          absl::StrCat(1 + days % 28), absl::StrCat("region_", partition % 4),
          absl::StrCat("kind_", partition % kHours / 4)};
}

test::Strings partition_names(int first, int end) {
  return generate(end - first, [&](int i) { return name_of(first + i); });
}

test::Strings analyzed_columns() { return {"column_0", "column_6", "column_12"}; }

hms::ColumnStatistics statistics_for(const hms::Table& table, const std::string& partition) {
  std::vector<hms::ColumnStatisticsObj> columns;
  for (const std::string& name : analyzed_columns())
    columns.emplace_back(test::integer_statistics(name, 1, kBatch)).colType = "bigint";
  return test::statistics_of(table, columns, partition);
}

std::string set_statistics(const hms::Table& table, int first_partition, int end) {
  hms::SetPartitionsStatsRequest change;
  for (const std::string& name : partition_names(first_partition, end))
    change.colStats.push_back(statistics_for(table, name));
  return request(&Service::send_set_aggr_stats_for, change);
}

std::string add_primary_key(const std::string& table) {
  hms::PrimaryKeys keys;
  hms::SQLPrimaryKey& key = keys.constraints.emplace_back();
  key.__set_catName("hive");
  key.dbName = Shop::kDatabase;
  key.tblName = table;
  key.column = "column_0";
  key.position = 1;
  key.__set_name("key_of_" + table);
  return request(&Service::send_add_primary_key, keys);
}

hms::HiveObjectRef table_object(const std::string& table) {
  hms::HiveObjectRef object;
  object.__set_objectType(hms::HiveObjectType::TABLE);
  object.__set_dbName(Shop::kDatabase);
  object.__set_objectName(table);
  return object;
}

std::string change_grant(hms::GrantRevokeType::type change, const std::string& table,
                         const std::string& user) {
  hms::GrantRevokePrivilegeRequest wanted;
  wanted.requestType = change;
  hms::HiveObjectPrivilege& privilege = wanted.privileges.privileges.emplace_back();
  privilege.hiveObject = table_object(table);
  privilege.principalName = user;
  privilege.principalType = hms::PrincipalType::USER;
  privilege.grantInfo.privilege = "SELECT";
  privilege.grantInfo.__set_grantor("etl");
  privilege.grantInfo.__set_grantorType(hms::PrincipalType::USER);
  return request(&Service::send_grant_revoke_privileges, wanted);
}

std::string lock_table(const std::string& table, hms::LockType::type type, std::int64_t txn) {
  hms::LockRequest wanted;
  wanted.user = "etl";
  wanted.hostname = "localhost";
  if (txn != 0) wanted.__set_txnid(txn);
  hms::LockComponent& component = wanted.component.emplace_back();
  component.type = type;
  component.level = hms::LockLevel::TABLE;
  component.dbname = Shop::kDatabase;
  component.__set_tablename(table);
  component.__set_operationType(txn != 0 ? hms::DataOperationType::UPDATE
                                         : hms::DataOperationType::NO_TXN);
  return request(&Service::send_lock, wanted);
}

std::string open_txns(int count) {
  hms::OpenTxnRequest wanted;
  wanted.num_txns = count;
  wanted.user = "etl";
  wanted.hostname = "localhost";
  return request(&Service::send_open_txns, wanted);
}

}  // namespace skep::bench
