#include "scale.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <list>
#include <map>
#include <numeric>
#include <random>
#include <thread>

#include "support/requests.h"

namespace skep::bench {
namespace {

constexpr const char* kDb = "scale";
constexpr const char* kEvents = "events";
constexpr int kRounds = 7;

/// What a step works with.
struct Trial : Address {
  explicit Trial(const Words& words)
      : Address(words[3]), site(port, words[0]), count(std::stoi(words[1])) {}

  int below(int limit) { return std::uniform_int_distribution(0, limit - 1)(random); }
  void note(std::string_view figure, double value) const { report(figure, name, value); }

  void note_rate(const ReadCase& read) const {
    read_rate(port, read, is_hive() ? 15 * kRound : kRound);
    for (int round = 0; round < kRounds; ++round) note(read.name, read_rate(port, read, kRound));
  }

  Site site;
  int count;
  std::minstd_rand random{1};
};

/// The database, and a small table for other clients to read.
void prepare(Trial& trial) {
  trial.site.create_database(kDb);
  trial.site.create(trial.site.table(kDb, "bystander"));
}

/// Returns how long each batch took.
std::vector<double> add_partitions(Trial& trial, const hms::Table& table,
                                   const Site::ValuesOf& values) {
  std::vector<double> times;
  for (int first = 0; first < trial.count; first += kBatch) {
    const std::string batch = request(
        &Service::send_add_partitions,
        trial.site.crowded_partitions(table, values, first, std::min(first + kBatch, trial.count)));
    times.push_back(time_of([&] { trial.site.run(batch); }));
  }
  return times;
}

void load_partitions(Trial& trial) {
  const std::vector<double> times = add_partitions(
      trial, trial.site.create(trial.site.table(kDb, kEvents, day_and_hour())), values_of);
  const std::ptrdiff_t batches = std::max<std::ptrdiff_t>(std::ssize(times) / 20, 1);
  const auto rate_from = [&](const auto& first) {
    return static_cast<double>(batches * kBatch) / std::accumulate(first, first + batches, 0.0);
  };
  trial.note("early load", rate_from(times.begin()));
  trial.note("late load", rate_from(times.rbegin()));
}

void read_partitions(Trial& trial) {
  constexpr int kDifferentRequests = 10'000;
  constexpr int kMatches = 84;
  const int days = trial.count / kHours;
  const auto by_filter = [](const std::string& filter) {
    return request(&Service::send_get_partitions_by_filter, kDb, kEvents, filter, kAll);
  };
  const auto one = [&](int /*i*/) {
    return request(&Service::send_get_partition, kDb, kEvents, values_of(trial.below(trial.count)));
  };
  const auto one_day = [&](int /*i*/) {
    return by_filter(absl::StrCat("day = '", day(trial.below(days)), "'"));
  };
  const auto one_week = [&](int /*i*/) {
    return by_filter(mornings_of_a_week(trial.below(days - 7)));
  };
  const std::string latest = by_filter(absl::StrCat("day >= '", day(days - 1), "'"));
  trial.note_rate({"one partition", generate(kDifferentRequests, one)});
  trial.note_rate({"any day", generate(kDifferentRequests, one_day), 1, kHours});
  trial.note_rate({"any week", generate(kDifferentRequests, one_week), 1, kMatches});
  trial.note_rate({"the latest day", {latest}, 1, kHours + trial.count % kHours});
}

void filter_by_last_key(Trial& trial) {
  constexpr int kCustomers = 1'000;
  const hms::Table table = trial.site.create(trial.site.table(
      kDb, "orders", {test::column("day", "string"), test::column("customer", "string")}));
  add_partitions(trial, table, [](int number) {
    return test::Strings{day(number / kCustomers), absl::StrCat("c", number % kCustomers)};
  });
  const auto of_customer = [](int number) {
    return request(&Service::send_get_partitions_by_filter, kDb, "orders",
                   absl::StrCat("customer = \"c", number, "\""), kAll);
  };
  trial.note_rate({"last key", generate(kCustomers, of_customer), 1, trial.count / kCustomers});
}

/// The time of each call that another client makes while `work` runs.
std::vector<double> times_of_a_bystander(int port, const std::function<void()>& work) {
  std::atomic<bool> is_over = false;
  test::Wire wire(port);
  const std::string read = get_table_request(kDb, "bystander");
  require_success(wire.call(read));
  auto times = std::async(std::launch::async, [&] {
    std::vector<double> seconds;
    while (seconds.empty() || !is_over) {
      seconds.push_back(time_of([&] { require_success(wire.call(read)); }));
      // Without a pause, nearly all its calls would fall in the moments when the server is quick.
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    return seconds;
  });
  {
    const absl::Cleanup stop = [&] { is_over = true; };
    work();
  }
  return times.get();
}

/// Reads the reply without keeping it, and returns its bytes. It may be larger than memory.
double drain(int port, const ReadCase& read) {
  const auto socket = test::open_socket(port);
  test::Wire(socket).send(read.requests.front());
  ::shutdown(socket->getSocketFD(), SHUT_WR);  // So the server closes after the reply.
  std::string buffer(size_t{1} << 20U, '\0');
  auto* into = reinterpret_cast<std::uint8_t*>(buffer.data());
  constexpr std::uint32_t kAroundName = 12;
  constexpr std::uint32_t kListHeader = 11;  // Even in a struct.
  const auto header = kAroundName + static_cast<std::uint32_t>(read.name.size());
  socket->readAll(into, header + kListHeader);
  check_reply(read, {.name = read.name,
                     .type = static_cast<apache::thrift::protocol::TMessageType>(buffer[3]),
                     .body = std::string_view(buffer).substr(header, kListHeader)});
  double bytes = 0;
  while (const std::uint32_t got = socket->read(into, static_cast<std::uint32_t>(buffer.size())))
    bytes += got;
  return bytes;
}

/// Each is answered with something of every partition.
std::vector<ReadCase> reads_of_all(int count) {
  const hms::Table table = test::sample_table(kDb, kEvents);
  auto by_hour = test::about<hms::PartitionsByExprRequest>(table);
  by_hour.expr = "\xFF";  // Hive's word for none.
  by_hour.__set_order("1:-");
  auto values = test::about<hms::PartitionValuesRequest>(table);
  values.partitionKeys = day_and_hour();
  return {
      {"get_partition_names",
       {request(&Service::send_get_partition_names, kDb, kEvents, kAll)},
       1,
       count},
      {"get_partitions", {request(&Service::send_get_partitions, kDb, kEvents, kAll)}, 1, count},
      {"get_partition_names_req",
       {request(&Service::send_get_partition_names_req, by_hour)},
       1,
       count},
      {"get_partition_values",
       {request(&Service::send_get_partition_values, values)},
       1,
       count,
       /*is_list_wrapped=*/true}};
}

void stream_all(Trial& trial) {
  const auto rest = [] { std::this_thread::sleep_for(5 * kRound); };
  trial.note("p99 at rest", quantile(times_of_a_bystander(trial.port, rest), 0.99));
  const auto read_all = [&] {
    for (const ReadCase& read : reads_of_all(trial.count)) {
      double bytes = 0;
      trial.note(read.name, time_of([&] { bytes = drain(trial.port, read); }));
      trial.note(read.name + " bytes", bytes);
    }
  };
  trial.note("p99 beside", quantile(times_of_a_bystander(trial.port, read_all), 0.99));
}

void rename_and_drop(Trial& trial) {
  // Its directory goes with it, there and back.
  hms::Table table = trial.site.table(kDb, kEvents, day_and_hour());
  const std::string parent = trial.site.make_directory(kDb);
  const auto rename_to = [&](const std::string& name) {
    table.sd.location = absl::StrCat(parent, "/", table.tableName);
    const std::string before = std::exchange(table.tableName, name);
    const std::string change = request(&Service::send_alter_table, kDb, before, table);
    trial.note("rename", time_of([&] { trial.site.run(change); }));
  };
  const std::vector<double> times = times_of_a_bystander(trial.port, [&] {
    for (int round = 0; round < kRounds; ++round) {
      rename_to("renamed");
      rename_to(kEvents);
    }
    const std::string drop = request(&Service::send_drop_table, kDb, kEvents, true);
    trial.note("drop", time_of([&] { trial.site.run(drop); }));
  });
  trial.note("slowest read", std::ranges::max(times));
}

constexpr int kTablesPerDatabase = 1'000;

std::string database_of(int table) { return absl::StrCat("database_", table / kTablesPerDatabase); }

/// By several clients, whose commits are shared.
void load_tables(Trial& trial) {
  constexpr int kClients = 4;
  for (int i = 0; i < trial.count; i += kTablesPerDatabase)
    trial.site.create_database(database_of(i));
  const hms::Table like = test::external(trial.site.table(kDb, "shared"));
  const auto load = [&](int first) {
    test::Wire wire(trial.port);
    hms::Table table = like;
    for (int i = first; i < trial.count; i += kClients) {
      table.dbName = database_of(i);
      table.tableName = absl::StrCat("table_", i);
      require_success(wire.call(request(&Service::send_create_table, table)));
    }
  };
  std::list<std::future<void>> clients;
  for (int i = 0; i < kClients; ++i) clients.push_back(std::async(std::launch::async, load, i));
  for (std::future<void>& client : clients) client.get();
}

/// Skep reads each table once. Hive has no cache of tables, and goes round to warm up.
void read_cold_tables(Trial& trial) {
  constexpr size_t kMostReads = 5'000;
  std::vector<int> tables(static_cast<size_t>(trial.count));
  std::iota(tables.begin(), tables.end(), 0);
  std::ranges::shuffle(tables, trial.random);
  const Requests reads =
      generate(static_cast<int>(std::min(tables.size(), kMostReads)), [&](int i) {
        const int table = tables[static_cast<size_t>(i)];
        return get_table_request(database_of(table), absl::StrCat("table_", table));
      });
  if (trial.is_hive()) {
    trial.note_rate({"cold table", reads});
    return;
  }
  const double seconds = time_of([&] {
    for (const std::string& read : reads) trial.site.run(read);
  });
  trial.note("cold table", static_cast<double>(reads.size()) / seconds);
}

void hold_connections(Trial& trial) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
  const Requests reads = {get_table_request(kDb, "bystander")};
  trial.note_rate({"alone", reads, 8});
  std::list<test::Wire> idle;
  for (int i = 0; i < trial.count; ++i)
    require_success(idle.emplace_back(trial.port).call(reads.front()));
  trial.note_rate({"among many", reads, 8});
  for (test::Wire& wire : idle) require_success(wire.call(reads.front()));
}

}  // namespace

void time_scale(const Words& words) {
  const std::map<std::string, void (*)(Trial&)> steps = {{"prepare", prepare},
                                                         {"load-partitions", load_partitions},
                                                         {"read-partitions", read_partitions},
                                                         {"filter-by-last-key", filter_by_last_key},
                                                         {"stream-all", stream_all},
                                                         {"rename-and-drop", rename_and_drop},
                                                         {"load-tables", load_tables},
                                                         {"read-cold-tables", read_cold_tables},
                                                         {"hold-connections", hold_connections}};
  if (!steps.contains(words[2])) throw std::invalid_argument("there is no step " + words[2]);
  Trial trial(words);
  steps.at(words[2])(trial);
}

}  // namespace skep::bench
