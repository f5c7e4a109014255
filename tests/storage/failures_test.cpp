// An object store that is slow, cut off or unwilling.

#include <catch2/generators/catch_generators.hpp>
#include <future>

#include "on_s3.h"

namespace skep::test {
namespace {

/// Makes a call on a connection of its own.
std::future<std::string> meanwhile(const OnS3& on, const std::function<void(Api&)>& call) {
  return std::async(std::launch::async, [port = on.server->port(), call] {
    Api api(port);
    try {
      return FAILURE(call(api));
    } catch (const std::exception& lost) {
      return std::string(lost.what());
    }
  });
}

/// Serves until so many requests with `action` have come, and then gives all the same `verdict`.
MockS3::Rule after(int count, const std::string& action, Verdict verdict) {
  return [=, seen = 0](const MockS3::Request& request) mutable {
    if (request.action == action) ++seen;
    return seen > count ? verdict : Verdict::kServe;
  };
}

}  // namespace

TEST_CASE_METHOD(OnS3,
                 "field fault: a rename on S3 that is cut off leaves one name with every file") {
  const hms::Table table = api->create(sample_table("db", "t"));
  const Strings files = fill("b/db/t", 200);
  const auto rename = [&](Api& own) { own.rename(table, "db", "u"); };

  SECTION("the store goes away among the copies") {
    s3.on_request(after(100, "copy", Verdict::kCut));
    CHECK_THAT(FAILURE(rename(*api)), StartsWith("Meta: cannot move s3a://b/db/t to s3a://b/db/u"));
    CHECK(tables() == Strings{"t"});
    CHECK(s3.files("b/db/t") == files);
    s3.on_request({});
    rename(*api);
  }
  SECTION("the store goes away before the old files are deleted") {
    s3.on_request(after(0, "delete many", Verdict::kCut));
    rename(*api);
    s3.on_request({});
  }
  SECTION("the server dies") {
    const bool is_committed = GENERATE(false, true);
    s3.on_request(is_committed ? after(0, "delete many", Verdict::kStall)
                               : after(100, "copy", Verdict::kStall));
    auto lost = meanwhile(*this, rename);
    REQUIRE(eventually([&] { return s3.stalled() > 0; }));
    server->kill();
    CHECK(lost.get() != "none");
    answer("", Verdict::kCut);
    REQUIRE(eventually([&] { return s3.stalled() == 0; }));
    s3.on_request({});
    start();
    CHECK(s3.files("b/db").size() == files.size());
    CHECK((FAILURE(rename(*api)) == "none") == !is_committed);
  }
  CHECK(tables() == Strings{"u"});
  CHECK(api->table("db", "u").sd.location == "s3a://b/db/u");
  CHECK(s3.files("b/db/u") == files);
  CHECK(eventually([&] { return !s3.has("b/db/t"); }));
}

TEST_CASE_METHOD(OnS3, "a rename on S3 follows what is written and deleted while it copies") {
  const hms::Table table = api->create(sample_table("db", "t"));
  fill("b/db/t", 2);
  s3.on_request([](const MockS3::Request& request) {
    return request.object == "b/db/u/part-1" ? Verdict::kStall : Verdict::kServe;
  });
  auto renamed = meanwhile(*this, [&](Api& own) { own.rename(table, "db", "u"); });
  REQUIRE(eventually([&] { return s3.stalled() > 0 && s3.has("b/db/u/part-0"); }));
  s3.put("b/db/t/late");
  s3.erase("b/db/t/part-0");
  s3.on_request({});
  CHECK(renamed.get() == "none");
  CHECK(s3.files("b/db") == Strings{"u/late", "u/part-1"});
}

TEST_CASE_METHOD(OnS3,
                 "field fault: 100,000 objects are not listed, and a comment needs no store") {
  fill("b/many", 100'000);
  hms::Table many = api->create(at(external(sample_table("db", "many")), "s3a://b/many"));
  CHECK_FALSE(many.parameters.contains("numFiles"));

  answer("", Verdict::kStall);
  many.parameters["comment"] = "changed";
  api->alter(many);
  CHECK(api->table("db", "many") == many);
  s3.on_request({});
  server.reset();
  CHECK(s3.requests("list") < 50);  // Of the 100 pages.
}

TEST_CASE("a slow drop goes on in the background, and only its path waits for it") {
  OnS3 on({"skep.storage.move.wait=0", "skep.storage.timeout=1m"});
  const hms::Table table = on.api->create(sample_table("db", "t"));
  on.fill("b/db/t", 50);
  on.answer("copy", Verdict::kStall);
  on.api->drop(table);
  REQUIRE(eventually([&] { return on.s3.stalled() > 1; }));  // The copies run side by side.
  on.api->create(sample_table("db", "other"));

  // As an engine does for CREATE TABLE AS.
  on.s3.put("b/db/t/next");
  auto created = meanwhile(on, [](Api& own) { own.create(sample_table("db", "t")); });
  CHECK(created.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout);
  on.s3.on_request({});
  CHECK(created.get() == "none");
  CHECK(on.s3.files("b/db/t") == Strings{"next"});
  CHECK(on.s3.files("b/.skep-trash").size() == 50);
}

TEST_CASE_METHOD(OnS3, "a drop that the store cuts short is finished when it is back") {
  const hms::Table table = api->create(sample_table("db", "t"));
  const Strings files = fill("b/db/t", 50);
  s3.on_request(after(20, "copy", Verdict::kCut));
  api->drop(table);
  CHECK(s3.files("b/db/t") == files);
  if (GENERATE(false, true)) {
    server.reset();
    settings.emplace_back("skep.storage.move.wait=0");
    start();  // It does not need the store.
    CHECK(tables().empty());
  }
  s3.on_request({});
  CHECK(eventually([&] { return !s3.has("b/db/t"); }));
  CHECK(skep({"undrop", "db.t"}).status == 0);
  CHECK(s3.files("b/db/t") == files);
}

TEST_CASE_METHOD(OnS3, "what the store will not copy is not deleted, and its path is free again") {
  const hms::Table table = api->create(sample_table("db", "t"));
  const Strings files = fill("b/db/t", 5);
  s3.on_request([](const MockS3::Request& request) {
    return request.action == "copy" && request.object.ends_with("-3") ? Verdict::kRefuse
                                                                      : Verdict::kServe;
  });
  CHECK_THAT(FAILURE(truncate("t")), ContainsSubstring("ACCESS_DENIED"));
  api->drop(table);
  CHECK_THAT(server->errors(), ContainsSubstring("the files stay where they are"));
  CHECK(s3.files("b").size() == files.size());
  CHECK(skep({"undrop", "db.t"}).status == 0);
  CHECK(s3.files("b/db/t") == files);
}

TEST_CASE_METHOD(OnS3, "a truncate whose files cannot be deleted says so") {
  api->create(sample_table("db", "t"));
  const Strings files = fill("b/db/t", 2);
  answer("delete many", Verdict::kRefuse);
  CHECK_THAT(FAILURE(truncate("t")), ContainsSubstring("could not be deleted"));
  CHECK(s3.files("b/db/t") == files);
}

TEST_CASE("a silent bucket holds up only the calls that need it") {
  std::vector<std::future<std::string>> waiting;  // First, so that a failure ends their wait.
  OnS3 on({"skep.storage.timeout=1m"});
  const hms::Table there = on.api->create(sample_table("db", "there"));
  on.s3.on_request([](const MockS3::Request& request) {
    return request.object.starts_with("b/") ? Verdict::kStall : Verdict::kServe;
  });
  waiting.reserve(40);
  for (int i = 0; i < 40; ++i) {
    waiting.push_back(
        meanwhile(on, [i](Api& own) { own.create(sample_table("db", "t" + std::to_string(i))); }));
  }
  REQUIRE(eventually([&] { return on.s3.stalled() >= 32; }));
  CHECK(on.api->table("db", "there") == there);
  on.api->drop(on.api->create(sample_table("default", "local")));
  on.api->drop(on.api->create(at(sample_table("db", "far"), "s3a://far/t")));
  CHECK(on.s3.stalled() >= 32);
  on.s3.on_request({});
  for (auto& call : waiting) CHECK(call.get() == "none");
}

TEST_CASE_METHOD(OnS3, "a call on a silent store gives up, and changes nothing") {
  const hms::Table table = api->create(sample_table("db", "t"));
  settings.emplace_back("skep.storage.timeout=300ms");
  start();
  answer("", Verdict::kStall);
  CHECK_THAT(FAILURE(api->create(sample_table("db", "u"))),
             StartsWith("Meta: cannot look at s3a://b/db/u: "));
  CHECK_THAT(FAILURE(api->drop(table)), StartsWith("Meta: cannot look at s3a://b/db/t: "));
  CHECK(tables() == Strings{"t"});
}

TEST_CASE_METHOD(OnS3, "no key shows in an error, the log or the settings") {
  const hms::Table table = api->create(sample_table("db", "t"));
  fill("b/db/t", 1);
  answer("copy", Verdict::kRefuse);
  std::string shown = FAILURE(api->rename(table, "db", "u"));
  CHECK_THAT(shown, ContainsSubstring("Credential=***/"));
  api->drop(table);
  for (const std::string scheme : {"s3a", "gs", "abfs", "hdfs", "oss"}) {
    const std::string location = scheme + "://" + kAccessKey + ":" + kSecretKey + "@b/p";
    const std::string failure = FAILURE(api->create_database(sample_database("x", location)));
    CHECK_THAT(failure, StartsWith("Meta: "));
    shown += failure;
  }
  shown += FAILURE(api->get(&Api::get_config_value, "fs.s3a.secret.key", ""));
  shown += server->errors() + server->output() + skep({"settings"}).output;
  CHECK_THAT(shown, !ContainsSubstring(kAccessKey) && !ContainsSubstring("hush"));
}

}  // namespace skep::test
