// No call may ask more of the store than its job needs.

#include <absl/strings/str_cat.h>
#include <skep/partition_name.h>

#include <catch2/generators/catch_generators.hpp>
#include <random>
#include <set>

#include "counting_driver.h"
#include "store/constraints.h"
#include "store/grants.h"
#include "store/locks.h"
#include "store/selection.h"
#include "store/txns.h"
#include "support/api.h"
#include "support/embedded.h"
#include "support/requests.h"
#include "support/rows.h"

namespace skep::test {
namespace {

/// A server, and beside it a catalog on the same store whose effort is counted.
struct Counted {
  Effort effort_of(const std::function<void()>& work) {
    effort = {};
    work();
    return effort;
  }

  /// They all lie in one directory under the table's.
  hms::Table create(const Columns& keys, const std::vector<Strings>& partitions) {
    const hms::Table table = api.create(sample_table("default", "t", keys));
    std::vector<hms::Partition> batch;
    batch.reserve(partitions.size());
    for (const Strings& values : partitions)
      batch.push_back(sample_partition(table, values, table.sd.location + "/shared"));
    api.add_partitions(batch);
    return table;
  }

  hms::Table create_numbered(int count) {
    std::vector<Strings> partitions;
    partitions.reserve(static_cast<size_t>(count));
    for (int i = 0; i < count; ++i)
      partitions.push_back({absl::StrCat(i / 10), absl::StrCat(i % 10)});
    return create({column("tens", "int"), column("ones", "int")}, partitions);
  }

  Strings names_where(const std::string& filter) {
    Strings names;
    store.read([&](const store::Snapshot& snapshot) {
      const store::TableOutline table = store::require_table(snapshot, name);
      store::select_partition_names(snapshot, table,
                                    Selector{Selector::Where{filter}}.resolve(table.keys),
                                    [&](std::string_view found) { names.emplace_back(found); });
    });
    return names;
  }

  /// By way of whole rows, which a search reads in passing or looks up.
  Strings partitions_where(const std::string& filter, std::int64_t limit) {
    Strings names;
    store.read([&](const store::Snapshot& snapshot) {
      const store::TableOutline table = store::require_table(snapshot, name);
      for (const auto& found :
           store::selected_partitions(snapshot, table, {Selector::Where{filter}, limit}))
        names.push_back(partition_name(table.keys, found.values));
    });
    return names;
  }

