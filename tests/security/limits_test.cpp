#include <catch2/generators/catch_generators.hpp>
#include <list>
#include <random>

#include "security/fixtures/certificates.h"
#include "security/fixtures/kdc.h"
#include "security/raw_peer.h"
#include "server/conversation.h"

namespace skep::test {
namespace {

using namespace std::string_literals;

constexpr const char* kBriefly = "skep.stall.timeout=500ms";

/// Gives its bytes and then the end, and takes whatever is written.
class Script final : public apache::thrift::transport::TVirtualTransport<Script> {
 public:
  explicit Script(std::string_view bytes) { input_.append(bytes); }

  std::uint32_t read(std::uint8_t* bytes, std::uint32_t size) { return input_.take(bytes, size); }
  void write(const std::uint8_t* bytes, std::uint32_t size) { output.append(bytes, bytes + size); }

  std::string output;

 private:
  wire::Backlog input_;
};

}  // namespace

TEST_CASE("field fault: health probes leave no log line and no descriptor, with SASL on",
          "[sqlite]") {
  const Sandbox sandbox;
  const Kdc kdc;
  const Authority authority;
  const bool uses_tls = GENERATE(false, true);
  const Server server(sandbox,
                      kdc.settings() + (uses_tls ? authority.server_settings() : Strings()),
                      kdc.environment());
  const Strings alice = kdc.settings() + (uses_tls ? authority.client_settings() : Strings());
  kdc.log_in("alice");
  CHECK(login_failure(server, alice) == "none");
  const std::string log = server.errors();
  const size_t descriptors = server.open_descriptors();
  for (int i = 0; i < 100; ++i) Wire(server.port()).close();
  if (uses_tls) SecureApi(server, authority.client_settings());  // A probe that shakes hands.
  CHECK(login_failure(server, alice) == "none");
  // Housekeeping may have opened its connections to the store meanwhile.
  CHECK(eventually([&] { return server.open_descriptors() <= descriptors + 4; }));
  CHECK(server.errors() == log);
}

TEST_CASE("field fault: stray bytes close the connection and take no memory, with SASL on",
          "[sqlite]") {
  const Sandbox sandbox;
  const Kdc kdc;
  const Server server(sandbox, kdc.settings() + password_file(sandbox, {"alice"}),
                      kdc.environment());
  kdc.log_in("alice");
  Client client(options_for(server, kdc.settings()));
  CHECK(login_failure(server, with_password("alice")) == "none");
  const double before = server.memory("VmRSS");
  for (const std::string& bytes :
       {"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"s, "\x01\x7f\xff\xff\xff"s,
        "\x01\xff\xff\xff\xff"s, "\x01\0\0\0\x06GSSAPI\x02\x05\0\0\0"s,
        "\x01\0\0\0\x06GSSAPI\x09\0\0\0\0"s, sasl_start("GSSAPI", "junk"),
        sasl_start("DIGEST-MD5", "") + "\x02\0\0\0\x04junk"s,
        plain_login("alice") + "\x7f\xff\xff\xff", post_head({"Content-Length: 2000000000"})}) {
    RawPeer peer(server);
    peer.send(bytes);
    CHECK_THAT(peer.drain(), !ContainsSubstring("get_all_databases"));
  }
  std::list<RawPeer> stalled;
  for (int i = 0; i < 20; ++i) {
    stalled.emplace_back(server).send(plain_login("alice") + wire::length_prefix(90'000'000) +
                                      "\x80");
    stalled.emplace_back(server).send(
        post_head({"Authorization: " + basic("alice"), "Content-Length: 90000000"}) + "\x80");
  }
  CHECK(login_failure(server, kdc.settings()) == "none");
  CHECK(client.database_names() == Strings{"default"});
  if (kMeasuresMemory) CHECK(server.memory("VmRSS") < before + 16);
}

TEST_CASE("messages are limited, tightly before a login", "[sqlite]") {
  const Sandbox sandbox;
  const Server server(sandbox, password_file(sandbox, {"alice"}) +
                                   Strings{"skep.login.max.message.size=1KB",
                                           "metastore.server.max.message.size=100KB"});
  RawPeer(server).exchange(sasl_start("PLAIN", std::string(1025, 'x')));
  CHECK(times_logged(server, "a SASL message is larger than 1024 bytes") == 1);
  RawPeer(server).exchange(post(list_databases(), {"Cookie: " + std::string(1025, 'x')}));
  CHECK(times_logged(server, "an HTTP header is larger than 1024 bytes") == 1);

  for (const Strings& login : {with_password("alice"), with_password("alice") + over_http()}) {
    Client client(options_for(server, login));
    hms::Table table = sample_table("default", "t");
    table.parameters["large"] = std::string(110'000, 'x');
    CHECK(FAILURE(client.create_table(table)) != "none");
    table.parameters["large"].resize(90'000);
    client.create_table(table);
    client.drop_table("default", "t");
  }
  CHECK(times_logged(server, "is larger than 10") == 4);
}

TEST_CASE("connections past the limit are closed, and logged once", "[sqlite]") {
  const Sandbox sandbox;
  const Server server(sandbox, {"skep.connections.max=2"});
  Wire first(server.port());
  Wire second(server.port());
  first.call(list_databases());
  second.call(list_databases());
  for (int i = 0; i < 5; ++i) CHECK(RawPeer(server).exchange(list_databases()).empty());
  CHECK(times_logged(server, "skep.connections.max") == 1);
  CHECK(is_success(first.call(list_databases())));
  second.close();
  CHECK(eventually([&] { return login_failure(server, {}) == "none"; }));
}

TEST_CASE("a request that stalls or trickles is closed, and an idle connection is not",
          "[sqlite]") {
  const Sandbox sandbox;
  const Server server(sandbox, {kBriefly});
  Wire unused(server.port());
  Api idle(server.port());
  SecureApi idle_http(server, over_http());
  idle.get(&Api::get_all_databases);
  idle_http.get(&Api::get_all_databases);

  const std::string call = list_databases();
  std::list<RawPeer> stalled;
  for (const std::string& bytes :
       {call.substr(0, 9), call + call.substr(0, 9), framed(call).substr(0, 2),
        post(call).substr(0, 30), post_head({"Content-Length: 9"})})
    stalled.emplace_back(server).send(bytes);
  for (RawPeer& peer : stalled) peer.drain();
  RawPeer trickling(server);
  trickling.send(request(&Api::send_get_database, std::string(100'000, 'x')).substr(0, 100));
  CHECK(eventually([&] { return !trickling.send("x"); }));
  CHECK(times_logged(server, "it stalled within") == stalled.size() + 1);

  CHECK(is_success(unused.call(call)));
  CHECK(idle.get(&Api::get_all_databases) == idle_http.get(&Api::get_all_databases));
}

TEST_CASE("a handshake or login that stalls is closed, and so is a stranger who is silent",
          "[sqlite]") {
  const Sandbox sandbox;
  const Authority authority;
  const Strings settings = password_file(sandbox, {"alice"}) + Strings{"skep.stall.timeout=2s"};
  const Server server(sandbox, settings);
  const Server tls_server(sandbox, settings + authority.server_settings());
  SecureApi idle(tls_server, authority.client_settings() + with_password("alice"));

  RawPeer silent(server);
  RawPeer logging_in(server);
  RawPeer shaking_hands(tls_server);
  logging_in.send(plain_login("alice").substr(0, 12));
  shaking_hands.send("\x16\x03\x01\x02\x00\x01"s);
  for (RawPeer* peer : {&silent, &logging_in, &shaking_hands}) CHECK(peer->drain().empty());
  CHECK(times_logged(server, "closed the connection") == 1);
  CHECK(times_logged(tls_server, "it stalled") == 1);
  CHECK(idle.get(&Api::get_all_databases) == Strings{"default"});
}

TEST_CASE("a client that does not read its replies is closed", "[sqlite]") {
  Fixture fixture({"skep.stall.timeout=2s"});
  hms::Table table = sample_table("db", "t");
  table.parameters["large"] = std::string(1'000'000, 'x');
  fixture.api.create(table);
  RawPeer deaf(fixture.server);
  for (int i = 0; i < 100; ++i) deaf.send(request(&Api::send_get_table, "db", "t"));
  CHECK(times_logged(fixture.server, "it stalled in reading a reply") == 1);
}

TEST_CASE("damaged logins get nobody in, and can be played in memory", "[sqlite]") {
  const Sandbox sandbox;
  LocalLogins logins(sandbox, password_file(sandbox, {"alice"}));
  const server::Gate gate(logins.metastore);
  const auto is_answered = [&](const std::string& bytes) {
    const auto script = std::make_shared<Script>(bytes);
    server::StallClock clock({});
    server::converse(gate, script, {"memory"}, clock);
    return script->output.find("default") != std::string::npos;
  };
  const std::string login = plain_login("alice");
  const std::string call = framed(list_databases());
  CHECK(is_answered(login + call));
  std::mt19937 random(3);
  for (size_t position = 0; position < login.size(); ++position) {
    std::string damaged = login;
    damaged[position] = static_cast<char>(damaged[position] + 4 + random() % 200);
    CHECK_FALSE(is_answered(damaged + call));
  }
}

}  // namespace skep::test
