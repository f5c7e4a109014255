// Every store and backup that a released Skep has made must open, and say what it said then.

#include <catch2/generators/catch_generators_range.hpp>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/gzip.h"
#include "releases/answers.h"

namespace skep::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> fixtures() {
  std::vector<fs::path> found;
  for (const auto& entry : fs::directory_iterator(releases_directory())) {
    if (entry.is_directory()) found.push_back(entry.path());
  }
  REQUIRE_FALSE(found.empty());
  return found;
}

void require_success(const Sandbox& sandbox, Strings words) {
  words.push_back("--store=" + sandbox.store());
  const Outcome outcome = run_skep(sandbox, words);
  INFO(outcome.output << outcome.errors);
  REQUIRE(outcome.status == 0);
}

void check_answers(const fs::path& fixture, nlohmann::json answers) {
  std::ifstream lines(fixture / "answers.jsonl");
  REQUIRE(lines.peek() == '[');
  for (std::string line; std::getline(lines, line);) {
    const auto recorded = nlohmann::json::parse(line);
    const std::string subject = recorded[0];
    CAPTURE(subject);
    CHECK(answers[subject].dump() == recorded[1].dump());
  }
}

/// The fixture's own locations are not the test's to touch, so these changes involve none.
void check_that_work_goes_on(Api& api, const Sandbox& sandbox) {
  require_success(sandbox, {"undrop", "db.dropped_view"});
  const hms::Table view = api.table("db", "dropped_view");
  CHECK(view.viewOriginalText == "SELECT * FROM acid");
  api.create_database(sample_database("later", sandbox.location("later")));
  CHECK(api.create(sample_table("later", "t")).id > view.id);

  const auto locks = api.get(&Api::show_locks, {}).locks;
  hms::CommitTxnRequest commit;
  commit.txnid = locks.at(0).txnid;
  api.commit_txn(commit);
  hms::CheckLockRequest waiting;
  waiting.lockid = locks.at(1).lockid;
  CHECK(api.get(&Api::check_lock, waiting).state == hms::LockState::ACQUIRED);
}

void check_whole(const fs::path& fixture, const Sandbox& sandbox) {
  CAPTURE(fixture);
  const Server server(sandbox, lasting_settings());
  Api api(server.port());
  check_answers(fixture, answers_of(api, sandbox));
  check_that_work_goes_on(api, sandbox);
  require_success(sandbox, {"schema", "validate"});
}

}  // namespace

TEST_CASE("the SQLite store of every released format opens whole", "[sqlite]") {
  const fs::path fixture = GENERATE(from_range(fixtures()));
  const Sandbox sandbox;
  fs::create_directory(sandbox.path("store"));
  gunzip_file(fixture / "store.db.gz", sandbox.path("store/catalog.db"));
  check_whole(fixture, sandbox);
}

TEST_CASE("the backup of every released format is restored whole") {
  const fs::path fixture = GENERATE(from_range(fixtures()));
  const Sandbox sandbox;
  sandbox.write("backup.gz", read_file(fixture / "backup.gz"));
  require_success(sandbox, {"restore", "backup.gz"});
  check_whole(fixture, sandbox);
}

}  // namespace skep::test