  Sandbox sandbox;
  EmbeddedServer server{sandbox};
  Api api{server.port()};
  Effort effort;
  store::Store store{counting(sql::open_driver(sandbox.store(), sql::IfMissing::kFail), effort)};
  catalog::Catalog catalog{server.context().settings, store, server.context().warehouse};
  Caller caller{.settings = std::make_shared<const Settings>(server.context().settings)};
  TableName name{"default", "t"};
};

std::vector<Strings> product(const Strings& firsts, int seconds) {
  std::vector<Strings> partitions;
  for (const std::string& first : firsts) {
    for (int second = 0; second < seconds; ++second)
      partitions.push_back({first, absl::StrCat(second)});
  }
  return partitions;
}

/// 2,400 of them, from 1990-01-01 to 2029-12-05.
Strings some_days() {
  Strings days;
  for (int i = 0; i < 40 * 12 * 5; ++i) {
    days.push_back(absl::StrCat(1990 + i / 60, "-", absl::Dec(1 + i / 5 % 12, absl::kZeroPad2),
                                "-0", 1 + i % 5));
  }
  return days;
}

/// Values of a type that are awkward to find by name, and literals to compare them with.
struct Awkward {
  std::string type;
  Strings values;
  Strings literals;
};

Awkward awkward_texts() {
  Awkward texts{"string"};
  const Strings pieces = {"", " ", "%", "-", "/", "0", ":", "a", "{", "é"};
  for (const std::string& second : pieces) {
    for (const char* first : {" ", "-", ":", "a", "a-", "a a", "é"}) {
      if (std::ranges::count(texts.values, first + second) > 0) continue;
      texts.values.push_back(first + second);
      texts.literals.push_back(absl::StrCat("'", first, second, "'"));
    }
  }
  return texts;
}

std::string random_filter(std::mt19937& random, const Strings& literals, int depth) {
  if (depth > 0) {
    return absl::StrCat(
        "(", random_filter(random, literals, depth - 1), random() % 4 == 0 ? " or " : " and ",
        random_filter(random, literals, static_cast<int>(random() % 2) * (depth - 1)), ")");
  }
  const Strings operators = {" = ", " != ", " < ", " <= ", " > ", " >= "};
  const std::string& comparison = operators[random() % operators.size()];
  return random() % 5 == 0 ? absl::StrCat("n", comparison, random() % 30)
                           : absl::StrCat("k", comparison, literals[random() % literals.size()]);
}

Strings passing(const Columns& keys, const Strings& names, const std::string& text) {
  const Filter filter = Selector{Selector::Where{text}}.resolve(keys).filter;
  Strings passed;
  for (size_t first = 0; first < names.size(); first += kBatchRows) {
    const auto part = std::span(names).subspan(first, std::min(kBatchRows, names.size() - first));
    const std::vector<std::string_view> batch(part.begin(), part.end());
    const RowSet rows = filter.select(key_columns(keys, batch), batch.size());
    for (size_t row = 0; row < batch.size(); ++row) {
      if (rows[row]) passed.emplace_back(batch[row]);
    }
  }
  return passed;
}

}  // namespace

TEST_CASE_METHOD(Counted, "a search that jumps over names finds what testing every name finds") {
  const Awkward awkward = GENERATE(
      awkward_texts(),
      Awkward{"int",
              {"-12", "0", "1", "+1", "01", "9", "10", "012", "+12", "12", "19", "20", "120", "x"},
              {"-12", "0", "1", "9", "10", "12", "19", "20", "120"}},
      Awkward{"date",
              {"24-1-5", "999-12-31", "2022-12-31", "2023-01-01", "2023-1-2", "2023-09-30",
               "2023-9-3", "2023-10-01", "2023-12-31 23:00:00", "2024-1-05", "2024-02-1",
               "2025-06-07", "9999-12-31", "never"},
              {"'0024-01-05'", "'2022-12-31'", "'2023-01-01'", "'2023-09-03'", "'2023-10-01'",
               "'2023-12-31'", "'2024-02-01'", "'2025-06-07'", "'9999-12-31'"}});
  // Some runs are long enough to be jumped over.
  std::vector<Strings> partitions;
  for (size_t i = 0; i < awkward.values.size(); ++i) {
    const int run = i % 13 == 2 ? 530 : static_cast<int>(i % 3 * 10 + 1);
    std::ranges::move(product({awkward.values[i]}, run), std::back_inserter(partitions));
  }
  const hms::Table table = create({column("k", awkward.type), column("n", "int")}, partitions);
  const Strings names = api.partition_names(table);

  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::string filter = random_filter(random, awkward.literals, round % 3);
    CAPTURE(filter);
    const Strings expected = passing(table.partitionKeys, names, filter);
    REQUIRE(names_where(filter) == expected);
    const std::int64_t limit =
        round % 4 == 0 ? std::ssize(expected) : std::min<std::int64_t>(round, std::ssize(expected));
    REQUIRE(partitions_where(filter, limit) == Strings(expected.begin(), expected.begin() + limit));
    // The server has had an index since it listed the names.
    REQUIRE(api.get_num_partitions_by_filter("default", "t", filter) == std::ssize(expected));
  }
}

