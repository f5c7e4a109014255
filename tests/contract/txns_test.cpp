#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <catch2/generators/catch_generators.hpp>
#include <random>

#include "support/api.h"
#include "support/lock_request.h"
#include "support/requests.h"
#include "support/rows.h"
#include "support/wire.h"

namespace skep::test {
namespace {

using Ids = std::vector<std::int64_t>;
using hms::DataOperationType;
using hms::LockState;
using hms::LockType;

bool has_bit(const std::string& bits, size_t at) {
  return at / 8 < bits.size() && ((static_cast<unsigned char>(bits[at / 8]) >> (at % 8)) & 1U) != 0;
}

hms::Table view_of_t(const std::string& database, std::int64_t last_write_id) {
  hms::Table view = sample_table(database, "v");
  view.tableType = "MATERIALIZED_VIEW";
  view.__set_rewriteEnabled(true);
  view.__isset.creationMetadata = true;
  view.creationMetadata.tablesUsed = {"db.t"};
  view.creationMetadata.__set_validTxnList(
      absl::StrCat("0$db.t:", last_write_id, ":9223372036854775807::"));
  return view;
}

struct Acid : Fixture {
  explicit Acid(const Strings& settings = {}) : Fixture(settings) {}

  std::int64_t open(hms::TxnType::type type = hms::TxnType::DEFAULT) {
    hms::OpenTxnRequest request;
    request.num_txns = 1;
    request.user = "etl";
    request.txn_type = type;
    return api.get(&Api::open_txns, request).txn_ids.at(0);
  }
  void commit(std::int64_t txn) {
    hms::CommitTxnRequest request;
    request.txnid = txn;
    api.commit_txn(request);
  }
  void abort(std::int64_t txn) {
    hms::AbortTxnRequest request;
    request.txnid = txn;
    api.abort_txn(request);
  }
  void heartbeat(std::int64_t txn) {
    hms::HeartbeatRequest request;
    request.__set_txnid(txn);
    api.heartbeat(request);
  }
  std::int64_t allocate(std::int64_t txn, const std::string& name = "t") {
    auto request = about<hms::AllocateTableWriteIdsRequest>(sample_table("db", name));
    request.__set_txnIds({txn});
    return api.get(&Api::allocate_table_write_ids, request).txnToWriteIds.at(0).writeId;
  }
  static hms::LockRequest lock_request(std::int64_t txn, DataOperationType::type operation,
                                       const std::string& partition = "",
                                       LockType::type type = LockType::SHARED_WRITE) {
    hms::LockRequest request = test::lock_request("db", "t", type);
    request.__set_txnid(txn);
    hms::LockComponent& component = request.component.front();
    if (!partition.empty()) component.__set_partitionname(partition);
    component.__set_operationType(operation);
    return request;
  }
  hms::LockResponse lock(const hms::LockRequest& request) { return api.get(&Api::lock, request); }
  std::int64_t writing(DataOperationType::type operation, const std::string& partition = "") {
    const std::int64_t txn = open();
    lock(lock_request(txn, operation, partition));
    return txn;
  }

