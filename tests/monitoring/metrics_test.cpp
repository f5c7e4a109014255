#include "base/metrics.h"

#include <absl/strings/str_replace.h>

#include <catch2/catch_approx.hpp>
#include <thread>

#include "monitor/series.h"
#include "monitoring/http.h"
#include "support/lock_request.h"
#include "support/rows.h"
#include "support/wire.h"

namespace skep::test {

using namespace std::chrono_literals;

TEST_CASE_METHOD(Monitored, "calls, errors and latency are counted by method") {
  api.get(&Api::get_database, "db");
  api.get(&Api::get_database, "db");
  CHECK_THROWS(api.get(&Api::get_database, "none"));
  CHECK(reaches(R"(skep_calls_total{method="get_database"})", 3));
  CHECK(reaches(R"(skep_call_errors_total{method="get_database"})", 1));
  CHECK(series(R"(skep_call_errors_total{method="create_database"})") == 0);
  CHECK(series(R"(skep_call_duration_seconds_bucket{method="get_database",le="+Inf"})") == 3);
  CHECK(series(R"(skep_call_duration_seconds_sum{method="get_database"})") > 0);
  CHECK_THAT(get("/metrics").headers, ContainsSubstring("text/plain; version=0.0.4"));
}

TEST_CASE_METHOD(Monitored, "unknown methods share one label") {
  Wire wire(server.port());
  const std::string known = request(&Api::send_get_all_databases);
  for (const char* word : {"foo", "bar"}) wire.call(absl::StrReplaceAll(known, {{"get", word}}));
  CHECK(reaches(R"(skep_call_errors_total{method="unknown"})", 2));
  CHECK_THAT(get("/metrics").body, !ContainsSubstring("all_databases"));
}

TEST_CASE_METHOD(Monitored, "the cache's hits, misses and size are reported") {
  CHECK(series("skep_cache_bytes") == 0);
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  api.table("db", "t");
  api.table("db", "t");
  CHECK(series(R"(skep_cache_misses_total{kind="reply"})") == 1);
  CHECK(series(R"(skep_cache_hits_total{kind="reply"})") == 2);
  api.get(&Api::get_partitions, "db", "t", kAll);
  api.get(&Api::get_partitions, "db", "t", kAll);
  CHECK(series(R"(skep_cache_misses_total{kind="index"})") >= 1);
  CHECK(series(R"(skep_cache_hits_total{kind="index"})") == 1);
  CHECK(series("skep_cache_bytes") > 0);
  CHECK(series("skep_cache_limit_bytes") > series("skep_cache_bytes"));
}

TEST_CASE_METHOD(Monitored, "open connections are counted") {
  {
    const Api second(server.port());
    CHECK(reaches("skep_connections", 2));
  }
  CHECK(reaches("skep_connections", 1));
}

TEST_CASE_METHOD(Monitored, "transactions and commits are counted, and a refusal is no failure") {
  const Strings names = {R"(skep_store_transactions_total{kind="read"})",
                         R"(skep_store_transactions_total{kind="write"})",
                         "skep_store_commit_duration_seconds_count"};
  const std::string before = get("/metrics").body;
  api.create(sample_table("db", "t"));
  CHECK_THROWS(api.get(&Api::check_lock, hms::CheckLockRequest()));
  for (const std::string& name : names) CHECK(series(name) > series_in(before, name));
  CHECK(series(R"(skep_store_failures_total{kind="read"})") == 0);
  CHECK(series(R"(skep_store_failures_total{kind="write"})") == 0);
}

TEST_CASE_METHOD(Monitored,
                 "a store that fails is counted, and the server is not ready meanwhile") {
  const Prompt prompt(sandbox);
  const auto rename = [&](const std::string& from, const std::string& to) {
    prompt->begin_write();
    prompt.run("ALTER TABLE " + from + " RENAME TO " + to + ";");
    prompt->commit();
  };
  rename("skep_state", "hidden_state");
  rename("skep_changes", "hidden_changes");
  const HttpReply unready = get("/readyz");
  CHECK(unready.status == 503);
  CHECK(unready.body == "not ready\n");
  CHECK(get("/healthz").status == 200);
  CHECK_THROWS(api.get(&Api::lock, lock_request("db", "t")));
  CHECK_THROWS(api.get(&Api::get_database, "db"));
  CHECK(series(R"(skep_store_failures_total{kind="write"})") >= 1);
  CHECK(series(R"(skep_store_failures_total{kind="read"})") >= 1);
  rename("hidden_state", "skep_state");
  rename("hidden_changes", "skep_changes");
  CHECK(eventually([&] { return get("/readyz").status == 200; }));
}

TEST_CASE("one line times an operation on storage, and sees it fail") {
  const auto operation = [](bool fails) {
    const auto timer = metrics::time_storage("sample", "list");
    if (fails) throw std::runtime_error("no such bucket");
  };
  operation(false);
  CHECK_THROWS(operation(true));
  metrics::time_storage("sample", "list").note_failure();
  const std::string text = monitor::prometheus_text({}, 0);
  const std::string labels = R"({scheme="sample",operation="list"})";
  CHECK(series_in(text, "skep_storage_operations_total" + labels) == 3);
  CHECK(series_in(text, "skep_storage_operation_errors_total" + labels) == 2);
  CHECK(series_in(text, "skep_storage_operation_duration_seconds_count" + labels) == 3);
}

TEST_CASE("timings lose nothing between threads, and a bucket includes its bound") {
  metrics::Timings timings;
  std::vector<std::jthread> threads(2 * metrics::kStripes);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 1000; ++i) timings.record(10us, i == 0);
    });
  }
  threads.clear();
  const metrics::Totals quick = timings.totals();
  CHECK(quick.buckets[1] == 16'000);
  CHECK(quick.errors == 16);
  CHECK(quick.nanoseconds == 160'000'000);
  CHECK(quick.quantile(0.5) == Catch::Approx(7.5e-6));

  timings.record(1h, false);
  const metrics::Totals added = timings.totals().since(quick);
  CHECK(added.count() == 1);
  CHECK(added.buckets.back() == 1);
  CHECK(added.quantile(0.99) == Catch::Approx(60));
}

}  // namespace skep::test
