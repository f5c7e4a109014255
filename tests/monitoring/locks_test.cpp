#include <skep/client.h>

#include <catch2/generators/catch_generators.hpp>

#include "monitoring/http.h"
#include "support/lock_request.h"

namespace skep::test {
namespace {

struct Operator : Fixture {
  /// `skep locks`, as a client of the server or on the store.
  [[nodiscard]] Outcome locks(Strings arguments) const {
    arguments.insert(arguments.begin(), "locks");
    if (!is_remote) return skep(arguments);
    arguments.push_back("--uri=" + server.uri());
    return run_skep(sandbox, arguments);
  }

  [[nodiscard]] Json listed(const std::string& name = "") const {
    return Json::parse(locks(name.empty() ? Strings{"--json"} : Strings{"--json", name}).output);
  }

  /// By a client that is gone at once.
  [[nodiscard]] std::int64_t abandon(const hms::LockRequest& request) const {
    return Api(server.port()).get(&Api::lock, request).lockid;
  }

  bool is_remote = GENERATE(true, false);
};

}  // namespace

TEST_CASE_METHOD(Operator, "field fault: an operator lists a stuck lock and releases it") {
  CHECK(locks({}).errors == "There are no locks.\n");
  const std::int64_t stuck = abandon(lock_request("db", "not_yet_created"));
  const std::string id = std::to_string(stuck);
  hms::CheckLockRequest waiting;
  waiting.lockid = api.get(&Api::lock, lock_request("db", "not_yet_created")).lockid;

  CHECK_THAT(locks({}).output, StartsWith("ID") && ContainsSubstring("db.not_yet_created") &&
                                   ContainsSubstring("waits for " + id) &&
                                   ContainsSubstring("etl@worker"));
  const Json all = listed();
  REQUIRE(all.size() == 2);
  CHECK(all[0]["id"] == stuck);
  CHECK(all[0]["state"] == "ACQUIRED");
  CHECK(all[1]["blockedBy"] == stuck);

  CHECK(locks({"--release", id}).output == "Released lock " + id + ".\n");
  CHECK(api.get(&Api::check_lock, waiting).state == hms::LockState::ACQUIRED);
  const Outcome again = locks({"--release", id});
  CHECK(again.status == 1);
  CHECK(again.errors == "skep: there is no lock " + id + "\n");
}

TEST_CASE_METHOD(Operator, "a name narrows the locks to those that bear on it") {
  hms::LockRequest writes = lock_request("db", "a");
  writes.component[0].type = hms::LockType::EXCL_WRITE;
  for (const auto& request :
       {writes, lock_request("db", "b"), lock_request("db", ""), lock_request("other", "a")})
    std::ignore = abandon(request);
  CHECK(listed().size() == 4);
  CHECK(listed("DB").size() == 3);
  CHECK(listed("none").empty());
  const Json near = listed("db.A");
  REQUIRE(near.size() == 2);
  CHECK(near[0]["table"] == "a");
  CHECK(near[0]["type"] == "EXCL_WRITE");
  CHECK(near[1]["table"].is_null());
  CHECK(Client(server.uri(), {}).locks({"db", "a"}).size() == 1);
}

TEST_CASE_METHOD(Operator, "a transaction's lock goes only with the transaction, when asked") {
  hms::OpenTxnRequest opening;
  opening.num_txns = 1;
  opening.user = "etl";
  opening.hostname = "worker";
  hms::CommitTxnRequest commit;
  commit.txnid = api.get(&Api::open_txns, opening).txn_ids.front();
  hms::LockRequest request = lock_request("db", "t");
  request.__set_txnid(commit.txnid);
  const std::string id = std::to_string(abandon(request));

  const Outcome refused = locks({"--release", id});
  CHECK(refused.status == 1);
  CHECK_THAT(refused.errors, ContainsSubstring("add --abort-transaction"));
  CHECK(listed()[0]["transaction"] == commit.txnid);

  CHECK_THAT(locks({"--release", id, "--abort-transaction"}).output, StartsWith("Aborted"));
  CHECK(listed().empty());
  CHECK_THAT(FAILURE(api.commit_txn(commit)), StartsWith("TxnAborted"));
}

TEST_CASE("skep locks refuses what it could misread") {
  const Sandbox sandbox;
  CHECK(run_skep(sandbox, {"locks", "--abort-transaction"}).status == 2);
  CHECK(run_skep(sandbox, {"locks", "db.t", "--release", "1"}).status == 2);
  CHECK(run_skep(sandbox, {"locks", "--release", "one"}).status == 2);
}

}  // namespace skep::test
