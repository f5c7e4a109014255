#include "workload.h"

#include <absl/strings/str_cat.h>

#include <chrono>
#include <random>
#include <set>

#include "base/text.h"

namespace skep::bench {
namespace {

using Service = hms::MetastoreClient;
using test::request;

constexpr int kTables = 500;
constexpr int kColumns = 30;
constexpr int kPartitions = 10'000;
constexpr int kBatch = 1'000;
constexpr int kAlteredTables = 50;
constexpr int kWritesPerRound = 300;
constexpr int kHours = 24;
constexpr std::int16_t kAll = -1;
constexpr const char* kBase = "base";
constexpr const char* kScratch = "scratch";
constexpr const char* kEvents = "events";

std::string day(int number) {
  namespace chrono = std::chrono;
  const chrono::year_month_day date(chrono::sys_days(chrono::year(2023) / 1 / 1) +
                                    chrono::days(number));
  return absl::StrCat(static_cast<int>(date.year()), "-",
                      absl::Dec(static_cast<unsigned>(date.month()), absl::kZeroPad2), "-",
                      absl::Dec(static_cast<unsigned>(date.day()), absl::kZeroPad2));
}

test::Strings values_of(int partition) {
  return {day(partition / kHours), absl::StrCat(partition % kHours)};
}

std::string name_of(int partition) {
  const test::Strings values = values_of(partition);
  return absl::StrCat("day=", values[0], "/hour=", values[1]);
}

Requests generate(int count, const std::function<std::string(int)>& make) {
  Requests requests;
  requests.reserve(static_cast<size_t>(count));
  for (int i = 0; i < count; ++i) requests.push_back(make(i));
  return requests;
}

}  // namespace

void require_success(const rpc::Message& reply) {
  if (!test::is_success(reply))
    throw std::runtime_error(absl::StrCat(reply.name, " failed: ", printable(reply.body)));
}

Workload::Workload(int port, std::filesystem::path root) : port_(port), root_(std::move(root)) {
  for (const char* database : {kBase, kScratch}) {
    run(request(&Service::send_create_database,
                test::sample_database(database, make_directory(database))));
  }
  for (int i = 0; i < kTables; ++i)
    run(request(&Service::send_create_table, table(kBase, absl::StrCat("table_", i))));
  for (int i = 0; i < kAlteredTables; ++i)
    run(request(&Service::send_create_table, table(kScratch, absl::StrCat("altered_", i))));
  const hms::Table events = create_partitioned_table(kBase, kEvents);
  for (int first = 0; first < kPartitions; first += kBatch) {
    run(request(&Service::send_add_partitions, partitions(events, first, kBatch)));
  }
  has_get_table_ = test::is_success(test::Wire(port_).call(get_table(kEvents)));
}

void Workload::run(const std::string& request) const {
  require_success(test::Wire(port_).call(request));
}

std::string Workload::make_directory(const std::string& path) const {
  std::filesystem::create_directories(root_ / path);
  return "file:" + (root_ / path).string();
}

hms::Table Workload::table(const std::string& database, const std::string& name,
                           const test::Columns& keys) const {
  const test::Strings types = {"bigint",        "string",    "double",
                               "decimal(18,2)", "timestamp", "array<string>"};
  hms::Table made =
      test::at(test::sample_table(database, name, keys), make_directory(database + "/" + name));
  made.sd.cols.clear();
  for (size_t i = 0; i < kColumns; ++i)
    made.sd.cols.push_back(test::column(absl::StrCat("column_", i), types[i % types.size()]));
  return made;
}

hms::Table Workload::create_partitioned_table(const std::string& database,
                                              const std::string& name) const {
  hms::Table made =
      table(database, name, {test::column("day", "string"), test::column("hour", "int")});
  run(request(&Service::send_create_table, made));
  return made;
}

std::vector<hms::Partition> Workload::partitions(const hms::Table& table, int first,
                                                 int count) const {
  std::vector<hms::Partition> made;
  for (int i = first; i < first + count; ++i) {
    const std::string path = absl::StrCat(table.dbName, "/", table.tableName, "/", name_of(i));
    made.push_back(test::sample_partition(table, values_of(i), make_directory(path)));
  }
  return made;
}

std::string Workload::get_table(const std::string& name) const {
  if (has_get_table_) return request(&Service::send_get_table, kBase, name);
  hms::GetTableRequest wanted;
  wanted.dbName = kBase;
  wanted.tblName = name;
  return request(&Service::send_get_table_req, wanted);
}

std::vector<ReadCase> Workload::reads() const {
  std::mt19937 random(1);  // Every server gets the same requests.
  const auto below = [&](int limit) { return std::uniform_int_distribution(0, limit - 1)(random); };
  const Requests tables =
      generate(kTables, [&](int i) { return get_table(absl::StrCat("table_", i)); });
  const auto one_partition = [](int i) {
    return request(&Service::send_get_partition, kBase, kEvents, values_of(i));
  };
  const auto hundred_names = [&](int /*i*/) {
    std::set<std::string> names;
    while (names.size() < 100) names.insert(name_of(below(kPartitions)));
    test::Strings shuffled(names.begin(), names.end());
    std::ranges::shuffle(shuffled, random);
    return request(&Service::send_get_partitions_by_names, kBase, kEvents, shuffled);
  };
  const auto mornings_of_a_week = [](int first) {
    const std::string filter = absl::StrCat("day >= \"", day(first), "\" and day < \"",
                                            day(first + 7), "\" and hour < 12");
    return request(&Service::send_get_partitions_by_filter, kBase, kEvents, filter, kAll);
  };
  return {
      {"get_database", {request(&Service::send_get_database, kBase)}},
      {"get_all_tables", {request(&Service::send_get_all_tables, kBase)}, 1, kTables + 1},
      {"get_table", tables},
      {"get_table, 8 clients", tables, 8},
      {"get_partition", generate(kPartitions, one_partition)},
      {"get_partition_names, all",
       {request(&Service::send_get_partition_names, kBase, kEvents, kAll)},
       1,
       kPartitions},
      {"get_partitions_by_names, 100", generate(100, hundred_names), 1, 100},
      {"get_partitions_by_filter, 84 match",
       generate(100, [&](int) { return mornings_of_a_week(below(kPartitions / kHours - 7)); }), 1,
       84},
      {"get_partitions, all",
       {request(&Service::send_get_partitions, kBase, kEvents, kAll)},
       1,
       kPartitions},
  };
}

Requests Workload::alterations() {
  return generate(kWritesPerRound, [&](int i) {
    hms::Table altered = table(kScratch, absl::StrCat("altered_", i % kAlteredTables));
    altered.parameters["version"] = absl::StrCat(++serial_);
    return request(&Service::send_alter_table, kScratch, altered.tableName, altered);
  });
}

std::vector<WriteCase> Workload::writes() {
  const auto new_name = [this] { return absl::StrCat("new_", ++serial_); };
  return {
      {"create_table",
       [=, this] {
         return generate(kWritesPerRound, [&](int) {
           return request(&Service::send_create_table, table(kScratch, new_name()));
         });
       }},
      {"alter_table", [this] { return alterations(); }},
      {"add_partition",
       [=, this] {
         const hms::Table target = create_partitioned_table(kScratch, new_name());
         return generate(kWritesPerRound, [&](int i) {
           return request(&Service::send_add_partition, partitions(target, i, 1).front());
         });
       }},
      {"add_partitions, 1,000",
       [=, this] {
         const hms::Table target = create_partitioned_table(kScratch, new_name());
         return Requests{request(&Service::send_add_partitions, partitions(target, 0, kBatch))};
       }},
  };
}

}  // namespace skep::bench