TEST_CASE_METHOD(Counted, "a filter on the first key reads few names beyond those that it finds") {
  struct Search {
    std::string type;
    std::string filter;
    size_t found;
  };
  const Search search = GENERATE(values<Search>({
      {"string", "k >= '1999-12-04' and k < '2000-01-03'", 4},
      {"string", "k > '2029-12-03'", 2},
      {"string", "k < '1990-01-03'", 2},
      {"date", "k = '2010-07-02'", 1},
      {"date", "k >= '1999-12-04' and k < '2000-01-03'", 4},
      {"date", "k > '2029-12-03'", 2},
      {"int", "k = 20100702", 1},
      {"int", "k between 19991204 and 20000102", 4},
  }));
  CAPTURE(search.type, search.filter);
  Strings days = some_days();
  if (search.type == "int")
    std::ranges::for_each(days, [](std::string& day) { std::erase(day, '-'); });
  create({column("k", search.type), column("n", "int")}, product(days, 1));
  CHECK(effort_of([&] { CHECK(names_where(search.filter).size() == search.found); }).rows < 40);
  CHECK(effort_of([&] { CHECK(partitions_where(search.filter, -1).size() == search.found); }).rows <
        40);
}

TEST_CASE_METHOD(Counted, "a filter jumps over long runs that their leading values rule out") {
  create({column("k", "int"), column("n", "int")}, product({"1", "2", "3", "4", "5", "66"}, 1000));
  CHECK(names_where("k > 5 and n = 7") == Strings{"k=66/n=7"});
  CHECK(effort_of([&] { names_where("k > 5 and n = 7"); }).rows < 1500);
}

TEST_CASE_METHOD(Counted, "searches for a few objects do not read them all") {
  constexpr size_t kMany = 100;
  for (size_t i = 0; i < kMany; ++i) {
    const std::string numbered = absl::StrCat("n", i, "x");
    api.create(sample_table("default", numbered));
    api.create_database(sample_database(numbered));
    hms::LockRequest lock;
    hms::LockComponent& component = lock.component.emplace_back();
    component.type = hms::LockType::EXCL_WRITE;
    component.dbname = "default";
    component.__set_tablename(numbered);
    api.get(&Api::lock, lock);
  }
  api.create_function(sample_function("n7x", "f"));
  const DatabaseName database("default");
  hms::ShowLocksRequest of_table;
  of_table.dbname = "Default";
  of_table.tablename = "N7x";
  for (const auto& search : std::vector<std::function<size_t()>>{
           [&] { return catalog.tables.names(database, " N7X*").size(); },
           [&] { return catalog.tables.listing(database, "n7x").size(); },
           [&] { return catalog.functions.all("hive").size(); },
           [&] { return catalog.locks.show(caller, of_table).size(); }}) {
    CHECK(effort_of([&] { CHECK(search() == 1); }).rows < 10);
  }
  CHECK(catalog.tables.names(database, "n7x|n8x").size() == 2);
  CHECK(catalog.tables.names(database, "n7.x").size() == 10);
  CHECK(effort_of([&] { CHECK(catalog.locks.show(caller, {}).size() == kMany); }).queries < 10);
  std::vector<hms::ShowLocksResponseElement> first;
  CHECK(effort_of([&] { first = catalog.locks.show_first(3); }).rows == 3);
  caller.is_hive_4 = true;
  const auto all = catalog.locks.show(caller, {});
  CHECK(first == std::vector(all.begin(), all.begin() + 3));
}

TEST_CASE_METHOD(Counted,
                 "a long queue of locks is not read again for each, to show what it waits for") {
  constexpr size_t kQueued = 200;
  hms::LockRequest lock;
  hms::LockComponent& component = lock.component.emplace_back();
  component.type = hms::LockType::EXCLUSIVE;
  component.dbname = "default";
  component.__set_tablename("t");
  for (size_t i = 0; i < kQueued; ++i) api.get(&Api::lock, lock);
  std::vector<hms::ShowLocksResponseElement> shown;
  const Effort spent = effort_of([&] { shown = catalog.locks.show(caller, {}); });
  CHECK(spent.queries < 5);
  CHECK(spent.rows <= 3 * kQueued);  // A server breaks off its first try.
  REQUIRE(shown.size() == kQueued);
  CHECK_FALSE(shown.front().__isset.blockedByExtId);
  CHECK(shown.back().blockedByExtId == shown.front().lockid);
}

