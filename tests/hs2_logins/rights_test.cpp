#include <catch2/generators/catch_generators.hpp>

#include "hs2_logins/front_door.h"

namespace skep::test {
namespace {

Strings as_client_of(const Server& metastore) { return {"metastore.uris=" + metastore.uri()}; }

Strings trusting_hive(const Sandbox& sandbox) {
  return password_file(sandbox, {"hive"}) +
         Strings{"hadoop.proxyuser.hive.users=alice,bob", "hadoop.proxyuser.hive.hosts=*"};
}

}  // namespace

TEST_CASE("callers of HiveServer2 own what they create, and change nothing else") {
  const Sandbox sandbox;
  const bool is_remote = GENERATE(false, true);
  const Server metastore(sandbox, trusting_hive(sandbox));
  const FrontDoor server(
      sandbox, hiveserver2_passwords(sandbox, {"alice", "bob"}) +
                   (is_remote ? as_client_of(metastore) + with_password("hive") : Strings{}));
  Visit alice(server, with_password("alice"));
  Visit bob(server, with_password("bob"));
  alice.run("CREATE TABLE notes (line STRING)");
  alice.run("INSERT INTO notes VALUES ('mine')");
  alice.run("CREATE TABLE days (line STRING) PARTITIONED BY (day INT)");
  alice.run("INSERT INTO days PARTITION (day = 1) VALUES ('mine')");
  Client catalog(options_for(metastore, with_password("hive")));
  CHECK(catalog.get_table("default", "notes").owner == "alice");

  for (const std::string statement :
       {"DROP TABLE notes", "TRUNCATE TABLE notes", "ALTER TABLE notes RENAME TO taken",
        "INSERT INTO notes VALUES ('his')", "INSERT OVERWRITE TABLE notes VALUES ('his')",
        "INSERT OVERWRITE TABLE days PARTITION (day = 1) VALUES ('his')",
        "INSERT INTO days PARTITION (day) VALUES ('his', 1), ('his', 2)",
        "LOAD DATA INPATH 'warehouse/days/day=1' OVERWRITE INTO TABLE notes"}) {
    INFO(statement);
    CHECK_THAT(FAILURE(bob.run(statement)), ContainsSubstring("bob"));
  }
  CHECK(bob.run("SELECT line FROM notes") == Strings{"mine"});
  CHECK(bob.run("SELECT line FROM days") == Strings{"mine"});
  CHECK_THAT(is_remote ? metastore.errors() : server.errors(),
             ContainsSubstring(is_remote ? "audit user=alice login=hive"
                                         : "audit user=alice login=alice"));
}

TEST_CASE("naming a table's path gives a caller no right to change its files", "[sqlite]") {
  const Sandbox sandbox;
  const FrontDoor server(sandbox, hiveserver2_passwords(sandbox, {"alice", "bob"}));
  Visit(server, with_password("alice")).run("CREATE TABLE notes (line STRING)");
  sandbox.write("warehouse/notes/rows", "mine\n");
  const std::string notes = sandbox.location("warehouse/notes");
  Visit bob(server, with_password("bob"));
  bob.run("CREATE TABLE own (line STRING)");
  bob.run("CREATE TEMPORARY EXTERNAL TABLE laid_over (line STRING) LOCATION '" + notes + "'");
  for (const std::string& statement :
       Strings{"LOAD DATA INPATH '" + notes + "' INTO TABLE own",
               "INSERT OVERWRITE DIRECTORY '" + notes + "/more' SELECT 'his'",
               "INSERT INTO laid_over VALUES ('his')"}) {
    INFO(statement);
    CHECK_THAT(FAILURE(bob.run(statement)), ContainsSubstring("Permission denied"));
  }
  CHECK(bob.run("SELECT line FROM notes") == Strings{"mine"});
}

TEST_CASE("a metastore without logins is told who calls HiveServer2", "[sqlite]") {
  const Sandbox sandbox;
  const Server metastore(sandbox);
  const Strings way = GENERATE(Strings{}, over_http());
  const FrontDoor server(sandbox, as_client_of(metastore) + way);
  CHECK_THAT(server.errors(), ContainsSubstring(", warehouse " + sandbox.location("warehouse")));
  Visit(server, with_password("alice")).run("CREATE TABLE notes AS SELECT 'mine' AS line");
  CHECK_THAT(metastore.errors(), ContainsSubstring("audit user=alice "));
}

TEST_CASE("HiveServer2 does not lend out its login to the metastore", "[sqlite]") {
  const Sandbox sandbox;
  const Server metastore(sandbox, trusting_hive(sandbox));
  const Strings client = as_client_of(metastore) + with_password("hive");
  const Strings logins = hiveserver2_passwords(sandbox, {"carol"});
  CHECK_THAT(refusal_to_start(sandbox, client), ContainsSubstring("would let anyone in"));
  CHECK_THAT(refusal_to_start(sandbox, as_client_of(metastore) + logins +
                                           Strings{"skep.client.tls.certificate=hive.crt"}),
             ContainsSubstring("acts for its callers"));
  CHECK_THAT(refusal_to_start(sandbox, client + logins + Strings{"skep.client.password=wrong"}),
             ContainsSubstring("wrong user name or password"));
  CHECK_THAT(visitor(FrontDoor(sandbox, client + logins), with_password("carol")),
             ContainsSubstring("hive is not allowed to impersonate carol"));
}

}  // namespace skep::test
