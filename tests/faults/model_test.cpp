// Random operations against a simple model, on three server processes that share one file: one
// with the cache, one without, and one whose cache is always too small.

#include <absl/strings/str_cat.h>

#include <catch2/generators/catch_generators.hpp>
#include <list>
#include <random>

#include "support/api.h"
#include "support/wire.h"

namespace skep::test {
namespace {

using Key = std::pair<std::string, int>;  // The values of `s string` and `n int`.

struct PartitionModel {
  bool operator==(const PartitionModel&) const = default;

  int version = 0;
  size_t columns = 0;
};

struct TableModel {
  int version = 0;
  size_t columns = 2;
  std::optional<std::int64_t> highest_id;
  std::map<Key, PartitionModel> partitions;
};

using DatabaseModel = std::map<std::string, TableModel>;

Strings values_for(const Key& key) { return {key.first, std::to_string(key.second)}; }
std::string name_for(const Key& key) { return absl::StrCat("s=", key.first, "/n=", key.second); }

template <class Map>
Strings keys_of(const Map& map) {
  Strings keys;
  for (const auto& [key, value] : map) keys.push_back(key);
  return keys;
}

class Simulation {
 public:
  explicit Simulation(unsigned seed) : random_(seed) {
    for (const char* size : {"256MB", "0", "200KB"}) {
      const Server& server =
          servers_.emplace_back(sandbox_, Strings{absl::StrCat("skep.cache.size=", size)});
      clients_.emplace_back(server.port());
      wires_.emplace_back(server.port());
    }
  }