TEST_CASE_METHOD(Counted, "the first and the last values of a leading key are found at once") {
  create_numbered(1000);
  for (const bool is_descending : {false, true}) {
    Strings found;
    const auto list = [&] {
      catalog.partitions.for_each_values(
          name, {.limit = 2},
          {.keys = {"tens"}, .is_descending = is_descending, .is_distinct = true},
          [&](const Strings& row) { found.push_back(row.at(0)); });
    };
    CHECK(effort_of(list).rows < 300);
    CHECK(found == (is_descending ? Strings{"99", "98"} : Strings{"0", "1"}));
  }
}

TEST_CASE_METHOD(Counted, "PostgreSQL visits few rows to find a few", "[servers]") {
  if (sandbox.backend() != Backend::kPostgresql) SKIP("only it counts them by transaction");
  store.write([](store::Transaction& transaction) {
    for (std::int64_t id = 1; id <= 200; ++id) {
      store::insert_constraint(transaction, {id, id, id});
      store::insert_grant(transaction, {.target = {.table_id = id}});
      store::insert_lock(transaction, {.id = id, .heartbeat_at = 2, .components = {{id}}});
      const store::TxnRecord txn{transaction.counters().last_txn_id = id, hms::TxnState::COMMITTED};
      store::insert_txn(transaction, txn);
      store::add_to_write_set(transaction, {{id, id, store::WriteKind::kChange, ""}});
      store::end_txn(transaction, txn);
    }
  });
  store.read([](const store::Snapshot& snapshot) {
    const auto visited = [&] {
      return sql::integers(
                 snapshot.sql.query<
                     "SELECT sum(pg_stat_get_xact_tuples_returned(oid))::bigint FROM pg_class"
                     " WHERE relname LIKE 'skep%'">())
          .front();
    };
    const std::int64_t before = visited();
    CHECK(store::constraints_of(snapshot, 7).size() == 1);
    CHECK(store::constraints_referring_to(snapshot, 7).size() == 1);
    CHECK(store::grants_on(snapshot, {.table_id = 7}).size() == 1);
    CHECK(store::locks_silent_since(snapshot, 1).empty());
    CHECK(store::find_lock(snapshot, 200).has_value());
    CHECK(store::writes_committed_during(snapshot, 200).size() == 1);
    size_t locks = 0;
    const auto count = [&](const store::LockRecord& /*lock*/) { ++locks; };
    store::scan_first_locks(snapshot, 2, 0, count);
    store::scan_locks_of_txn(snapshot, 7, count);
    store::scan_locks_on_table(snapshot, "none", "none", count);
    CHECK(locks == 2);
    CHECK(visited() > before);
    CHECK(visited() < before + 30);
  });
}

TEST_CASE_METHOD(Counted, "grants on partitions are listed with one pass over their table") {
  const hms::Table table = create_numbered(100);
  hms::PrivilegeBag bag;
  for (const char* tens : {"9", "0", "5"}) {
    hms::HiveObjectPrivilege& grant = bag.privileges.emplace_back();
    grant.hiveObject.__set_objectType(hms::HiveObjectType::PARTITION);
    grant.hiveObject.__set_dbName(table.dbName);
    grant.hiveObject.__set_objectName(table.tableName);
    grant.hiveObject.__set_partValues({tens, "3"});
    grant.principalName = "ann";
    grant.principalType = hms::PrincipalType::USER;
    grant.grantInfo.privilege = "SELECT";
  }
  api.grant_privileges(bag);
  const store::Principal ann{hms::PrincipalType::USER, "ann"};
  std::vector<hms::HiveObjectPrivilege> listed;
  CHECK(effort_of([&] { listed = catalog.grants.list(ann, {}); }).rows < 120);
  REQUIRE(listed.size() == 3);
  for (size_t i = 0; i < listed.size(); ++i)
    CHECK(listed[i].hiveObject.partValues == bag.privileges[i].hiveObject.partValues);
  CHECK(effort_of([&] { listed = catalog.grants.list(ann, listed[0].hiveObject); }).rows < 10);
  CHECK(listed.at(0).hiveObject.partValues == Strings{"9", "3"});
}

