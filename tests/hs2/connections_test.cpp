#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>
#include <thrift/transport/TSocket.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <future>

#include "caller.h"
#include "hs2_logins/front_door.h"
#include "query/files/confinement.h"

namespace skep::test {
namespace {

namespace fs = std::filesystem;
namespace thrift = apache::thrift;
using Api = tcli::TCLIServiceIf;
using State = tcli::TOperationState;

/// The socket closes with the last copy.
std::shared_ptr<tcli::TCLIServiceClient> dial(int port) {
  const auto transport = std::make_shared<thrift::transport::TBufferedTransport>(
      std::make_shared<thrift::transport::TSocket>("127.0.0.1", port));
  transport->open();
  return std::make_shared<tcli::TCLIServiceClient>(
      std::make_shared<thrift::protocol::TBinaryProtocol>(transport));
}

/// The real program, with its temporary files in the sandbox.
struct Served {
  [[nodiscard]] std::ptrdiff_t count_threads() const {
    const fs::directory_iterator all(absl::StrCat("/proc/", server.id(), "/task"));
    return std::distance(begin(all), end(all));
  }

  /// Whether a directory holds a name that starts so.
  [[nodiscard]] bool holds(const std::string& directory, std::string_view prefix) const {
    return std::ranges::any_of(fs::directory_iterator(sandbox.path(directory)),
                               [&](const fs::directory_entry& entry) {
                                 return absl::StartsWith(entry.path().filename().string(), prefix);
                               });
  }

  [[nodiscard]] std::string new_directory(const std::string& name) const {
    fs::create_directory(sandbox.path(name));
    return sandbox.path(name);
  }

  Sandbox sandbox;
  FrontDoor server{sandbox, {}, {"TMPDIR=" + new_directory("tmp")}};
};

/// Each sees a database, a variable, a setting and a temporary table of its own.
Strings work_alone(int port, int number) {
  Caller caller(dial(port));
  caller.run(absl::StrCat("CREATE DATABASE d", number));
  caller.run(absl::StrCat("USE d", number));
  caller.run(absl::StrCat("SET hivevar:n=", number));
  caller.run(absl::StrCat("SET k=", number));
  caller.run("CREATE TEMPORARY TABLE default.mine AS SELECT ${n} AS n");
  Strings answers;
  for (int round = 0; round < 3; ++round) {
    answers.push_back(caller
                          .run("SELECT current_database(), ${hiveconf:k}, sum(n) "
                               "FROM default.mine, default.common")
                          .at(0));
  }
  return answers;
}

TEST_CASE_METHOD(Served,
                 "twenty connections query while one runs a long statement and cancels it") {
  Caller slow(dial(server.port()));
  slow.run("CREATE TABLE common AS SELECT i FROM " + numbers(1000) + " n");
  const Caller::Handle handle = slow.submit(endless_query());
  std::vector<std::future<Strings>> others(20);
  for (int i = 0; auto& other : others)
    other = std::async(std::launch::async, work_alone, server.port(), i++);
  for (int i = 0; auto& other : others) {
    CHECK(other.get() == Strings(3, absl::StrCat("d", i, "|", i, "|", i * 1000)));
    ++i;
  }
  CHECK(slow.state(handle) == State::RUNNING_STATE);
  slow.ask(&Api::CancelOperation, handle);
  CHECK(slow.outcome(handle).operationState == State::CANCELED_STATE);
  CHECK(slow.run("SHOW TABLES") == Strings{"common"});
}

TEST_CASE_METHOD(Served, "a client that vanishes leaves nothing behind") {
  Caller stays(dial(server.port()));
  stays.run("CREATE TABLE kept AS SELECT 7 AS a");
  const std::ptrdiff_t threads = count_threads();

  for (const bool is_async : {false, true}) {
    CAPTURE(is_async);
    {
      const auto connection = dial(server.port());
      Caller caller(connection);
      caller.run("CREATE TEMPORARY TABLE mine AS SELECT 1 AS a");
      caller.execute("SELECT a.i FROM " + numbers(100'000) + " a, " + numbers(100'000) + " b");
      tcli::TExecuteStatementReq request;
      request.sessionHandle = caller.opened.sessionHandle;
      request.statement =
          absl::StrCat("INSERT OVERWRITE TABLE kept SELECT a.i FROM ", numbers(100'000), " a, ",
                       numbers(100'000), " b WHERE (a.i + b.i) % 100 = 0");
      request.__set_runAsync(is_async);
      connection->send_ExecuteStatement(request);
      REQUIRE(eventually([&] { return holds("warehouse", ".skep-staging-"); }));
      CHECK(holds("tmp", query::kTemporaryTablesPrefix));
    }
    CHECK(eventually([&] { return count_threads() <= threads; }));
    CHECK_FALSE(holds("warehouse", ".skep-staging-"));
    CHECK_FALSE(holds("tmp", query::kTemporaryTablesPrefix));
  }
  // Nor its lock.
  stays.run("INSERT INTO kept VALUES (8)");
  CHECK(stays.run("SELECT sum(a) FROM kept") == Strings{"15"});
}

}  // namespace
}  // namespace skep::test
