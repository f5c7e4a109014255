#include <atomic>
#include <catch2/generators/catch_generators.hpp>
#include <future>

#include "mock_hive.h"

namespace skep::test {

using namespace std::chrono_literals;

TEST_CASE_METHOD(Fixture, "a client's lock is granted when the one before it goes") {
  Client client(server.uri(), {});
  Lock first = client.lock({"db", "t"});
  auto second = std::async(std::launch::async, [&] { return client.lock({"db", "t"}); });
  CHECK(eventually([&] { return api.get(&Api::show_locks, {}).locks.size() == 2; }));
  first.release();
  CHECK(second.get().held());
  CHECK(api.get(&Api::show_locks, {}).locks.empty());
}

TEST_CASE_METHOD(Fixture, "the holder hears that its lock was taken away") {
  std::atomic<int> calls = 0;
  Lock lock =
      Client(server.uri(), {}).lock({"db", "t"}, {.heartbeat = 5ms, .on_lost = [&] { ++calls; }});
  hms::UnlockRequest request;
  request.lockid = lock.id();
  api.unlock(request);
  CHECK(eventually([&] { return calls > 0; }));
  CHECK_FALSE(lock.held());
  CHECK(KIND(lock.confirm()) == ErrorKind::kNoSuchLock);
  lock.release();
  CHECK(calls == 1);
}

TEST_CASE("heartbeats go on at the next server, and end with the lock") {
  MockHive first;
  const MockHive second;
  Client client(first.uri() + "," + second.uri(), {});
  {
    const Lock lock = client.lock({"db", "t"}, {.heartbeat = 5ms});
    CHECK(eventually([&] { return first.count("heartbeat") >= 3; }));
    first.fail("heartbeat", Fault::kHangUp);
    CHECK(eventually([&] { return second.count("heartbeat") >= 3; }));
    CHECK(lock.held());
  }
  CHECK(first.count("unlock") == 1);
}

TEST_CASE("a lock is lost when the server is silent for as long as it would keep it") {
  MockHive hive({.lock_timeout = "200ms"});
  hive.fail("heartbeat", GENERATE(Fault::kSilence, Fault::kHangUp));
  std::atomic<bool> is_lost = false;
  const Lock lock = Client(hive.uri(), {}).lock({"db"}, {.on_lost = [&] { is_lost = true; }});
  CHECK(eventually([&] { return is_lost.load(); }));
  CHECK_FALSE(lock.held());
}

TEST_CASE("only an explicit release reports that the server could not be told") {
  MockHive hive;
  hive.fail("unlock", Fault::kHangUp);
  Client client(hive.uri(), {});
  CHECK_NOTHROW(client.lock({"db"}));
  CHECK(KIND(client.lock({"db"}).release()) == ErrorKind::kUnreachable);
}

}  // namespace skep::test
