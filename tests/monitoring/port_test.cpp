#include <absl/strings/str_cat.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <csignal>

#include "monitor/monitor.h"
#include "monitoring/http.h"
#include "support/rows.h"
#include "support/wire.h"

namespace skep::test {
namespace {

/// A server in this process, so that a test can give it hooks.
struct Protected {
  Protected(const Sandbox& sandbox, const monitor::Protection& protection)
      : metastore(Settings::from({{"skep.store", sandbox.store()},
                                  {"hive.metastore.warehouse.dir", sandbox.location("warehouse")},
                                  {"skep.http.port", "0"}}),
                  sql::IfMissing::kCreate),
        http(metastore.settings(), protection) {
    http.start(metastore, listener);
  }

  server::Metastore metastore;
  server::Listener listener{"127.0.0.1", 0};
  monitor::Monitor http;
};

/// It signs itself, and serves as the server's, the client's and the authority's.
void make_certificate(const Sandbox& sandbox) {
  Process openssl(sandbox,
                  Process::Other({OPENSSL_PROGRAM, "req", "-x509", "-newkey", "ed25519", "-noenc",
                                  "-subj", "/CN=ann", "-addext", "subjectAltName=IP:127.0.0.1",
                                  "-keyout", "key.pem", "-out", "cert.pem"}));
  REQUIRE(openssl.wait() == 0);
}

}  // namespace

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
  store::lock_counters(*prompt);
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

TEST_CASE("every path but the probes goes through the hook for authentication") {
  const Sandbox sandbox;
  const auto admit = [](const monitor::Credentials& shown) -> monitor::Admission {
    if (shown.authorization == "Bearer broken") throw std::runtime_error("a private reason");
    return {shown.authorization == "Bearer good" && shown.address == "127.0.0.1" &&
                shown.certificate == nullptr,
            {"Negotiate", "Basic realm=\"skep\""}};
  };
  const Protected server(sandbox, {.admit = admit});
  const auto get = [&](const std::string& path, const std::string& token) {
    return fetch(server.http.url() + path,
                 {.headers = {"Authorization: Bearer " + token, "Host: skep.example"}});
  };
  for (const char* path : {"/", "/app.js", "/metrics", "/api/databases", "/api/activity"}) {
    CAPTURE(path);
    CHECK(get(path, "bad").status == 401);
    CHECK(get(path, "good").status == 200);
  }
  CHECK_THAT(get("/healthz/", "bad").headers,
             ContainsSubstring("WWW-Authenticate: Negotiate\r\n") &&
                 ContainsSubstring("WWW-Authenticate: Basic realm=\"skep\"\r\n"));
  CHECK(get("/healthz", "bad").status == 200);
  CHECK(get("/readyz", "bad").status == 200);
  const HttpReply broken = get("/", "broken");
  CHECK(broken.status == 500);
  CHECK_THAT(broken.headers + broken.body, !ContainsSubstring("private"));
}

TEST_CASE("with the hook for TLS the port speaks only HTTPS, and passes on a certificate") {
  const Sandbox sandbox;
  make_certificate(sandbox);
  const std::string certificate = sandbox.path("cert.pem");
  const std::string key = sandbox.path("key.pem");
  const auto configure = [&](SSL_CTX* context) {
    REQUIRE(SSL_CTX_use_certificate_chain_file(context, certificate.c_str()) == 1);
    REQUIRE(SSL_CTX_use_PrivateKey_file(context, key.c_str(), SSL_FILETYPE_PEM) == 1);
    REQUIRE(SSL_CTX_load_verify_file(context, certificate.c_str()) == 1);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  };
  const auto admit = [](const monitor::Credentials& shown) {
    return monitor::Admission{shown.certificate != nullptr};
  };
  const Protected server(sandbox, {configure, admit});
  const std::string& url = server.http.url();
  CHECK_THAT(url, StartsWith("https://"));
  CHECK(fetch(url + "/healthz", {.trusted_certificate = certificate}).status == 200);
  CHECK(fetch(url + "/metrics", {.trusted_certificate = certificate}).status == 401);
  CHECK(fetch(url + "/metrics",
              {.trusted_certificate = certificate, .own_certificate = certificate, .own_key = key})
            .status == 200);
  CHECK(fetch(absl::StrCat("http://127.0.0.1:", server.http.port(), "/healthz")).status == 0);
}

}  // namespace skep::test
