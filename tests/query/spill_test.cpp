#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <csignal>
#include <filesystem>

#include "runner.h"
#include "support/process.h"

namespace skep::test {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kRows = 400'000;
/// Each `n` below `kRows` once, out of order, with 160 MB of text in all.
constexpr const char* kBig = R"(
  CREATE VIEW small AS SELECT posexplode(split(space(999), ' ')) AS (p, s);
  CREATE VIEW big AS SELECT n, concat(cast(1000000 + n AS string), ')";

std::string big_view() {
  return absl::StrCat(kBig, std::string(400, 'x'), R"(') text
    FROM (SELECT (a.p * 1000L + b.p) * 7919 % 400000 n FROM small a, small b WHERE a.p < 400) c;)");
}

fs::path home_in(const Sandbox& sandbox) {
  return sandbox.path(absl::StrCat(".skep-spill-", ::geteuid()));
}

std::ptrdiff_t spill_directories(const Sandbox& sandbox) {
  std::error_code missing;
  return std::ranges::count_if(fs::directory_iterator(home_in(sandbox), missing),
                               [](const auto& entry) { return entry.is_directory(); });
}

Strings little_memory(const Sandbox& sandbox) {
  return {"skep.sql.memory=100000000", "skep.sql.threads=1",
          "skep.sql.spill.dir=" + sandbox.path().string()};
}

}  // namespace

TEST_CASE("running out of memory names the setting") {
  const Sandbox sandbox;
  Runner r(little_memory(sandbox));
  r.run(big_view());
  for (const char* sql :
       {"SELECT repeat(text, 2000) FROM big",
        "SELECT length(max(t)) FROM (SELECT concat_ws('', collect_list(text)) t FROM big) a"}) {
    const std::string error = r.error(sql);
    CAPTURE(sql, error);
    CHECK(error.starts_with("Out of memory"));
    CHECK(error.find("skep.sql.memory") != std::string::npos);
  }
}

TEST_CASE("a sort, a join and a group-by that outgrow their memory spill") {
  const std::string sql = GENERATE(
      as<std::string>(),
      "SELECT count(*), sum(if(n = place - 1, n, 0)) FROM "
      "(SELECT n, row_number() OVER () place FROM (SELECT n FROM big ORDER BY text LIMIT 999999) "
      "a) b",
      "SELECT count(*), sum(b.n) FROM big a JOIN big b ON a.text = b.text WHERE a.n <= b.n",
      "SELECT count(*), sum(n) FROM (SELECT text, max(n) n FROM big GROUP BY text) a");
  const Sandbox place(Backend::kSqlite);
  {
    Runner r(little_memory(place));
    r.run(big_view() + "SELECT count(*) FROM small");
    CHECK(spill_directories(place) == 0);
    CHECK(r.run(sql) == Strings{absl::StrCat(kRows, "\t", kRows * (kRows - 1) / 2)});
    CHECK(spill_directories(place) == 1);
    CHECK(fs::status(home_in(place)).permissions() == fs::perms::owner_all);
  }
  CHECK(spill_directories(place) == 0);
}

TEST_CASE("the next run removes what a killed one spilled, but not what a live one has") {
  const Sandbox place(Backend::kSqlite);
  Strings arguments = {"sql", "-e", big_view() + R"(
    SELECT count(*) FROM (SELECT DISTINCT text FROM big) a;
    SELECT max(a.p * b.p + c.p * d.p) FROM small a, small b, small c, small d)"};
  for (const std::string& setting : little_memory(place))
    arguments.insert(arguments.end(), {"--hiveconf", setting});
  Process endless(place, arguments);
  REQUIRE(eventually([&] { return spill_directories(place) == 1; }));
  const auto left_after_a_run = [&] {
    Runner(little_memory(place)).run("SELECT 1");
    return spill_directories(place);
  };
  CHECK(left_after_a_run() == 1);
  endless.stop(SIGKILL);
  CHECK(spill_directories(place) == 1);
  CHECK(left_after_a_run() == 0);
}

TEST_CASE("nothing is spilled into a directory that others may enter") {
  const Sandbox place(Backend::kSqlite);
  fs::create_directory(home_in(place));
  fs::permissions(home_in(place), fs::perms::all);
  CHECK(Runner(little_memory(place))
            .run(big_view() + "SELECT count(*) FROM (SELECT DISTINCT text FROM big) a") ==
        Strings{absl::StrCat(kRows)});
  CHECK(fs::is_empty(home_in(place)));
  for (const auto& entry : fs::directory_iterator(place.path()))
    CHECK(entry.path() == home_in(place));
}

}  // namespace skep::test