  /// As a client writes it, for the transaction `own` or with 0 for none.
  std::string snapshot(std::int64_t own = 0) {
    const auto txns = api.get(&Api::get_open_txns);
    Ids open_ids;
    Ids aborted_ids;
    for (size_t i = 0; i < txns.open_txns.size(); ++i) {
      if (txns.open_txns[i] != own)
        (has_bit(txns.abortedBits, i) ? aborted_ids : open_ids).push_back(txns.open_txns[i]);
    }
    return absl::StrCat(own > 0 ? own : txns.txn_high_water_mark,
                        ":0:", absl::StrJoin(open_ids, ","), ":", absl::StrJoin(aborted_ids, ","));
  }
  hms::TableValidWriteIds valid(const std::string& txns = "", const std::string& name = "db.t") {
    hms::GetValidWriteIdsRequest request;
    request.fullTableNames = {name};
    if (!txns.empty()) request.__set_validTxnList(txns);
    return api.get(&Api::get_valid_write_ids, request).tblValidWriteIds.at(0);
  }
  Ids readable(const std::string& txns = "", const std::string& name = "db.t") {
    const auto list = valid(txns, name);
    Ids ids;
    for (std::int64_t id = 1; id <= list.writeIdHighWaterMark; ++id) {
      if (std::ranges::count(list.invalidWriteIds, id) == 0) ids.push_back(id);
    }
    return ids;
  }
};

}  // namespace

TEST_CASE_METHOD(Acid, "a transaction ends once, and says how it ended") {
  const std::int64_t committed = open();
  const std::int64_t aborted = open();
  const std::int64_t still_open = open();
  open(hms::TxnType::READ_ONLY);
  for (int repeat = 0; repeat < 2; ++repeat) {
    commit(committed);
    abort(aborted);
  }
  CHECK(FAILURE(commit(aborted)) == "TxnAborted: Transaction txnid:2 already aborted");
  CHECK(FAILURE(heartbeat(aborted)) == "TxnAborted: Transaction txnid:2 already aborted");
  CHECK(FAILURE(abort(committed)) == "NoSuchTxn: Transaction txnid:1 is already committed.");
  CHECK(FAILURE(commit(99)) == "NoSuchTxn: No such transaction txnid:99");

  const auto txns = api.get(&Api::get_open_txns);
  CHECK(txns.txn_high_water_mark == 4);
  CHECK(txns.open_txns == Ids{aborted, still_open});
  CHECK(txns.abortedBits == "\x01");
  CHECK(txns.min_open_txn == still_open);
  CHECK(api.get(&Api::get_open_txns_req, {}).open_txns.size() == 3);
  CHECK(api.get(&Api::get_open_txns_info).open_txns.at(1).user == "etl");

  hms::HeartbeatTxnRangeRequest range;
  range.min = 1;
  range.max = 5;
  const auto beats = api.get(&Api::heartbeat_txn_range, range);
  CHECK(beats.aborted == std::set<std::int64_t>{2});
  CHECK(beats.nosuch == std::set<std::int64_t>{1, 5});

  // Clients before Hive 3 need field 2 as a set.
  Wire wire(server.port());
  CHECK_THAT(std::string(wire.call(request(&Api::send_get_open_txns)).body),
             ContainsSubstring(std::string("\x0e\x00\x02\x0a\x00\x00\x00\x02", 8)));
}

TEST_CASE_METHOD(Acid,
                 "of two transactions that change the same rows, the second to commit aborts") {
  const std::int64_t first = writing(DataOperationType::UPDATE, "p=1");
  const std::int64_t same = writing(DataOperationType::DELETE, "P=1");
  const std::int64_t whole = writing(DataOperationType::UPDATE);
  const std::int64_t beside = writing(DataOperationType::UPDATE, "p=2");
  const std::int64_t inserting = writing(DataOperationType::INSERT, "p=1");
  const std::int64_t lost_write = allocate(same);
  CHECK(api.get_latest_txnid_in_conflict(same) == -1);
  commit(first);
  CHECK(api.get_latest_txnid_in_conflict(same) == first);
  CHECK(FAILURE(commit(same)) ==
        "TxnAborted: Aborting txnid:2 due to a write conflict on db.t/p=1 committed by txnid:1");
  CHECK_THAT(FAILURE(commit(same)), ContainsSubstring("already aborted: a write conflict on db.t"));
  CHECK(valid().invalidWriteIds == Ids{lost_write});
  CHECK_THAT(FAILURE(commit(whole)), StartsWith("TxnAborted"));
  commit(beside);
  commit(inserting);
  commit(writing(DataOperationType::UPDATE, "p=1"));
}

TEST_CASE_METHOD(Acid, "dynamic partitions conflict only where they meet, in either layout") {
  const auto writes_to = [&](const std::string& partition, bool is_older) {
    const std::int64_t txn = open();
    auto wanted = lock_request(txn, DataOperationType::UPDATE);
    wanted.component[0].__set_isDynamicPartitionWrite(true);
    lock(wanted);
    auto named = about<hms::AddDynamicPartitions>(sample_table("db", "t"));
    named.txnid = txn;
    named.names = {partition};
    named.__set_operationType(DataOperationType::UPDATE);
    std::string bytes = request(&Api::send_add_dynamic_partitions, named);
    if (is_older) {
      hms::OlderAddDynamicPartitionsArguments older;
      older.request = about<hms::OlderAddDynamicPartitions>(sample_table("db", "t"));
      older.request.txnid = txn;
      older.request.names = {partition};
      bytes = bytes.substr(0, bytes.find("partitions") + std::string("partitions").size() + 4) +
              encode(older);
    }
    REQUIRE(is_success(Wire(server.port()).call(bytes)));
    return txn;
  };
  const Ids txns = {writes_to("p=1", false), writes_to("p=2", true), writes_to("p=1", true)};
  commit(txns[0]);
  commit(txns[1]);
  CHECK_THAT(FAILURE(commit(txns[2])), ContainsSubstring("write conflict on db.t/p=1"));
}

TEST_CASE_METHOD(Acid,
                 "a change that names none of its partitions, or only new ones, may be anywhere") {
  const hms::Table table = api.create(transactional(sample_table("db", "t", {column("p", "int")})));
  const auto as_trino_does = [&] {
    const std::int64_t txn = open();
    auto wanted = lock_request(txn, DataOperationType::UPDATE);
    wanted.component[0].__set_isDynamicPartitionWrite(true);
    lock(wanted);
    return txn;
  };
  const Ids txns = {as_trino_does(), as_trino_does(), as_trino_does(),
                    writing(DataOperationType::DELETE, "p=1")};
  api.add(table, {"2"});
  auto added = about<hms::AddDynamicPartitions>(table);
  added.txnid = txns[2];
  added.names = {"p=2"};
  added.__set_operationType(DataOperationType::UPDATE);
  api.add_dynamic_partitions(added);

  commit(txns[GENERATE(0U, 2U)]);
  CHECK_THAT(FAILURE(commit(txns[1])), ContainsSubstring("write conflict on db.t"));
  CHECK_THAT(FAILURE(commit(txns[3])), ContainsSubstring("write conflict on db.t"));
}

TEST_CASE_METHOD(Acid, "a database with a dot in its name has locks, but no transactional tables") {
  api.create_database(sample_database("a.b"));
  CHECK_THAT(FAILURE(api.create(transactional(sample_table("a.b", "t")))),
             ContainsSubstring("no dot in its name"));
  auto wanted = lock_request(open(), DataOperationType::UPDATE);
  wanted.component[0].dbname = "a.b";
  CHECK(lock(wanted).state == LockState::ACQUIRED);
}

TEST_CASE_METHOD(Acid, "a transaction's locks wait for none of its own, and end with it") {
  const std::int64_t holder = open();
  lock(lock_request(holder, DataOperationType::SELECT, "", LockType::SHARED_READ));
  const auto held = lock(lock_request(holder, DataOperationType::NO_TXN, "", LockType::EXCLUSIVE));
  CHECK(held.state == LockState::ACQUIRED);
  hms::UnlockRequest unlock;
  unlock.lockid = held.lockid;
  CHECK_THAT(FAILURE(api.unlock(unlock)), StartsWith("TxnOpen"));

  auto reading = lock_request(open(), DataOperationType::SELECT, "", LockType::SHARED_READ);
  reading.__set_zeroWaitReadEnabled(true);
  CHECK(lock(reading).state == LockState::NOT_ACQUIRED);
  hms::CheckLockRequest check;
  const std::int64_t writer = open();
  check.lockid =
      lock(lock_request(writer, DataOperationType::UPDATE, "", LockType::EXCL_WRITE)).lockid;
  CHECK(api.get(&Api::check_lock, check).state == LockState::WAITING);
  commit(holder);
  CHECK(api.get(&Api::check_lock, check).state == LockState::ACQUIRED);

  const auto shown = api.get(&Api::show_locks, {}).locks;
  REQUIRE(shown.size() == 1);
  CHECK(shown[0].txnid == writer);
  CHECK(shown[0].type == LockType::EXCL_WRITE);
  CHECK(Api(server.port()).get(&Api::show_locks, {}).locks.at(0).type == LockType::EXCLUSIVE);
}

TEST_CASE("silent transactions abort, and finished ones do not pile up") {
  Acid acid({"hive.txn.timeout=1s"});
  acid.api.create(transactional(sample_table("db", "t")));
  acid.api.create(transactional(sample_table("db", "old")));
  const std::int64_t good = acid.writing(DataOperationType::UPDATE);
  acid.allocate(good);
  acid.commit(good);
  acid.allocate(acid.writing(DataOperationType::INSERT));
  acid.open();
  acid.writing(DataOperationType::INSERT);
  const auto inserting_into = [&](const std::string& table) {
    auto wanted = Acid::lock_request(acid.open(), DataOperationType::INSERT);
    wanted.component[0].tablename = table;
    acid.lock(wanted);
    return wanted.txnid;
  };
  inserting_into("missing");
  // Hive 2 numbers its files by the transaction, so this one must stay known.
  const std::int64_t without_write_id = inserting_into("old");
  CHECK(eventually([&] { return rows_in<"skep_transactions">(acid.sandbox) == 1; }));
  CHECK(acid.api.get(&Api::get_open_txns).open_txns == Ids{without_write_id});
  CHECK_THAT(FAILURE(acid.commit(without_write_id)), ContainsSubstring("hive.txn.timeout"));
  CHECK(rows_in<"skep_locks">(acid.sandbox) == 0);
  CHECK(rows_in<"skep_write_ids">(acid.sandbox) == 1);
  CHECK(acid.readable(acid.snapshot()) == Ids{1});
  CHECK(acid.valid().abortedBits == "\x01");
}

TEST_CASE_METHOD(Acid, "write ids follow a rename and an undrop, and a new table starts afresh") {
  const std::int64_t creating = open();
  CHECK(allocate(creating) == 1);
  CHECK(allocate(creating) == 1);
  const hms::Table table = api.create(transactional(sample_table("db", "t")));
  commit(creating);
  const std::int64_t failed = open();
  allocate(failed);
  abort(failed);

  api.rename(table, "db", "u");
  CHECK(valid("", "db.u").invalidWriteIds == Ids{2});
  CHECK(valid().writeIdHighWaterMark == 0);
  api.drop(api.table("db", "u"));
  const std::int64_t recreating = open();
  CHECK(allocate(recreating, "u") == 1);
  CHECK_THAT(skep({"undrop", "db.u"}).errors, ContainsSubstring("An open transaction is writing"));
  abort(recreating);
  REQUIRE(skep({"undrop", "db.u"}).status == 0);
  CHECK(readable("", "db.u") == Ids{1});

  auto seed = about<hms::SeedTableWriteIdsRequest>(sample_table("db", "u"));
  seed.seedWriteId = 1;
  CHECK_THAT(FAILURE(api.seed_write_id(seed)), StartsWith("Meta: The seed 1 is not between"));
  seed.seedWriteId = 10;
  api.seed_write_id(seed);
  CHECK(allocate(open(), "u") == 11);
  CHECK_THAT(FAILURE(allocate(open(hms::TxnType::READ_ONLY))), ContainsSubstring("read-only"));
  CHECK_THAT(FAILURE(valid("7:x:y:")), ContainsSubstring("'y' where an id belongs"));
}

TEST_CASE_METHOD(Acid, "a new table goes on from the write ids of files that may be in its place") {
  const hms::Table table = transactional(sample_table("db", "t"));
  api.create(table);
  const std::int64_t earlier = open();
  allocate(earlier);
  const bool files_stay = GENERATE(true, false);
  if (files_stay) abort(earlier);
  api.drop_table("db", "t", !files_stay);

  api.create(table);
  const std::int64_t later = open();
  CHECK(allocate(later) == 2);
  commit(later);
  abort(earlier);
  CHECK(readable() == Ids{2});
}

TEST_CASE_METHOD(
    Acid, "a snapshot reads the writes that had committed, and its own, for as long as it lives") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  struct Txn {
    std::string snapshot;
    std::set<std::int64_t> sees;
    std::int64_t write_id = 0;
  };
  std::map<std::int64_t, Txn> running;
  std::set<std::int64_t> committed;
  for (int step = 0; step < 300; ++step) {
    if (running.size() < 2 || (running.size() < 7 && random() % 3 == 0)) {
      const std::int64_t id = open();
      running[id] = {snapshot(id), committed};
      continue;
    }
    const auto chosen = std::next(running.begin(), static_cast<int>(random() % running.size()));
    auto& [id, txn] = *chosen;
    REQUIRE(readable(txn.snapshot) == Ids(txn.sees.begin(), txn.sees.end()));
    REQUIRE(readable() == Ids(committed.begin(), committed.end()));
    const auto action = random() % 4;
    if (action < 2) {
      txn.sees.insert(txn.write_id = allocate(id));
      continue;
    }
    action == 2 ? commit(id) : abort(id);
    if (action == 2 && txn.write_id != 0) committed.insert(txn.write_id);
    running.erase(chosen);
  }
  CHECK(committed.size() > 10);
}

