// Times a few calls through skep::Client, and prints the rate of each on a line.
//
//   skep-client-calls URI DATABASE [KEY=VALUE...]
//
// It makes the database if need be. The settings are a client's.

#include <absl/strings/str_split.h>
#include <skep/client.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>

#include "support/samples.h"

namespace skep::bench {
namespace {

constexpr int kColumns = 30;
constexpr int kPartitions = 1000;

void fill(Client& client, const std::string& database) {
  hms::Table table = test::sample_table(database, "t", {test::column("day", "int")});
  while (table.sd.cols.size() < kColumns)
    table.sd.cols.push_back(test::column("c" + std::to_string(table.sd.cols.size()), "string"));
  std::vector<hms::Partition> partitions;
  partitions.reserve(kPartitions);
  for (int day = 0; day < kPartitions; ++day)
    partitions.push_back(test::sample_partition(table, {std::to_string(day)}));
  client.create_database(test::sample_database(database));
  client.create_table(table);
  client.add_partitions(std::move(partitions));
}

void time_call(std::string_view name, const std::function<void()>& call) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kRound(400);
  call();
  const auto start = Clock::now();
  double calls = 0;
  for (; Clock::now() - start < kRound; ++calls) call();
  std::cout << name << '\t' << calls / std::chrono::duration<double>(Clock::now() - start).count()
            << '\n';
}

void run(const std::vector<std::string>& words) {
  std::vector<Property> properties;
  for (size_t i = 3; i < words.size(); ++i) {
    const std::pair<std::string, std::string> pair =
        absl::StrSplit(words[i], absl::MaxSplits('=', 1));
    properties.push_back({pair.first, pair.second, "an argument"});
  }
  Client client(words.at(1), site_options(properties));
  const std::string& database = words.at(2);
  if (std::ranges::count(client.database_names(), database) == 0) fill(client, database);
  const hms::Table table = client.get_table(database, "t");
  time_call("get_table", [&] { client.get_table(database, "t"); });
  time_call("get_partitions, 1,000", [&] { client.get_partitions(database, "t"); });
  time_call("alter_table", [&] { client.alter_table(database, "t", table); });
}

}  // namespace
}  // namespace skep::bench

int main(int count, char** words) {
  try {
    skep::bench::run({words, words + count});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "skep-client-calls: " << error.what() << '\n';
    return 1;
  }
}
