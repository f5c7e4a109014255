#include "base/log.h"

#include <absl/strings/str_split.h>
#include <fcntl.h>

#include <csignal>

#include "base/file_descriptor.h"
#include "base/settings_monitoring.h"
#include "monitoring/http.h"

namespace skep::test {
namespace {

/// The whole log of a server at which `user` has listed the databases.
Strings log_of(const Strings& settings, const std::string& user) {
  const Sandbox sandbox;
  Server server(sandbox, settings);
  Api api(server.port());
  api.get(&Api::set_ugi, user, {});
  api.get(&Api::get_all_databases);
  server.stop(SIGTERM);
  return absl::StrSplit(server.errors(), '\n', absl::SkipEmpty());
}

/// What this process logs for bytes that a server would not take as a user's name.
std::string entry_for(const std::string& format, const std::string& bytes) {
  constexpr auto kNever = std::chrono::milliseconds::max();
  const Sandbox sandbox(Backend::kSqlite);
  const FileDescriptor usual(::dup(STDERR_FILENO));
  const FileDescriptor file(::creat(sandbox.path("log").c_str(), S_IRUSR | S_IWUSR));
  if (!usual.valid() || !file.valid()) throw std::runtime_error("cannot redirect the log");
  log::configure({.log_format = format, .slow_call = kNever});
  ::dup2(file.get(), STDERR_FILENO);
  log::info("seen", {{"name", bytes}, {"empty", ""}});
  ::dup2(usual.get(), STDERR_FILENO);
  log::configure({.log_format = "text", .slow_call = kNever});
  return read_file(sandbox.path("log"));
}

}  // namespace

TEST_CASE("a call is logged only if it reaches the threshold") {
  CHECK(log_of({"skep.log.slow.call=1h"}, "ann").size() == 1);
  const Strings lines = log_of({"skep.log.slow.call=0"}, "ann");
  REQUIRE(lines.size() == 3);
  CHECK_THAT(lines[2],
             Catch::Matchers::Matches(R"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z warning slow call )"
                                      R"(method=get_all_databases duration_ms=\d+\.\d{3} )"
                                      R"(user=ann address=127\.0\.0\.1)"));
}

TEST_CASE("in a text log a value cannot pass for another field or line") {
  const auto logged = [](const std::string& user) {
    const Strings lines = log_of({"skep.log.slow.call=0"}, user);
    REQUIRE(lines.size() == 3);
    return lines[2];
  };
  CHECK_THAT(logged("a\" address=b\nc\\"),
             EndsWith(R"( user="a\" address=b\nc\\" address=127.0.0.1)"));
  CHECK_THAT(logged("数\u2028量"), ContainsSubstring(R"( user="数\u2028量" )"));
}

TEST_CASE("a JSON log has an object on each line, with a member for each field") {
  const Strings lines = log_of({"skep.log.format=json", "skep.log.slow.call=0"}, "数\"\n");
  REQUIRE(lines.size() == 3);
  CHECK_THAT(Json::parse(lines[0])["message"], StartsWith("serving thrift://"));
  const Json entry = Json::parse(lines[2]);
  CHECK_THAT(entry["time"], EndsWith("Z"));
  CHECK(entry["level"] == "warning");
  CHECK(entry["message"] == "slow call");
  CHECK(entry["method"] == "get_all_databases");
  CHECK(std::stod(entry["duration_ms"].get<std::string>()) > 0);
  CHECK(entry["user"] == "数\"\n");
  CHECK(entry["address"] == "127.0.0.1");
}

TEST_CASE("bytes that are not UTF-8 do no harm to a log") {
  CHECK_THAT(entry_for("text", "a\xC3"), EndsWith(" info seen name=\"a\\303\" empty=\"\"\n"));
  CHECK(Json::parse(entry_for("json", "a\xC3\""))["name"] == "a\uFFFD\"");
}

TEST_CASE("an unknown log format stops the start") {
  const Sandbox sandbox;
  const Outcome outcome = run_skep(sandbox, {"serve", "-p0", "--hiveconf=skep.log.format=xml"});
  CHECK(outcome.status == 1);
  CHECK(outcome.errors == "skep: skep.log.format is 'xml', expected text or json\n");
}

}  // namespace skep::test