TEST_CASE_METHOD(Acid,
                 "a transactional table stays one, and its statistics are never called accurate") {
  CHECK_THAT(FAILURE(api.create(external(transactional(sample_table("db", "t"))))),
             ContainsSubstring("external table"));
  hms::Table table = sample_table("db", "t", {column("p", "int")});
  table.parameters["COLUMN_STATS_ACCURATE"] = R"({"BASIC_STATS":"true"})";
  table = api.create(table);
  api.add(table, {"1"});
  api.update_partition_column_statistics(
      statistics_of(table, {integer_statistics("id", 1, 2)}, "p=1"));
  REQUIRE(api.partition(table, {"1"}).parameters.contains("COLUMN_STATS_ACCURATE"));

  table.parameters["TRANSACTIONAL"] = "TRUE";
  api.alter(table);
  table = api.table("db", "t");
  CHECK(table.parameters.at("transactional_properties") == "default");
  CHECK_FALSE(table.parameters.contains("COLUMN_STATS_ACCURATE"));
  CHECK_FALSE(api.partition(table, {"1"}).parameters.contains("COLUMN_STATS_ACCURATE"));
  CHECK_THAT(FAILURE(api.alter(transactional(table, "insert_only"))),
             ContainsSubstring("cannot become insert-only"));
  table.parameters.erase("transactional");
  CHECK_THAT(FAILURE(api.alter(table)), ContainsSubstring("cannot be unset"));
}

