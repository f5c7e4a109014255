#include <absl/strings/str_cat.h>

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <future>

#include "caller.h"

namespace skep::test {
namespace {

using Api = tcli::TCLIServiceIf;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using State = tcli::TOperationState;
using Version = tcli::TProtocolVersion;

constexpr const char* kFetchSize = "hive.server2.thrift.resultset.default.fetch.size";

tcli::TOpenSessionReq opening(const Pairs& configuration, const std::string& user = "") {
  tcli::TOpenSessionReq request;
  request.__set_configuration(configuration);
  request.__set_username(user);
  return request;
}

hs2::Peer peer_named(const std::string& user, bool is_http = false) {
  hs2::Peer peer;
  peer.identity.user = user;
  peer.is_http = is_http;
  return peer;
}

void await_running(Caller& caller, const Caller::Handle& handle) {
  REQUIRE(eventually([&] { return caller.state(handle) == State::RUNNING_STATE; }));
}

TEST_CASE("a session has the lower version, and the settings that it asks for") {
  LocalHiveServer server;
  for (const auto& [asked, agreed] : {std::pair(0, 0), {5, 5}, {9, 9}, {10, 9}, {77, 9}}) {
    tcli::TOpenSessionReq request;
    request.client_protocol = static_cast<Version::type>(asked);
    CHECK(server.connect(request).opened.serverProtocolVersion == agreed);
  }
  Caller plain = server.connect();
  CHECK(plain.opened.configuration.at(kFetchSize) == "10000");
  plain.run("CREATE DATABASE shop");

  Caller caller = server.connect(opening({{"use:database", "Shop"},
                                          {"set:hivevar:a", "1"},
                                          {"set:hiveconf:b", "2"},
                                          {"c", "3"},
                                          {absl::StrCat("set:hiveconf:", kFetchSize), "50"}}));
  CHECK(caller.opened.configuration.at(kFetchSize) == "50");
  CHECK(caller.run("SELECT current_database(), ${a}, ${hiveconf:b}, ${hiveconf:c}") ==
        Strings{"shop|1|2|3"});
  CHECK(plain.run("SELECT current_database(), '${a}'") == Strings{"default|${a}"});
  CHECK_THROWS_WITH(server.connect(opening({{"use:database", "none"}})), StartsWith("42000 10072"));
}

TEST_CASE("a session is for the peer, else the request's user, else anonymous, or a proxy's") {
  LocalHiveServer server;
  const auto user = [&](const tcli::TOpenSessionReq& request, const std::string& peer) {
    return server.connect(request, peer_named(peer)).run("SELECT current_user()").at(0);
  };
  const Pairs for_cat = {{"hive.server2.proxy.user", "cat"}};
  CHECK(user(opening({}, "bob"), "ann") == "ann");
  CHECK(user(opening({}, "bob"), "") == "bob");
  CHECK(user({}, "") == "anonymous");
  CHECK(user(opening(for_cat), "hue") == "cat");
  CHECK_THROWS_WITH(user(opening(for_cat), "ann"), ContainsSubstring("only hue"));
  CHECK(server.catalog_users == Strings{"ann", "bob", "anonymous", "cat"});
}

TEST_CASE("handles serve only their owner, and only while they are open") {
  LocalHiveServer server;
  Caller ann = server.connect({}, peer_named("ann"));
  const Caller::Handle handle = ann.execute("SELECT 1");

  Caller other = ann;
  other.service = server.service().handler(peer_named("bob"));
  CHECK_THROWS_WITH(other.run("SELECT 1"), ContainsSubstring("Invalid SessionHandle"));
  CHECK_THROWS_WITH(other.fetch(handle, 1), ContainsSubstring("Invalid OperationHandle"));
  CHECK_THROWS(other.ask(&Api::CloseOperation, handle));
  CHECK(other.ask(&Api::GetQueryId, handle).queryId.empty());
  CHECK_THAT(ann.ask(&Api::GetQueryId, handle).queryId, StartsWith("skep_"));

  Caller::Handle altered = handle;
  altered.operationId.secret = std::string(16, 'x');
  CHECK_THROWS(ann.fetch(altered, 1));

  other.service = server.service().handler(peer_named("ann"));
  CHECK(other.rows(handle) == Strings{"1"});
  CHECK_THROWS(ann.state(handle));
  ann.call(&Api::CloseSession);
  CHECK_THROWS(ann.call(&Api::SetClientInfo));
}

TEST_CASE("a session ends with its connection, but not over HTTP") {
  LocalHiveServer server;
  for (const bool is_http : {false, true}) {
    Caller caller = server.connect({}, peer_named("ann", is_http));
    const Caller::Handle handle = caller.submit(endless_query());
    caller.service = server.service().handler(peer_named("ann", is_http));
    if (is_http) {
      await_running(caller, handle);
    } else {
      CHECK_THROWS(caller.state(handle));
      CHECK_THROWS(caller.call(&Api::SetClientInfo));
    }
  }
}

TEST_CASE("the handle says at once whether a statement has a result") {
  LocalHiveServer server;
  Caller caller = server.connect();
  const std::vector<std::pair<std::string, bool>> statements = {
      {"CREATE TABLE t (a INT) PARTITIONED BY (p INT);", false},
      {"INSERT INTO t PARTITION (p = 1) SELECT 1", false},
      {"-- first\n/* second */ SELECT * FROM t; -- last", true},
      {"(SELECT 1) UNION ALL (SELECT 2)", true},
      {"WITH w AS (SELECT 'insert into' AS s) SELECT * FROM w", true},
      {"WITH w AS (SELECT 1 AS a) INSERT INTO t PARTITION (p = 2) SELECT a FROM w", false},
      {"FROM t SELECT a", true},
      {"FROM t INSERT OVERWRITE TABLE t PARTITION (p = 3) SELECT a", false},
      {"CREATE TABLE u AS SELECT 1 AS a", false},
      {"SHOW TABLES 'none'", true},
      {"DESC t", true},
      {"EXPLAIN INSERT INTO u VALUES (1)", true},
      {"MSCK REPAIR TABLE t", false},
      {"SET hivevar:q=SELECT 1", false},
      {"${q}", true},
      {"SET q", true},
      {"SET", true},
      {"SET TIME ZONE 'UTC'", false},
      {"RESET", false},
      {"USE `default`", false},
      {"DROP TABLE t", false}};
  for (const auto& [statement, has_rows] : statements) {
    CAPTURE(statement);
    const Caller::Handle handle = caller.submit(statement);
    const auto status = caller.outcome(handle);
    CHECK(status.errorMessage.empty());
    CHECK(handle.hasResultSet == has_rows);
    CHECK(status.__isset.hasResultSet);
    CHECK(status.hasResultSet == has_rows);
  }
}

TEST_CASE("a statement's text reaches the runner as it was") {
  LocalHiveServer server;
  Caller caller = server.connect();
  CHECK(caller.run("SELECT 'a;\r\nb -- c'\r\n;;\r\n") == Strings{"a;\r\nb -- c"});
  caller.run("SET list=a;b;");
  CHECK(caller.run("SET list") == Strings{"list=a;b"});
}

TEST_CASE("an error has its cause, state and code, however the statement was sent") {
  LocalHiveServer server;
  Caller caller = server.connect();
  caller.run("CREATE TABLE t (a INT, b INT)");
  const std::vector<std::array<std::string, 3>> cases = {
      {"SELECT * FROM none", "42S02 10001", "Table not found"},
      {"DESCRIBE none", "42S02 10001", "SemanticException [Error 10001]: Table not found none"},
      {"SELECT c FROM t", "42000 10004", "no column c"},
      {"SELECT a FROM t x, t y", "42000 10007", "ambiguous"},
      {"SELECT nothing(a) FROM t", "42000 10011", "nothing"},
      {"SELECT a FROM t GROUP BY b", "42000 10025", "GROUP BY"},
      {"USE none", "42000 10072", "none"},
      {"SELECT FROM", "42000 40000", "line 1:7"},
      {"SELECT 'open", "42000 40000", "line 1:7"},
      {"ADD JAR x.jar", "0A000 40000", "not supported"},
      {"CREATE TABLE t (a INT)", "08S01 1", "already exists"}};
  for (const auto& [statement, cause, words] : cases) {
    CAPTURE(statement);
    CHECK_THROWS_WITH(caller.execute(statement), StartsWith(cause) && ContainsSubstring(words));
    const auto status = caller.outcome(caller.submit(statement));
    CHECK(status.operationState == State::ERROR_STATE);
    CHECK(absl::StrCat(status.sqlState, " ", status.errorCode) == cause);
  }
  CHECK_THROWS_WITH(caller.submit(" -- nothing"), ContainsSubstring("empty"));
  CHECK_THROWS_WITH(caller.submit("SELECT 1; SELECT 2"), ContainsSubstring("one statement"));
  CHECK_THROWS_WITH(caller.call(&Api::GetDelegationToken), StartsWith("0A000"));
}

TEST_CASE("an overlay lasts for one statement") {
  LocalHiveServer server;
  Caller caller = server.connect();
  const std::string query = "SELECT '${hiveconf:k}', '${hiveconf:hive.local.time.zone}'";
  const Pairs overlay = {{"k", "v"}, {"hive.local.time.zone", "Asia/Tokyo"}};
  CHECK(caller.rows(caller.execute(query, overlay)) == Strings{"v|Asia/Tokyo"});
  CHECK_THROWS(caller.execute("SELECT none", overlay));
  CHECK(caller.run(query) == Strings{"${hiveconf:k}|UTC"});
  caller.execute("SET k=w", overlay);
  CHECK(caller.run(query) == Strings{"w|UTC"});
}

TEST_CASE("each statement has its own log") {
  LocalHiveServer server;
  Caller caller = server.connect();
  caller.run("CREATE TABLE t (a INT)");
  const Caller::Handle insert = caller.execute("INSERT INTO t VALUES (1)");
  const Caller::Handle query = caller.execute("SELECT * FROM t");
  const Strings log = lines_of(caller.fetch(insert, 100, false, 1).results);
  CHECK_THAT(log.at(0), ContainsSubstring("default.t"));
  CHECK(lines_of(caller.fetch(insert, 100, false, 1).results).empty());
  CHECK(lines_of(caller.fetch(insert, 100, true, 1).results) == log);
  const tcli::TRowSet none = caller.fetch(query, 100, false, 1).results;
  CHECK(none.columns.size() == 1);
  CHECK(lines_of(none).empty());
}

TEST_CASE("a statement can be cancelled while it waits, runs or is fetched") {
  LocalHiveServer server(Pairs{{"hive.server2.async.exec.threads", "1"}});
  Caller caller = server.connect();
  Caller other = server.connect();
  const Caller::Handle streaming = caller.execute(
      absl::StrCat("SELECT a.i FROM ", numbers(100'000), " a, ", numbers(100'000), " b"));
  const Caller::Handle running = caller.submit(endless_query());
  await_running(caller, running);
  const Caller::Handle in_session = caller.submit("CREATE TABLE never (a INT)");
  const Caller::Handle in_server = other.submit("SHOW TABLES");
  CHECK(caller.state(in_session) == State::PENDING_STATE);
  CHECK(other.state(in_server) == State::PENDING_STATE);
  CHECK(lines_of(caller.fetch(streaming, 5000).results).size() == 5000);

  for (const Caller::Handle& handle : {in_session, streaming, running}) {
    caller.ask(&Api::CancelOperation, handle);
    CHECK(caller.outcome(handle).operationState == State::CANCELED_STATE);
    CHECK_THROWS_WITH(caller.fetch(handle, 1), StartsWith("HY008"));
  }
  CHECK(other.rows(in_server).empty());

  const Caller::Handle done = caller.execute("CREATE TABLE t (a INT)");
  caller.ask(&Api::CancelOperation, done);
  CHECK(caller.state(done) == State::FINISHED_STATE);
  CHECK(caller.run("SHOW TABLES") == Strings{"t"});
}

TEST_CASE("a query's columns and progress are known while it runs") {
  LocalHiveServer server;
  Caller caller = server.connect();
  caller.run("CREATE TABLE t AS SELECT i FROM " + numbers(100'000) + " n");
  tcli::TGetOperationStatusReq request;
  request.operationHandle = caller.submit("SELECT max(a.i + b.i * c.i) AS m FROM t a, t b, t c");
  request.__set_getProgressUpdate(true);
  const tcli::TTableSchema schema =
      caller.ask(&Api::GetResultSetMetadata, request.operationHandle).schema;
  CHECK(schema.columns.at(0).columnName == "m");
  const auto status = caller.call(&Api::GetOperationStatus, request);
  CHECK(status.operationState == State::RUNNING_STATE);
  CHECK(status.hasResultSet);
  REQUIRE(status.__isset.progressUpdateResponse);
  CHECK(eventually([&] {
    return caller.call(&Api::GetOperationStatus, request).progressUpdateResponse.status ==
           tcli::TJobExecutionStatus::IN_PROGRESS;
  }));
}

TEST_CASE("a statement times out by its request or by the setting") {
  LocalHiveServer server;
  Caller caller = server.connect();
  CHECK(caller.outcome(caller.submit(endless_query(), 1)).operationState == State::TIMEDOUT_STATE);
  caller.run("SET hive.query.timeout.seconds=50ms");
  CHECK_THROWS_WITH(caller.execute(endless_query()), StartsWith("HYT00"));
  caller.run("SET hive.query.timeout.seconds=soon");
  CHECK_THROWS_WITH(caller.execute("SELECT 1"), ContainsSubstring("hive.query.timeout.seconds"));
  caller.run("RESET");
  CHECK(caller.run("SELECT 1") == Strings{"1"});

  tcli::TOpenSessionReq older = opening({{"hive.query.timeout.seconds", "50ms"}});
  older.client_protocol = Version::HIVE_CLI_SERVICE_PROTOCOL_V8;
  Caller old = server.connect(older);
  const auto status = old.outcome(old.submit(endless_query()));
  CHECK(status.operationState == State::ERROR_STATE);
  CHECK(status.sqlState == "HYT00");
}

TEST_CASE("a call that waits ends when its client goes or the service stops") {
  LocalHiveServer server;
  hs2::Peer peer = peer_named("ann", true);
  std::atomic<bool> has_gone = true;
  peer.has_hung_up = [&] { return has_gone.load(); };
  Caller caller = server.connect({}, peer);
  CHECK_THROWS_WITH(caller.execute(endless_query()), ContainsSubstring("has gone"));
  has_gone = false;
  CHECK(caller.run("SELECT 1") == Strings{"1"});

  const Caller::Handle handle = caller.submit(endless_query());
  auto waiting = std::async(std::launch::async, [&] { caller.fetch(handle, 1); });
  server.service().stop();
  CHECK_THROWS_WITH(waiting.get(), StartsWith("HY008"));
  CHECK_THROWS_WITH(caller.execute("SELECT 1"), ContainsSubstring("stopping"));
}

TEST_CASE("sessions and statements are limited in number") {
  LocalHiveServer server(
      {{"skep.hiveserver2.sessions.max", "1"}, {"skep.hiveserver2.statements.max", "2"}});
  Caller caller = server.connect();
  CHECK_THROWS_WITH(server.connect(), ContainsSubstring("sessions.max"));
  for (int i = 0; i < 3; ++i) CHECK_THROWS(caller.execute("SELECT none"));
  const Caller::Handle first = caller.execute("SELECT 1");
  caller.execute("SELECT 2");
  CHECK_THROWS_WITH(caller.execute("SELECT 3"), ContainsSubstring("statements.max"));
  caller.rows(first);
  CHECK(caller.run("SELECT 3") == Strings{"3"});
  caller.call(&Api::CloseSession);
  CHECK_NOTHROW(server.connect());
  CHECK_THROWS_WITH(LocalHiveServer(Pairs{{"hive.server2.idle.session.timeout", "long"}}),
                    ContainsSubstring("idle.session.timeout"));
}

TEST_CASE("what is abandoned expires") {
  LocalHiveServer server({{"hive.server2.idle.operation.timeout", "500"},
                          {"hive.server2.idle.session.timeout", "1s"},
                          {"skep.hiveserver2.sessions.max", "1"}});
  Caller caller = server.connect();
  const Caller::Handle handle = caller.submit(endless_query());
  // This waits for its turn, and is not idle while it does.
  CHECK(caller.run("SELECT 1") == Strings{"1"});
  CHECK(eventually([&] {
    tcli::TOpenSessionResp reply;
    server.service().handler({})->OpenSession(reply, {});
    return reply.__isset.sessionHandle;
  }));
  CHECK_THROWS_WITH(caller.state(handle), ContainsSubstring("expired"));
}

}  // namespace
}  // namespace skep::test
