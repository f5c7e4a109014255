#include <future>
#include <list>
#include <random>
#include <thread>

#include "support/api.h"
#include "support/database_server.h"

namespace skep::test {
namespace {

struct TableState {
  bool operator==(const TableState&) const = default;

  int version = 0;
  std::set<std::string> partitions;  ///< The values of the one key.
};
using State = std::map<std::string, TableState>;

/// Changes one database at random until the server dies, and knows what the database must then
/// hold: what was acknowledged, with or without the one call that was under way.
class Writer {
 public:
  Writer(const Sandbox& sandbox, unsigned seed)
      : sandbox_(sandbox), random_(seed), database_("db" + std::to_string(seed)) {}

  void set_up(Api& api) const {
    api.create_database(sample_database(database_, sandbox_.location(database_)));
  }

  /// Returns the failure that ended it.
  std::string run(int port) {
    return FAILURE(for (Api api(port);; acknowledged_ = attempted_) step(api));
  }

  void verify(Api& api) {
    State found;
    for (const std::string& name : api.get(&Api::get_all_tables, database_)) {
      const hms::Table table = api.table(database_, name);
      found[name].version = table.retention;
      REQUIRE(table.sd.location == sandbox_.location(database_ + "/" + name));
      for (const hms::Partition& partition : api.get(&Api::get_partitions, database_, name, kAll)) {
        found[name].partitions.insert(partition.values.at(0));
        REQUIRE(partition.sd.location == table.sd.location + "/p=" + partition.values.at(0));
      }
    }
    REQUIRE((found == acknowledged_ || found == attempted_));
    acknowledged_ = attempted_ = found;

    // Each partition's file is in its directory, and no other file is anywhere.
    Strings expected;
    for (const auto& [name, table] : found) {
      for (const std::string& value : table.partitions) expected.push_back(file_of(name, value));
    }
    std::ranges::sort(expected);
    for (const std::string& file : unregistered_) {
      if (!std::ranges::binary_search(expected, file))
        std::filesystem::remove_all(sandbox_.path(database_ + "/" + file).parent_path());
    }
    unregistered_.clear();
    REQUIRE(sandbox_.files(database_) == expected);
  }

 private:
  static std::string file_of(const std::string& table, const std::string& value) {
    return table + "/p=" + value + "/data";
  }

  std::string fresh_name() { return "n" + std::to_string(++serial_); }

  [[nodiscard]] hms::Table definition(const std::string& name) const {
    hms::Table table = sample_table(database_, name, {column("p", "string")});
    table.retention = attempted_.at(name).version;
    return table;
  }

  std::string any_table() {
    return std::next(attempted_.begin(), static_cast<int>(random_() % attempted_.size()))->first;
  }

  void step(Api& api) {
    if (attempted_.size() < 3) {
      const std::string name = fresh_name();
      attempted_[name];
      api.create_table(definition(name));
      return;
    }
    const std::string name = any_table();
    const hms::Table table = definition(name);
    const auto choice = random_() % 10;
    if (choice == 0) {
      attempted_.erase(name);
      api.drop(table, {{"ifPurge", random_() % 2 == 0 ? "true" : "false"}});
    } else if (choice == 1) {
      ++attempted_[name].version;
      api.alter(definition(name));
    } else if (choice < 5) {
      const std::string renamed = fresh_name();
      attempted_[renamed] = attempted_[name];
      attempted_.erase(name);
      api.rename(table, database_, renamed);
    } else if (choice < 7 || attempted_[name].partitions.empty()) {
      add_batch(api, table);
    } else {
      move_partition(api, table);
    }
  }

  /// As engines do: the files first, then the partitions.
  void add_batch(Api& api, const hms::Table& table) {
    std::vector<hms::Partition> batch;
    for (int i = 0; i < 5; ++i) {
      const std::string value = fresh_name();
      attempted_[table.tableName].partitions.insert(value);
      sandbox_.write(database_ + "/" + unregistered_.emplace_back(file_of(table.tableName, value)));
      batch.push_back(sample_partition(table, {value}));
    }
    api.add_partitions(batch);
    unregistered_.clear();
  }

  void move_partition(Api& api, const hms::Table& table) {
    auto& partitions = attempted_[table.tableName].partitions;
    const std::string value = partitions.extract(partitions.begin()).value();
    const std::string other = any_table();
    if (other != table.tableName) {
      attempted_[other].partitions.insert(value);
      api.get(&Api::exchange_partition, {{"p", value}}, database_, table.tableName, database_,
              other);
    } else if (random_() % 2 == 0) {
      api.drop_partition_of(table, {value});
    } else {
      const std::string renamed = *partitions.insert(fresh_name()).first;
      api.rename_partition(database_, table.tableName, {value}, sample_partition(table, {renamed}));
    }
  }

  const Sandbox& sandbox_;
  std::mt19937 random_;
  std::string database_;
  int serial_ = 0;
  State acknowledged_;
  State attempted_;
  Strings unregistered_;  ///< Files written for a batch that is not yet acknowledged.
};

}  // namespace

TEST_CASE("kills under write load lose no acknowledged write, tear no batch and misplace no file") {
  const Sandbox sandbox;
  // On a server, each recovery first waits for the lease's holder to come back.
  const int least_kills = sandbox.backend() == Backend::kSqlite ? 100 : 12;
  constexpr int kMostKills = 300;  // It is luck whether one falls within a move.
  std::mt19937 random(5);
  std::list<Writer> writers;
  for (unsigned seed = 1; seed <= 4; ++seed) writers.emplace_back(sandbox, seed);
  int recoveries = 0;
  for (int kills = 0;; ++kills) {
    CAPTURE(kills);
    Server server(sandbox);
    Api api(server.port());
    for (Writer& writer : writers) kills == 0 ? writer.set_up(api) : writer.verify(api);
    recoveries += server.errors().find("an interrupted move of") != std::string::npos ? 1 : 0;
    if (kills >= least_kills && (recoveries > 0 || kills == kMostKills)) break;

    std::vector<std::future<std::string>> running;
    for (Writer& writer : writers)
      running.push_back(std::async(std::launch::async, &Writer::run, &writer, server.port()));
    std::this_thread::sleep_for(std::chrono::microseconds(5'000 + (random() % 60'000)));
    server.kill();
    for (auto& writer : running) REQUIRE_THAT(writer.get(), StartsWith("Transport: "));
    // A commit that was on its way may take longer than the next start.
    if (sandbox.backend() != Backend::kSqlite)
      DatabaseServer::shared(sandbox.backend()).cut_connections(sandbox.database());
  }
  CHECK(recoveries > 0);  // Or the kills missed what they are meant to hit.
}

}  // namespace skep::test