TEST_CASE_METHOD(Counted, "the statistics of many partitions are written with few queries") {
  const hms::Table table = create_numbered(100);
  std::vector<hms::ColumnStatistics> batch;
  for (const std::string& partition : api.partition_names(table))
    batch.push_back(statistics_of(table, {integer_statistics("id", 1, 2)}, partition));
  batch.push_back(statistics_of(table, {integer_statistics("name", 1, 2)}, "ones=0/tens=0"));
  CHECK(effort_of([&] { catalog.statistics.update(caller, batch, /*merge=*/false); }).queries < 10);
  CHECK_THAT(api.partition(table, {"0", "0"}).parameters["COLUMN_STATS_ACCURATE"],
             ContainsSubstring("\"id\"") && ContainsSubstring("\"name\""));

  for (const int highest : {7, 5})
    batch.push_back(
        statistics_of(table, {integer_statistics("id", -highest, highest)}, "tens=9/ones=9"));
  CHECK(effort_of([&] { catalog.statistics.update(caller, batch, /*merge=*/true); }).queries < 10);
  const auto merged = catalog.statistics.get({name, {"id"}}, "tens=9/ones=9").statsObj.at(0);
  CHECK(merged.statsData.longStats.lowValue == -7);
  CHECK(merged.statsData.longStats.highValue == 7);
}

TEST_CASE_METHOD(Counted, "partitions with columns of their own come and go with few queries") {
  const hms::Table table = api.create(sample_table("default", "t", {column("p", "int")}));
  std::vector<hms::Partition> batch;
  for (int i = 0; i < 100; ++i) {
    batch.push_back(
        sample_partition(table, {absl::StrCat(100 + i)}, table.sd.location + "/shared"));
    batch.back().sd.cols.emplace_back(table.sd.cols.front()).name = absl::StrCat("only_", i / 2);
  }
  CHECK(effort_of([&] { catalog.partitions.add(caller, name, batch, false, {}); }).queries < 15);
  CHECK(api.get(&Api::get_partitions, "default", "t", kAll) == batch);
  CHECK(effort_of([&] { catalog.partitions.drop(caller, name, {}, {}); }).queries < 15);
  CHECK(api.partition_names(table).empty());
}

TEST_CASE_METHOD(Counted, "a cached listing follows comments, and other databases") {
  const auto comments = [&](const std::string& databases) {
    std::string text;
    for (const hms::TableMeta& summary : api.get(&Api::get_table_meta, databases, "*", {}))
      text += summary.__isset.comments ? "(" + summary.comments + ")" : "none";
    return text;
  };
  hms::Table table = api.create(sample_table("default", "t"));
  CHECK(comments("default") == "none");
  table.parameters["comment"] = "";
  api.alter(table);
  CHECK(comments("default") == "()");
  auto update = about<hms::TableParamsUpdate>(table);
  update.parameters["comment"] = "new";
  api.update_table_params({update});
  CHECK(comments("default") == "(new)");
  CHECK(comments("d.").empty());
  api.create_database(sample_database("db"));
  api.create(sample_table("db", "t"));
  CHECK(comments("d.") == "none");
}

TEST_CASE_METHOD(Counted, "cached keys and views for rewriting follow their changes") {
  hms::Table table = api.create(sample_table("default", "t"));
  const auto keys = [&] {
    return api.get(&Api::get_primary_keys, about<hms::TableConstraintsRequest>(table)).constraints;
  };
  CHECK(keys().empty());
  hms::PrimaryKeys added;
  hms::SQLPrimaryKey& key = added.constraints.emplace_back(about<hms::SQLPrimaryKey>(table));
  key.column = "id";
  key.position = 1;
  api.add_primary_key(added);
  auto drop = about<hms::DropConstraintRequest>(table);
  drop.name = keys().at(0).name;
  api.drop_constraint(drop);
  CHECK(keys().empty());

  table.tableType = "MATERIALIZED_VIEW";
  for (const bool is_enabled : {false, true, false}) {
    table.__set_rewriteEnabled(is_enabled);
    api.alter(table);
    CHECK(api.get(&Api::get_materialized_views_for_rewriting, "default").empty() != is_enabled);
  }
}