  void step() {
    choose_table();
    write();
    read();  // What was just changed,
    choose_table();
    read();  // and something that may only seem untouched.
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  std::string any_database() { return below(4) == 0 ? "other" : "default"; }
  std::string any_table() { return absl::StrCat("t", below(3)); }
  std::string any_text() { return Strings{"a", "a-", "ab", "b"}[static_cast<size_t>(below(4))]; }
  Key any_key() { return {any_text(), below(300)}; }
  Api& api() { return *std::next(clients_.begin(), below(3)); }

  TableModel* find(const std::string& database, const std::string& name) {
    const auto tables = model_.find(database);
    return tables != model_.end() && tables->second.contains(name) ? &tables->second[name]
                                                                   : nullptr;
  }

  void choose_table() {
    database_ = any_database();
    name_ = any_table();
    table_ = find(database_, name_);
  }

  /// Usually one that exists.
  Key likely_key() {
    if (table_ == nullptr || table_->partitions.empty() || below(5) == 0) return any_key();
    return std::next(table_->partitions.begin(), below(static_cast<int>(table_->partitions.size())))
        ->first;
  }

  [[nodiscard]] bool has(const Key& key) const {
    return table_ != nullptr && table_->partitions.contains(key);
  }

  [[nodiscard]] hms::Table definition() const {
    const TableModel model = {table_ != nullptr ? table_->version : 0,
                              table_ != nullptr ? table_->columns : 2};
    hms::Table table = sample_table(database_, name_, {column("s", "string"), column("n", "int")});
    table.retention = model.version;
    while (table.sd.cols.size() < model.columns)
      table.sd.cols.push_back(column(absl::StrCat("c", table.sd.cols.size()), "int"));
    return table;
  }

  /// Returns `is_allowed`, having checked that the server agrees.
  static bool expect(bool is_allowed, const std::function<void()>& call) {
    const std::string failure = failure_of(call);
    CAPTURE(failure);
    REQUIRE((failure == "none") == is_allowed);
    return is_allowed;
  }

  void write() {
    const int choice = below(100);
    CAPTURE(choice, database_, name_);
    if (choice < 4) {
      change_database();
    } else if (choice < 20) {
      if (expect(model_.contains(database_) && table_ == nullptr,
                 [&] { api().create_table(definition()); }))
        model_[database_][name_];
    } else if (choice < 22) {
      if (expect(table_ != nullptr, [&] { api().drop(definition()); }))
        model_[database_].erase(name_);
    } else if (choice < 28) {
      rename_table();
    } else if (choice < 42) {
      alter_table();
    } else if (choice < 64) {
      add_partitions();
    } else {
      change_partition(likely_key());
    }
    table_ = find(database_, name_);
  }

  void change_database() {
    if (below(3) > 0) {
      if (expect(!model_.contains("other"),
                 [&] { api().create_database(sample_database("other")); }))
        model_["other"];
    } else if (expect(model_.contains("other"),
                      [&] { api().drop_database("other", true, true); })) {
      model_.erase("other");
    }
  }

  void rename_table() {
    const std::string database = any_database();
    const std::string name = any_table();
    if (database == database_ && name == name_) return;
    if (expect(table_ != nullptr && model_.contains(database) && find(database, name) == nullptr,
               [&] { api().rename(definition(), database, name); })) {
      model_[database][name] = std::move(*table_);
      model_[database_].erase(name_);
    }
  }

  void alter_table() {
    const int kind = below(8);
    if (kind < 2) {
      const std::int64_t high = below(100);
      const auto statistics = statistics_of(definition(), {integer_statistics("id", 0, high)});
      if (expect(table_ != nullptr, [&] { api().update_table_column_statistics(statistics); }))
        table_->highest_id = high;
      return;
    }
    const bool cascades = kind == 2;
    if (table_ != nullptr) ++table_->version;
    if (table_ != nullptr && kind <= 3) ++table_->columns;
    if (!expect(table_ != nullptr,
                [&] { api().alter_table_with_cascade(database_, name_, definition(), cascades); }))
      return;
    for (auto& [key, partition] : table_->partitions)
      partition.columns = cascades ? table_->columns : partition.columns;
  }

  void add_partitions() {
    std::set<Key> keys;
    for (int count = below(3) == 0 ? 150 : 1 + below(3); count > 0; --count) keys.insert(any_key());
    hms::AddPartitionsRequest request;
    request.dbName = database_;
    request.tblName = name_;
    request.ifNotExists = below(3) > 0;
    request.needResult = false;
    const hms::Table table = definition();
    for (const Key& key : keys)
      request.partitions.push_back(sample_partition(table, values_for(key)));
    const bool is_free =
        request.ifNotExists || std::ranges::none_of(keys, [&](const Key& key) { return has(key); });
    if (!expect(table_ != nullptr && is_free,
                [&] { api().get(&Api::add_partitions_req, request); }))
      return;
    for (const Key& key : keys) table_->partitions.try_emplace(key, 0, table_->columns);
  }

  void change_partition(const Key& key) {
    const Key new_key = any_key();
    const int kind = below(4);
    hms::Partition partition =
        sample_partition(definition(), values_for(kind == 1 ? new_key : key));
    const PartitionModel changed{partition.lastAccessTime = below(1000), partition.sd.cols.size()};
    if (kind == 0) {
      if (expect(has(key), [&] { api().alter_partition(database_, name_, partition); }))
        table_->partitions[key] = changed;
    } else if (kind == 1) {
      if (!expect(has(key) && !has(new_key),
                  [&] { api().rename_partition(database_, name_, values_for(key), partition); }))
        return;
      table_->partitions.erase(key);
      table_->partitions[new_key] = changed;
    } else if (kind == 2) {
      if (expect(has(key), [&] { api().drop_partition_of(definition(), values_for(key)); }))
        table_->partitions.erase(key);
    } else {
      exchange(key);
    }
  }

  void exchange(const Key& key) {
    const std::string name = any_table();
    TableModel* target = find("default", name);
    const bool fits = has(key) && target != nullptr && target->columns == table_->columns &&
                      !target->partitions.contains(key);
    const Parameters spec = {{"s", key.first}, {"n", std::to_string(key.second)}};
    if (expect(fits, [&] {
          api().get(&Api::exchange_partition, spec, database_, name_, "default", name);
        })) {
      target->partitions.insert(table_->partitions.extract(key));
    }
  }

  /// Asks every server, requires the same bytes of all, and returns one's answer; nothing if it is
  /// an error.
  template <class Result, class... Wanted>
  std::optional<Result> ask(void (hms::MetastoreClient::*get)(Result&, Wanted...),
                            void (hms::MetastoreClient::*send)(Wanted...),
                            std::type_identity_t<Wanted>... arguments) {
    const std::string call = request(send, arguments...);
    const std::string first(wires_.front().call(call).body);
    for (Wire& wire : wires_) REQUIRE((wire.call(call).body == first));
    std::optional<Result> result;
    FAILURE(result = api().get(get, arguments...));
    return result;
  }
#define ASK(method, ...) ask(&Api::method, &Api::send_##method __VA_OPT__(, ) __VA_ARGS__)

  void read() {
    CAPTURE(database_, name_);
    REQUIRE(ASK(get_all_databases) == keys_of(model_));
    REQUIRE(ASK(get_database, database_).has_value() == model_.contains(database_));
    REQUIRE(ASK(get_all_tables, database_) ==
            (model_.contains(database_) ? keys_of(model_[database_]) : Strings()));
    const auto table = ASK(get_table, database_, name_);
    REQUIRE(table.has_value() == (table_ != nullptr));
    const Key key = likely_key();
    REQUIRE(ASK(get_partition, database_, name_, values_for(key)).has_value() == has(key));
    if (!table) return;
    REQUIRE(table->retention == table_->version);
    REQUIRE(table->sd.cols.size() == table_->columns);
    read_statistics();
    read_partitions(*table, key);
  }

  void read_statistics() {
    hms::TableStatsRequest request;
    request.dbName = database_;
    request.tblName = name_;
    request.colNames = {"id"};
    const auto found =
        ASK(get_table_statistics_req, request).value_or(hms::TableStatsResult()).tableStats;
    REQUIRE(
        (found.empty() ? std::nullopt : std::optional(found[0].statsData.longStats.highValue)) ==
        table_->highest_id);
  }

  void read_partitions(const hms::Table& table, const Key& key) {
    const std::int16_t limit = below(3) == 0 ? static_cast<std::int16_t>(below(400)) : kAll;
    const auto check = [&](const std::optional<std::vector<hms::Partition>>& found,
                           std::int16_t most, const std::function<bool(const Key&)>& passes) {
      std::map<std::string, PartitionModel> expected;
      for (const auto& [candidate, partition] : table_->partitions) {
        if (passes(candidate)) expected[table.sd.location + "/" + name_for(candidate)] = partition;
      }
      while (most >= 0 && std::ssize(expected) > most) expected.erase(std::prev(expected.end()));
      std::vector<std::pair<const std::string, PartitionModel>> actual;
      for (const auto& partition : found.value_or(std::vector<hms::Partition>(1))) {
        actual.emplace_back(partition.sd.location,
                            PartitionModel{partition.lastAccessTime, partition.sd.cols.size()});
      }
      REQUIRE(std::ranges::equal(actual, expected));
    };
    const Key other = likely_key();
    switch (below(5)) {
      case 0:
        check(ASK(get_partitions, database_, name_, limit), limit, [](const Key&) { return true; });
        break;
      case 1:
        check(ASK(get_partitions_ps, database_, name_, {key.first}, limit), limit,
              [&](const Key& found) { return found.first == key.first; });
        break;
      case 2:
        check(ASK(get_partitions_by_names, database_, name_, {name_for(key), name_for(other)}),
              kAll, [&](const Key& found) { return found == key || found == other; });
        break;
      case 3:
        check(ASK(get_partitions_by_filter, database_, name_,
                  absl::StrCat("s >= 'a' and s <= '", key.first, "' and n > ", key.second), limit),
              limit, [&](const Key& found) {
                return found.first <= key.first && found.second > key.second;
              });
        break;
      default:
        REQUIRE(ASK(get_partition_names, database_, name_, kAll).value_or(Strings(1)).size() ==
                table_->partitions.size());
    }
  }
#undef ASK

  Sandbox sandbox_;
  std::list<Server> servers_;
  std::list<Api> clients_;
  std::list<Wire> wires_;
  std::mt19937 random_;
  std::map<std::string, DatabaseModel> model_ = {{"default", {}}};
  std::string database_;
  std::string name_;
  TableModel* table_ = nullptr;
};

}  // namespace

TEST_CASE("random operations agree with a model, byte for byte with the cache on and off") {
  const unsigned seed = GENERATE(1U, 2U, 3U);
  Simulation simulation(seed);
  for (int step = 0; step < 600; ++step) {
    CAPTURE(seed, step);
    simulation.step();
  }
}

}  // namespace skep::test
