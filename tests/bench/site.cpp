#include "site.h"

#include <absl/strings/str_cat.h>

#include <chrono>

#include "base/text.h"

namespace skep::bench {

rpc::Message Site::run(const std::string& request) {
  const rpc::Message reply = wire_.call(request);
  require_success(reply);
  return reply;
}

std::string Site::make_directory(const std::string& path) const {
  std::filesystem::create_directories(root_ / path);
  return "file:" + (root_ / path).string();
}

void Site::create_database(const std::string& name) {
  run(request(&Service::send_create_database, test::sample_database(name, make_directory(name))));
}

hms::Table Site::table(const std::string& database, const std::string& name,
                       const test::Columns& keys, size_t columns) const {
  const test::Strings types = {"bigint",        "string",    "double",
                               "decimal(18,2)", "timestamp", "array<string>"};
  hms::Table made =
      test::at(test::sample_table(database, name, keys), make_directory(database + "/" + name));
  made.sd.cols.clear();
  for (size_t i = 0; i < columns; ++i)
    made.sd.cols.push_back(test::column(absl::StrCat("column_", i), types[i % types.size()]));
  return made;
}

hms::Table Site::create(hms::Table table) {
  run(request(&Service::send_create_table, table));
  return table;
}

std::vector<hms::Partition> Site::crowded_partitions(const hms::Table& table,
                                                     const ValuesOf& values, int first,
                                                     int end) const {
  constexpr int kDirectories = 8;
  test::Strings locations;
  std::vector<hms::Partition> made;
  for (int i = 0; i < end - first; ++i) {
    if (i < kDirectories)
      locations.push_back(make_directory(absl::StrCat(table.dbName, "/", table.tableName, "/", i)));
    made.push_back(test::sample_partition(table, values(first + i),
                                          locations[static_cast<size_t>(i % kDirectories)]));
  }
  return made;
}

void require_success(const rpc::Message& reply) {
  if (!test::is_success(reply))
    throw std::runtime_error(absl::StrCat(reply.name, " failed: ", printable(reply.body)));
}

Requests generate(int count, const std::function<std::string(int)>& make) {
  Requests requests;
  requests.reserve(static_cast<size_t>(count));
  for (int i = 0; i < count; ++i) requests.push_back(make(i));
  return requests;
}

std::string get_table_request(const std::string& database, const std::string& name) {
  hms::GetTableRequest wanted;
  wanted.dbName = database;
  wanted.tblName = name;
  return request(&Service::send_get_table_req, wanted);
}

test::Columns day_and_hour() {
  return {test::column("day", "string"), test::column("hour", "int")};
}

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

std::string mornings_of_a_week(int first_day) {
  return absl::StrCat("day >= \"", day(first_day), "\" and day < \"", day(first_day + 7),
                      "\" and hour < 12");
}

}  // namespace skep::bench
