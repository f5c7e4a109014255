#include "workload.h"

#include <absl/strings/str_cat.h>

#include <random>
#include <set>

namespace skep::bench {
namespace {

constexpr int kTables = 500;
constexpr int kPartitions = 10'000;
constexpr int kAlteredTables = 50;
constexpr int kWritesPerRound = 300;
constexpr const char* kBase = "base";
constexpr const char* kScratch = "scratch";
constexpr const char* kEvents = "events";

}  // namespace

Workload::Workload(int port, std::filesystem::path root) : site_(port, std::move(root)) {
  for (const char* database : {kBase, kScratch}) site_.create_database(database);
  for (int i = 0; i < kTables; ++i) site_.create(site_.table(kBase, absl::StrCat("table_", i)));
  for (int i = 0; i < kAlteredTables; ++i)
    site_.create(site_.table(kScratch, absl::StrCat("altered_", i)));
  const hms::Table events = site_.create(site_.table(kBase, kEvents, day_and_hour()));
  for (int first = 0; first < kPartitions; first += kBatch) {
    site_.run(request(&Service::send_add_partitions, partitions(events, first, kBatch)));
  }
  has_get_table_ = test::is_success(test::Wire(port).call(get_table(kEvents)));
}

std::vector<hms::Partition> Workload::partitions(const hms::Table& table, int first,
                                                 int count) const {
  std::vector<hms::Partition> made;
  for (int i = first; i < first + count; ++i) {
    const std::string path = absl::StrCat(table.dbName, "/", table.tableName, "/", name_of(i));
    made.push_back(test::sample_partition(table, values_of(i), site_.make_directory(path)));
  }
  return made;
}

std::string Workload::get_table(const std::string& name) const {
  return has_get_table_ ? request(&Service::send_get_table, kBase, name)
                        : get_table_request(kBase, name);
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
  const auto one_week = [&](int /*i*/) {
    return request(&Service::send_get_partitions_by_filter, kBase, kEvents,
                   mornings_of_a_week(below(kPartitions / kHours - 7)), kAll);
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
      {"get_partitions_by_filter, 84 match", generate(100, one_week), 1, 84},
      {"get_partitions, all",
       {request(&Service::send_get_partitions, kBase, kEvents, kAll)},
       1,
       kPartitions},
  };
}

Requests Workload::alterations() {
  return generate(kWritesPerRound, [&](int i) {
    hms::Table altered = site_.table(kScratch, absl::StrCat("altered_", i % kAlteredTables));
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
           return request(&Service::send_create_table, site_.table(kScratch, new_name()));
         });
       }},
      {"alter_table", [this] { return alterations(); }},
      {"add_partition",
       [=, this] {
         const hms::Table target = site_.create(site_.table(kScratch, new_name(), day_and_hour()));
         return generate(kWritesPerRound, [&](int i) {
           return request(&Service::send_add_partition, partitions(target, i, 1).front());
         });
       }},
      {"add_partitions, 1,000",
       [=, this] {
         const hms::Table target = site_.create(site_.table(kScratch, new_name(), day_and_hour()));
         return Requests{request(&Service::send_add_partitions, partitions(target, 0, kBatch))};
       }},
  };
}

}  // namespace skep::bench
