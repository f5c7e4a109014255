#include <absl/strings/str_split.h>

#include <csignal>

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
  CHECK_THAT(logged("a\xC3"), ContainsSubstring(R"( user="a\303" )"));
}

TEST_CASE("a JSON log has an object on each line, whatever bytes a client sends") {
  const Strings lines = log_of({"skep.log.format=json", "skep.log.slow.call=0"}, "数\"\n\xFF");
  REQUIRE(lines.size() == 3);
  CHECK_THAT(Json::parse(lines[0])["message"], StartsWith("serving thrift://"));
  const Json entry = Json::parse(lines[2]);
  CHECK_THAT(entry["time"], EndsWith("Z"));
  CHECK(entry["level"] == "warning");
  CHECK(entry["message"] == "slow call");
  CHECK(entry["method"] == "get_all_databases");
  CHECK(std::stod(entry["duration_ms"].get<std::string>()) > 0);
  CHECK(entry["user"] == "数\"\n\uFFFD");
  CHECK(entry["address"] == "127.0.0.1");
}

TEST_CASE("an unknown log format stops the start") {
  const Sandbox sandbox;
  const Outcome outcome = run_skep(sandbox, {"serve", "-p0", "--hiveconf=skep.log.format=xml"});
  CHECK(outcome.status == 1);
  CHECK(outcome.errors == "skep: skep.log.format is 'xml', expected text or json\n");
}

}  // namespace skep::test