TEST_CASE_METHOD(Acid, "rows that leave a source in any way call for a full rebuild") {
  const hms::Table source =
      api.create(transactional(sample_table("db", "t", {column("p", "int")})));
  api.add(source, {"1"});
  const std::int64_t loading = open();
  allocate(loading);
  commit(loading);
  const hms::Table view = api.create(view_of_t("default", 1));
  const auto needs_full_rebuild = [&] {
    return api.get(&Api::get_materialization_invalidation_info, view.creationMetadata)
        .sourceTablesUpdateDeleteModified;
  };
  REQUIRE_FALSE(needs_full_rebuild());
  CHECK_THAT(FAILURE(api.drop_database("db", true, true)), ContainsSubstring("views [default.v]"));

  SECTION("a truncate") { api.truncate_table("db", "t", {"p=1"}); }
  SECTION("a dropped partition") { api.drop_partition_of(source, {"1"}); }
  SECTION("a delete with no write id") { commit(writing(DataOperationType::DELETE)); }
  SECTION("another table in its place") {
    api.rename(source, "db", "u");
    api.create(transactional(sample_table("db", "t")));
  }
  CHECK(needs_full_rebuild());
}

TEST_CASE_METHOD(Acid,
                 "a materialized view knows its sources, and when only a full rebuild will do") {
  const hms::Table source = api.create(transactional(sample_table("db", "t")));
  hms::Table view = api.create(view_of_t("db", 0));
  CHECK(api.get(&Api::get_materialized_views_for_rewriting, "db") == Strings{"v"});
  CHECK(api.get(&Api::get_all_materialized_view_objects_for_rewriting) == std::vector{view});
  CHECK_THAT(FAILURE(api.drop(source)), ContainsSubstring("materialized views [db.v]"));

  const auto needs_full_rebuild_after = [&](DataOperationType::type operation) {
    const std::int64_t txn = writing(operation);
    allocate(txn);
    commit(txn);
    return api.get(&Api::get_materialization_invalidation_info, view.creationMetadata)
        .sourceTablesUpdateDeleteModified;
  };
  CHECK_FALSE(needs_full_rebuild_after(DataOperationType::INSERT));
  CHECK(needs_full_rebuild_after(DataOperationType::DELETE));
  hms::UpdateTransactionalStatsRequest counts;
  counts.tableId = source.id;
  counts.deletedCount = 5;
  api.update_transaction_statistics(counts);
  CHECK(api.table("db", "v").creationMetadata.sourceTables.at(0).deletedCount == 5);

  const std::int64_t rebuilder = open();
  CHECK(api.get(&Api::get_lock_materialization_rebuild, "db", "v", rebuilder).state ==
        LockState::ACQUIRED);
  CHECK(api.get(&Api::get_lock_materialization_rebuild, "db", "v", open()).state ==
        LockState::NOT_ACQUIRED);
  CHECK(api.heartbeat_lock_materialization_rebuild("db", "v", rebuilder));
  view.creationMetadata.validTxnList = R"({"validTxnList":"3$db.t:2:9223372036854775807::"})";
  api.update_creation_metadata("hive", "db", "v", view.creationMetadata);
  commit(rebuilder);
  CHECK_FALSE(api.heartbeat_lock_materialization_rebuild("db", "v", rebuilder));
  view = api.table("db", "v");
  CHECK(view.creationMetadata.sourceTables.at(0).deletedCount == 0);
  CHECK_FALSE(needs_full_rebuild_after(DataOperationType::INSERT));
  api.drop_database("db", true, true);
}

}  // namespace skep::test
