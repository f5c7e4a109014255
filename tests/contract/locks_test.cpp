#include <thread>

#include "support/api.h"

namespace skep::test {
namespace {

using hms::LockState;
using hms::LockType;

struct Locks : Fixture {
  using Fixture::Fixture;

  static hms::LockRequest request_for(LockType::type type, const std::string& table,
                                      const std::string& partition = "") {
    hms::LockRequest request;
    request.user = "etl";
    request.hostname = "worker";
    hms::LockComponent& component = request.component.emplace_back();
    component.type = type;
    component.level = hms::LockLevel::TABLE;
    component.dbname = "db";
    if (!table.empty()) component.__set_tablename(table);
    if (!partition.empty()) component.__set_partitionname(partition);
    return request;
  }

  hms::LockResponse lock(LockType::type type, const std::string& table = "t") {
    return api.get(&Api::lock, request_for(type, table));
  }

  LockState::type check(std::int64_t id) {
    hms::CheckLockRequest request;
    request.lockid = id;
    return api.get(&Api::check_lock, request).state;
  }

  void unlock(std::int64_t id) {
    hms::UnlockRequest request;
    request.lockid = id;
    api.unlock(request);
  }

  /// Whether the second waits while the first is held.
  bool blocks(const hms::LockRequest& first, const hms::LockRequest& second) {
    const hms::LockResponse held = api.get(&Api::lock, first);
    const hms::LockResponse asked = api.get(&Api::lock, second);
    unlock(held.lockid);
    unlock(asked.lockid);
    return held.state == LockState::ACQUIRED && asked.state == LockState::WAITING;
  }

  std::vector<hms::ShowLocksResponseElement> show(const std::string& table = "") {
    hms::ShowLocksRequest request;
    request.__set_tablename(table);
    return api.get(&Api::show_locks, request).locks;
  }
};

}  // namespace

TEST_CASE_METHOD(Locks, "locks are granted in the order in which they were asked for") {
  const auto reader = lock(LockType::SHARED_READ);
  const auto writer = lock(LockType::EXCLUSIVE, "T");
  const auto later_reader = lock(LockType::SHARED_READ);
  CHECK(reader.state == LockState::ACQUIRED);
  CHECK(writer.state == LockState::WAITING);
  CHECK(later_reader.state == LockState::WAITING);
  CHECK(lock(LockType::EXCLUSIVE, "other").state == LockState::ACQUIRED);

  const auto shown = show("t");
  REQUIRE(shown.size() == 3);
  CHECK(shown[1].blockedByExtId == reader.lockid);
  CHECK(shown[1].agentInfo == "Unknown");
  CHECK(shown[1].hostname == "worker");

  unlock(reader.lockid);
  CHECK(check(later_reader.lockid) == LockState::WAITING);
  CHECK(check(writer.lockid) == LockState::ACQUIRED);
  unlock(writer.lockid);
  CHECK(check(later_reader.lockid) == LockState::ACQUIRED);
}

TEST_CASE_METHOD(Locks, "locks conflict by type and by what they cover") {
  using enum LockType::type;
  CHECK_FALSE(blocks(request_for(SHARED_WRITE, "t"), request_for(SHARED_WRITE, "t")));
  CHECK_FALSE(blocks(request_for(EXCL_WRITE, "t"), request_for(SHARED_READ, "t")));
  CHECK(blocks(request_for(EXCL_WRITE, "t"), request_for(SHARED_WRITE, "t")));
  CHECK(blocks(request_for(EXCLUSIVE, ""), request_for(SHARED_READ, "t", "a=1")));
  CHECK(blocks(request_for(SHARED_READ, "t"), request_for(EXCLUSIVE, "")));
  CHECK_FALSE(blocks(request_for(SHARED_READ, ""), request_for(EXCLUSIVE, "t")));
  CHECK(blocks(request_for(EXCLUSIVE, "t", "a=1"), request_for(SHARED_READ, "t")));
  CHECK(blocks(request_for(EXCLUSIVE, "t", "a=1"), request_for(EXCLUSIVE, "t", "a=1/b=2")));
  CHECK_FALSE(blocks(request_for(EXCLUSIVE, "t", "a=1"), request_for(EXCLUSIVE, "t", "a=10")));
}

TEST_CASE_METHOD(Locks, "calls on unknown locks and transactions fail with Hive's errors") {
  CHECK(FAILURE(check(99999)) == "NoSuchLock: No such lock lockid:99999");
  CHECK(FAILURE(unlock(99999)) == "none");
  hms::LockRequest request = request_for(LockType::EXCLUSIVE, "t");
  request.__set_txnid(7);
  CHECK(FAILURE(api.get(&Api::lock, request)) == "NoSuchTxn: No such transaction txnid:7");
  CHECK(show().empty());
}

TEST_CASE_METHOD(Locks, "a heartbeat renews a lock") {
  hms::HeartbeatRequest heartbeat;
  heartbeat.__set_lockid(lock(LockType::EXCLUSIVE).lockid);
  const std::int64_t before = show().at(0).lastheartbeat;
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  api.heartbeat(heartbeat);
  CHECK(show().at(0).lastheartbeat > before);
}

TEST_CASE(
    "field fault: the lock of a client that died is released after the time-out, on any server") {
  Locks locks({"hive.txn.timeout=2s"});
  const Server second(locks.sandbox, {"hive.txn.timeout=2s"});
  const hms::LockRequest request = Locks::request_for(LockType::EXCLUSIVE, "not_yet_created");
  const hms::LockResponse orphan = Api(second.port()).get(&Api::lock, request);
  const hms::LockResponse waiting = locks.api.get(&Api::lock, request);
  CHECK(waiting.state == LockState::WAITING);
  CHECK(locks.show().size() == 2);
  CHECK(eventually([&] { return locks.check(waiting.lockid) == LockState::ACQUIRED; }));
  CHECK_THAT(FAILURE(locks.check(orphan.lockid)), StartsWith("NoSuchLock: "));
}

}  // namespace skep::test