TEST_CASE_METHOD(Counted, "a drop leaves a table's partitions for expiry to erase in rounds") {
  create_numbered(3000);
  const auto claims = [&] { return rows_in<"skep_claims">(sandbox); };
  const std::int64_t before = claims();
  CHECK(effort_of([&] {
          catalog.tables.drop(caller, name, {.delete_data = true, .purge = true});
        }).rows < 100);
  CHECK(rows_in<"skep_claims WHERE trash_id <> 0">(sandbox) == 1);
  REQUIRE(catalog.trash.expire());
  CHECK(before - claims() == 2000);
  REQUIRE(catalog.trash.expire());
  CHECK(before - claims() == 3001);
}

TEST_CASE_METHOD(Counted, "short events are read a page at a time, and long ones are whole") {
  hms::NotificationEventRequest request;
  request.lastEvent = catalog.events.current_id();
  const std::string long_text(5000, 'x');
  for (int i = 0; i < 100; ++i) {
    hms::Database database;
    database.name = absl::StrCat("db", i);
    database.parameters["note"] = i == 50 ? long_text : "short";
    api.create_database(database);
  }
  Settings settings = server.context().settings;
  settings.event_format = EventFormat::kJson;
  const catalog::Catalog in_json{settings, store, server.context().warehouse};
  std::vector<hms::NotificationEvent> events;
  CHECK(effort_of([&] { events = in_json.events.next(request); }).queries < 5);
  REQUIRE(events.size() == 100);
  CHECK_THAT(events[49].message, ContainsSubstring("short"));
  CHECK_THAT(events[50].message, ContainsSubstring(long_text));
}

TEST_CASE_METHOD(Counted, "a full trash is listed with few queries, and an undrop reads little") {
  const hms::Table table = create_numbered(200);
  for (int i = 0; i < 200; ++i)
    api.drop_partition_of(table, {absl::StrCat(i / 10), absl::StrCat(i % 10)});
  CHECK(effort_of([&] { CHECK(catalog.trash.list().size() == 200); }).queries < 5);
  CHECK(effort_of([&] {
          CHECK(catalog.trash.undrop_partition(caller, name, "tens=3/ones=4").problem.empty());
        }).rows < 50);
  CHECK(names_where("") == Strings{"tens=3/ones=4"});
}

TEST_CASE_METHOD(Counted, "replies that are made in batches hold the same as whole ones") {
  const hms::Table table = create_numbered(2500);
  std::set<Strings> listed;
  const auto specs =
      api.get(&Api::get_partitions_with_specs, about<hms::GetPartitionsRequest>(table)).specs;
  CHECK(specs.size() == 3);
  for (const hms::PartitionSpec& spec : specs) {
    CHECK(spec.sharedSDPartitionSpec.sd.cols == table.sd.cols);
    for (const auto& partition : spec.sharedSDPartitionSpec.partitions)
      listed.insert(partition.values);
  }
  CHECK(listed.size() == 2500);

  Strings last;
  catalog.partitions.for_each_name(name, {.limit = 3}, "0:-",
                                   [&](std::string_view found) { last.emplace_back(found); });
  CHECK(last == Strings{"tens=249/ones=0", "tens=249/ones=1", "tens=249/ones=2"});

  api.add(table, {"99999", "3"});
  auto values = about<hms::PartitionValuesRequest>(table);
  values.partitionKeys = {table.partitionKeys.back()};
  values.__set_ascending(false);
  std::string ones;
  for (const auto& row : api.get(&Api::get_partition_values, values).partitionValues)
    ones += row.row.at(0);
  CHECK(ones == "3987654210");
  values.partitionKeys = {table.partitionKeys.front()};
  CHECK(api.get(&Api::get_partition_values, values).partitionValues.size() == 251);
  api.add(table, {"9999", "3"});
  CHECK(api.get(&Api::get_partition_values, values).partitionValues.size() == 252);
  values.__set_applyDistinct(false);
  CHECK(api.get(&Api::get_partition_values, values).partitionValues.size() == 2502);
}

}  // namespace skep::test
