#include <absl/strings/str_cat.h>

#include <catch2/generators/catch_generators.hpp>
#include <cstdlib>

#include "mock_hive.h"

namespace skep::test {
namespace {

using namespace std::chrono_literals;

/// As Notepad saves it: a byte order mark, CRLF, and white space around names and values.

ClientOptions options_from(const Parameters& properties) {
  const Sandbox sandbox;
  sandbox.write("hive-site.xml", site_file(properties));
  return site_options(read_site_file(sandbox.path("hive-site.xml")));
}

/// What the example prints when the sandbox's `my conf` is its HIVE_CONF_DIR.
Outcome run_example(const Sandbox& sandbox, const std::string& arguments = "") {
  const std::string command =
      absl::StrCat("cd '", sandbox.path().string(), "' && HIVE_CONF_DIR='my conf' '", SKEP_EXAMPLE,
                   "' ", arguments, " >example.out 2>example.err");
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
  return {WEXITSTATUS(status), read_file(sandbox.path("example.out")),
          read_file(sandbox.path("example.err"))};
}

}  // namespace

TEST_CASE("the client reads Hive's keys, in both spellings") {
  const ClientOptions options = options_from({
      {"host", "one"},
      {"metastore.thrift.uris", "thrift://${host}:1,\r\n thrift://two:2"},
      {"hive.metastore.client.socket.timeout", "90"},
      {"metastore.client.connection.timeout", "2 Min"},
      {"hive.metastore.client.connect.retry.delay", "250ms"},
      {"hive.metastore.connect.retries", "24"},
      {"hive.metastore.failure.retries", "0"},
      {"hive.metastore.thrift.framed.transport.enabled", "TRUE"},
      {"metastore.thrift.compact.protocol.enabled", "true"},
      {"hive.metastore.execute.setugi", "false"},
      {"metastore.catalog.default", "spark"},
      {"hive.metastore.batch.retrieve.max", ""},
      {"hive.metastore.sasl.enabled", "false"},
      {"hive.exec.scratchdir", "${system:java.io.tmpdir}"},
  });
  CHECK(options.uris == "thrift://one:1,\n thrift://two:2");
  CHECK(options.call_timeout == 90s);
  CHECK(options.connect_timeout == 2min);
  CHECK(options.retry_delay == 250ms);
  CHECK(options.connect_attempts == 24);
  CHECK(options.call_retries == 0);
  CHECK((options.framed_transport && options.compact_protocol && !options.send_user));
  CHECK(options.catalog == "spark");
  CHECK(options.batch_size == ClientOptions().batch_size);
  CHECK(options.settings.empty());
}

TEST_CASE("the client names a bad value in a site file, and refuses to drop protection") {
  const auto [key, value, kind] = GENERATE(table<std::string, std::string, ErrorKind>({
      {"hive.metastore.client.socket.timeout", "soon", ErrorKind::kInvalidInput},
      {"hive.metastore.client.socket.timeout", "-1s", ErrorKind::kInvalidInput},
      {"hive.metastore.connect.retries", "3x", ErrorKind::kInvalidInput},
      {"hive.metastore.client.capability.check", "no", ErrorKind::kInvalidInput},
      {"hive.metastore.sasl.enabled", "yes", ErrorKind::kInvalidInput},
      {"metastore.use.SSL", "on", ErrorKind::kInvalidInput},
      {"metastore.use.ssl", "true", ErrorKind::kInvalidInput},
      {"metastore.client.auth.mode", "LDAP", ErrorKind::kInvalidInput},
      {"metastore.client.thrift.transport.mode", "grpc", ErrorKind::kInvalidInput},
      {"skep.client.pasword", "x", ErrorKind::kInvalidInput},
  }));
  const Parameters properties = {{key, value}};
  CHECK(KIND(options_from(properties)) == kind);
  CHECK_THAT(FAILURE(options_from(properties)), ContainsSubstring("hive-site.xml: " + key));
}

TEST_CASE("the capability check is turned off from the site file, with the address in code") {
  const MockHive hive;
  const Sandbox sandbox;
  sandbox.write("my conf/hive-site.xml",
                site_file({{"hive.metastore.client.capability.check", "false"},
                           {"hive.metastore.execute.setugi", "false"}}));
  run_example(sandbox, hive.uri());
  // Once as it connects, and once by the example's own call.
  CHECK(hive.diary().at(0) == "set hive.metastore.client.capability.check=false");
  CHECK(hive.count("setMetaConf") == 2);
}

TEST_CASE_METHOD(Fixture, "the example finds Skep through hive-site.xml") {
  sandbox.write("my conf/hive-site.xml", site_file({}));
  CHECK_THAT(run_example(sandbox).errors, ContainsSubstring("no metastore address was given"));

  sandbox.write("my conf/hive-site.xml", site_file({{"hive.metastore.uris", server.uri()}}));
  const Outcome outcome = run_example(sandbox);
  CHECK(outcome.errors.empty());
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, StartsWith("column orders.id bigint\n"
                                        "column orders.item string\n"
                                        "partition 2024-01-02\n"
                                        "partition 2024-01-03\n"
                                        "version 2\n"
                                        "distinct id 42\n"
                                        "event CREATE_DATABASE\n") &&
                                 EndsWith("event DROP_DATABASE\n"));
}

TEST_CASE_METHOD(Fixture, "ls and show see insert-only tables") {
  hms::Table table = sample_table("db", "t", {column("day", "string")});
  table.parameters = {{"transactional", "true"}, {"transactional_properties", "insert_only"}};
  api.create_table(table);
  api.add(table, {"1"});
  CHECK_THAT(skep({"show", "db.t"}).output, ContainsSubstring("insert_only"));
  CHECK_THAT(run_skep(sandbox, {"show", "db.t", "--uri", server.uri()}).output,
             ContainsSubstring("insert_only"));
  CHECK(skep({"ls", "db.t"}).output == "day=1\n");
}

}  // namespace skep::test
