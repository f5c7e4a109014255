#include <filesystem>

#include "security/raw_peer.h"

namespace skep::test {
namespace {

namespace fs = std::filesystem;

Strings as(const std::string& user, const std::string& password) {
  return with_password(user) + Strings{"skep.client.password=" + password};
}

}  // namespace

TEST_CASE("skep passwd adds, changes and removes users, and a running server follows", "[sqlite]") {
  const Sandbox sandbox;
  REQUIRE(run_passwd(sandbox, "alice", "first\r\n").status == 0);
  CHECK(fs::status(sandbox.path("passwords")).permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
  const Server server(sandbox, {"skep.password.file=passwords"});
  CHECK(login_failure(server, as("alice", "first")) == "none");

  sandbox.write("passwords", "# People\n" + read_file(sandbox.path("passwords")));
  fs::permissions(sandbox.path("passwords"), fs::perms::group_read, fs::perm_options::add);
  REQUIRE(run_passwd(sandbox, "bob", " pass wörd ").status == 0);
  REQUIRE(run_passwd(sandbox, "alice", "second\n").status == 0);
  CHECK_THAT(read_file(sandbox.path("passwords")),
             StartsWith("# People\nalice:$y$") && !ContainsSubstring("second"));
  CHECK((fs::status(sandbox.path("passwords")).permissions() & fs::perms::group_read) !=
        fs::perms::none);
  CHECK(login_failure(server, as("alice", "first")) != "none");
  CHECK(login_failure(server, as("alice", "second")) == "none");
  sandbox.write("mine", " pass wörd \n");
  CHECK(login_failure(server, as("bob", "") + Strings{"skep.client.password.file=" +
                                                      sandbox.path("mine").string()}) == "none");

  Client connected(options_for(server, as("alice", "second") + over_http()));
  CHECK(run_skep(sandbox, {"passwd", "passwords", "alice", "--delete"}).status == 0);
  CHECK(login_failure(server, as("alice", "second")) != "none");
  CHECK_THAT(FAILURE(connected.database_names()), EndsWith("wrong user name or password"));
}

TEST_CASE("skep passwd refuses what it cannot store, and changes nothing", "[sqlite]") {
  const Sandbox sandbox;
  password_file(sandbox, {"alice"});
  const std::string before = read_file(sandbox.path("passwords"));
  for (const char* user : {"a:b", "#a", " a", "a\nroot", ""})
    CHECK_THAT(run_passwd(sandbox, user, "x").errors, ContainsSubstring("cannot be a user's name"));
  for (const std::string& password : {std::string(), std::string("a\0b", 3), std::string(600, 'x')})
    CHECK_THAT(run_passwd(sandbox, "bob", password).errors,
               ContainsSubstring("a password must have"));
  CHECK_THAT(run_skep(sandbox, {"passwd", "passwords", "bob", "--delete"}).errors,
             ContainsSubstring("has no user bob"));
  CHECK(read_file(sandbox.path("passwords")) == before);
  sandbox.write("passwords", "<configuration/>\n");
  CHECK_THAT(run_passwd(sandbox, "bob", "x").errors, ContainsSubstring("left untouched"));
}

TEST_CASE("a password file may be untidy, and what is wrong in it admits nobody", "[sqlite]") {
  const Sandbox sandbox;
  const Strings settings = password_file(sandbox, {"alice"});
  std::string line = read_file(sandbox.path("passwords"));
  line.pop_back();
  sandbox.write("passwords", "\xEF\xBB\xBF" + line + " \r\n\r\n  # bob:x\r\n");
  const Server server(sandbox, settings);
  CHECK(login_failure(server, with_password("alice")) == "none");

  for (const char* fault :
       {"bob:in the clear", "bob:", "bob:$1$salt$7Xs0wM1ZV1QbKqkS0mXh2/", "bob"}) {
    sandbox.write("passwords", line + "\n" + fault);
    CHECK_THAT(start_failure(sandbox, settings),
               ContainsSubstring("line 2 of") && !ContainsSubstring(fault));
    CHECK(login_failure(server, with_password("alice")) == "none");
    CHECK(login_failure(server, as("bob", "in the clear")) != "none");
  }
  sandbox.write("passwords", line + "\n" + line);
  CHECK_THAT(start_failure(sandbox, settings), ContainsSubstring("repeats a user"));

  fs::remove(sandbox.path("passwords"));
  CHECK_THAT(start_failure(sandbox, settings), ContainsSubstring("passwords: No such file"));
  for (int i = 0; i < 2; ++i) CHECK(login_failure(server, with_password("alice")) != "none");
  CHECK(times_logged(server, "no password is accepted") == 1);
  sandbox.write("passwords", line);
  CHECK(login_failure(server, with_password("alice")) == "none");
}

TEST_CASE("a wrong password is refused and logged once, without it", "[sqlite]") {
  const Sandbox sandbox;
  const Server server(sandbox, password_file(sandbox, {"alice"}));
  ClientOptions options = options_for(server, as("alice", "hunter2"));
  options.connect_attempts = 3;
  CHECK(FAILURE(Client{options}) == "the metastore refused the login: wrong user name or password");
  CHECK(times_logged(server, "refused a login") == 1);
  // The password of another user, and a password in place of the name.
  CHECK(login_failure(server, as("hunter2", password_of("alice"))) != "none");
  CHECK(login_failure(server, as("alice", "hunter2") + over_http()) != "none");
  CHECK_THAT(RawPeer(server).exchange(sasl_start("PLAIN", std::string("\0alice\0", 7)) +
                                      framed(list_databases())),
             !ContainsSubstring("default"));
  CHECK_THAT(RawPeer(server).exchange(plain_login("alice") + framed(list_databases())),
             ContainsSubstring("default"));
  CHECK_THAT(server.errors(), !ContainsSubstring("hunter2") && !ContainsSubstring("s3cret"));
}

TEST_CASE("no configured secret is printed or given out", "[sqlite]") {
  const Sandbox sandbox;
  const Strings keys = {"hive.metastore.keystore.password", "hive.metastore.truststore.password",
                        "skep.client.password", "skep.client.tls.password"};
  Strings settings;
  for (const std::string& key : keys) settings.push_back(key + "=hunter2");
  CHECK_THAT(run_with(sandbox, {"settings"}, settings).output,
             ContainsSubstring("keystore.password=***") && !ContainsSubstring("hunter2"));
  const Server server(sandbox, settings);
  CHECK(Api(server.port()).get(&Api::get_config_value, keys[0], "unset") == "unset");
  CHECK_THAT(start_failure(sandbox, {keys[0] + "=a${hunter2}"}), !ContainsSubstring("hunter2"));
}

TEST_CASE("a byte-order mark is no part of a password, and an empty file name turns nothing off") {
  const Sandbox sandbox;
  const std::string saved = "\xEF\xBB\xBF" + password_of("etl") + "\r\n";
  REQUIRE(run_passwd(sandbox, "etl", saved).status == 0);
  sandbox.write("mine", saved);
  const Server server(sandbox, {"skep.password.file=" + sandbox.path("passwords").string()});
  CHECK(login_failure(server, with_password("etl")) == "none");
  CHECK(login_failure(server,
                      {"metastore.client.auth.mode=PLAIN", "metastore.client.plain.username=etl",
                       "skep.client.password.file=" + sandbox.path("mine").string()}) == "none");
  CHECK_THAT(run_with(sandbox, {"settings"}, {"skep.password.file="}).errors,
             ContainsSubstring("names no file"));
}

}  // namespace skep::test
