#include <sys/socket.h>

#include <csignal>

#include "monitor/monitor.h"
#include "monitoring/http.h"
#include "security/fixtures/certificates.h"
#include "security/fixtures/logins.h"
#include "support/lock_request.h"
#include "support/rows.h"
#include "support/wire.h"

namespace skep::test {

TEST_CASE_METHOD(Monitored, "the port serves probes and the page, and nothing that writes") {
  CHECK(get("/healthz").body == "ok\n");
  CHECK(get("/readyz").body == "ready\n");
  const HttpReply page = get("/");
  CHECK_THAT(page.body, StartsWith("<!doctype html>"));
  CHECK_THAT(page.headers, ContainsSubstring("Content-Security-Policy: default-src 'none';") &&
                               !ContainsSubstring("unsafe") && ContainsSubstring("nosniff"));
  CHECK_THAT(get("/app.js").headers, ContainsSubstring("text/javascript"));
  CHECK(get("/%2E%2E/catalog.db").status == 404);
  CHECK(fetch(url + "/api/locks", {.body = "release=1"}).status == 405);
}

TEST_CASE("there is no HTTP unless it is asked for, and a bad or busy port stops the start") {
  const Monitored first;
  const Sandbox sandbox(Backend::kSqlite);
  const auto start = [&](const std::string& port) {
    return run_skep(sandbox, {"serve", "-p0", "--store=sqlite:new.db", "--http-port=" + port});
  };
  CHECK(start("70000").errors ==
        "skep: the HTTP port is '70000', expected a port from 0 to 65535\n");
  CHECK_THAT(start(first.url.substr(first.url.rfind(':') + 1)).errors,
             StartsWith("skep: cannot listen for HTTP on 127.0.0.1:") && EndsWith("in use\n"));
  CHECK_FALSE(sandbox.has("new.db"));
  CHECK_THAT(Server(sandbox).errors(), !ContainsSubstring("http"));
}

TEST_CASE_METHOD(Monitored, "a server that is finishing its last call is alive but not ready") {
  Wire wire(server.port());
  wire.call(request(&Api::send_get_all_databases));
  const Prompt prompt(sandbox);
  prompt->begin_write();
  store::lock_counters(*prompt).get();
  wire.send(request(&Api::send_lock, lock_request("db", "t")));
  ::kill(server.id(), SIGTERM);
  CHECK(eventually([&] { return get("/readyz").status == 503; }));
  CHECK(get("/healthz").status == 200);
  prompt->rollback();
  CHECK(is_success(wire.receive().value()));
  CHECK(server.wait() == 0);
}

TEST_CASE_METHOD(Monitored, "on loopback without authentication, another site's name is refused") {
  const auto status = [&](const std::string& host, const std::string& path = "/api/databases") {
    return fetch(url + path, {.headers = {"Host: " + host}}).status;
  };
  for (const char* own : {"localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]:9"})
    CHECK(status(own) == 200);
  for (const char* other : {"a.example", "localhost.a.example:80", "127.0.0.1.a.example", "[::1"})
    CHECK(status(other) == 403);
  CHECK(status("a.example", "/") == 403);
  CHECK(status("a.example", "/metrics") == 403);
  CHECK(status("a.example", "/healthz") == 200);
}

TEST_CASE_METHOD(Monitored, "a request that is too large is refused") {
  CHECK(get("/?" + std::string(10'000, 'x')).status == 414);
  CHECK(fetch(url, {.headers = {"Authorization: " + std::string(20'000, 'x')}}).status == 200);
  CHECK(fetch(url, {.headers = Strings(8, "Filler: " + std::string(10'000, 'x'))}).status != 200);
  CHECK(get("/healthz").status == 200);
}

TEST_CASE("a request that trickles in is cut off, and an idle client does not hold up a stop") {
  const auto answer = [](const monitor::Request&) { return monitor::Response(); };
  monitor::HttpServer hasty({.host = "127.0.0.1", .time_limit = std::chrono::milliseconds(50)});
  hasty.start(answer);
  const auto slow = open_socket(hasty.port());
  size_t sent = 0;
  CHECK(eventually([&] { return ++sent, ::send(slow->getSocketFD(), "G", 1, MSG_NOSIGNAL) < 0; }));
  CHECK(sent < 8000);  // So it was not for its size.

  std::optional<monitor::HttpServer> patient;
  patient.emplace(monitor::HttpServer::Options{"127.0.0.1", 0, {}, std::chrono::hours(1)});
  patient->start(answer);
  const auto idle = open_socket(patient->port());
  CHECK(fetch(patient->url()).status == 200);
  patient.reset();
  CHECK_FALSE(idle->peek());
}

TEST_CASE("with logins on, every path but the probes needs one") {
  const Sandbox sandbox;
  const Server server(sandbox, password_file(sandbox, {"etl"}) + Strings{"skep.http.port=0"});
  const auto get = [&](const std::string& path, const std::string& authorization) {
    return fetch(http_url(server) + path,
                 {.headers = {"Authorization: " + authorization, "Host: skep.example"}});
  };
  for (const char* path : {"/", "/app.js", "/metrics", "/api/databases", "/api/activity"}) {
    CAPTURE(path);
    for (const std::string& wrong : {basic("other"), std::string("Bearer x"), std::string()})
      CHECK(get(path, wrong).status == 401);
    CHECK(get(path, basic("etl")).status == 200);
  }
  CHECK_THAT(get("/healthz/", "").headers, ContainsSubstring("WWW-Authenticate: Basic realm="));
  CHECK(get("/healthz", "").status == 200);
  CHECK(get("/readyz", "").status == 200);
}

TEST_CASE("with TLS on, the port speaks only HTTPS, and a certificate can log in") {
  const Sandbox sandbox;
  const Authority authority;
  authority.issue("etl");
  const Server server(sandbox, authority.asking_server_settings() +
                                   Strings{"skep.http.port=0", "skep.tls.client.login=true",
                                           "skep.tls.client.required=false"});
  const std::string url = http_url(server);
  REQUIRE_THAT(url, StartsWith("https://"));
  HttpOptions options{.trusted_certificate = authority.path("ca.crt")};
  CHECK(fetch(url + "/healthz", options).status == 200);
  CHECK(fetch(url + "/metrics", options).status == 401);
  options.own_certificate = authority.path("etl.crt");
  options.own_key = authority.path("etl.key");
  CHECK(fetch(url + "/metrics", options).status == 200);
  CHECK(fetch("http" + url.substr(url.find(':')) + "/healthz").status == 0);
}

}  // namespace skep::test
