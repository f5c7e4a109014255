// What the page is given. tests/engines/run_page.py has the page itself.

#include <absl/strings/str_cat.h>

#include "base/masking.h"
#include "monitoring/http.h"
#include "support/lock_request.h"

namespace skep::test {
namespace {

Strings column_of(const Json& page, const std::string& key) {
  Strings values;
  for (const Json& row : page.at("rows")) values.push_back(row.at(key));
  return values;
}

}  // namespace

TEST_CASE_METHOD(Monitored, "a search finds live databases and tables by any part of a name") {
  api.create_database(sample_database("sales"));
  for (const char* name : {"orders", "order_lines", "a.b"}) api.create(sample_table("sales", name));
  api.create(sample_table("db", "reorders"));
  api.drop(api.create(sample_table("db", "old_orders")));
  const auto found = [&](const std::string& words) {
    return column_of(data("tables?q=" + words), "table");
  };
  CHECK(column_of(data("databases"), "database") == Strings{"db", "default", "sales"});
  CHECK(column_of(data("databases?q=ALE"), "database") == Strings{"sales"});
  CHECK(found("ORDER") == Strings{"reorders", "order_lines", "orders"});
  CHECK(found("sal.ders") == Strings{"orders"});
  CHECK(found("a.b") == Strings{"a.b"});
  CHECK(found("order_") == Strings{"order_lines"});
  CHECK(found("%25").empty());
  CHECK(found("%5C!'").empty());
}

TEST_CASE_METHOD(Monitored, "tables and events come in pages") {
  for (int i = 100; i < 155; ++i) api.create(sample_table("db", absl::StrCat("t", i)));
  const Json first = data("database?db=db")["tables"];
  CHECK(first["rows"].size() == 50);
  CHECK(first["previous"].is_null());
  CHECK(first["next"] == 50);
  const Json last = data("database?db=db&offset=50")["tables"];
  CHECK(column_of(last, "table") == Strings{"t150", "t151", "t152", "t153", "t154"});
  CHECK(last["previous"] == 0);
  CHECK(last["next"].is_null());
  CHECK(data("tables?q=t1&offset=50") == last);

  const Json latest = data("events");
  CHECK(latest["rows"].size() == 50);
  CHECK(latest["rows"][0]["table"] == "t154");
  CHECK(latest["previous"].is_null());
  const Json oldest = data("events?from=" + latest["next"].dump());
  CHECK(column_of(oldest, "table") == Strings{"t104", "t103", "t102", "t101", "t100", ""});
  CHECK(oldest["rows"][5]["type"] == "CREATE_DATABASE");
  CHECK(oldest["next"].is_null());
  CHECK(data("events?from=" + oldest["previous"].dump()) == latest);
}

TEST_CASE_METHOD(Monitored, "partitions are paged by name, both ways and within a prefix") {
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  std::vector<hms::Partition> added;
  for (int i = 100; i < 220; ++i) added.push_back(sample_partition(table, {absl::StrCat(i)}));
  api.add_partitions(added);
  const auto page = [&](const std::string& query) {
    return data("partitions?db=db&table=t" + query);
  };
  CHECK(data("table?db=db&table=t")["partitions"] == 120);
  CHECK(page("")["previous"].is_null());
  CHECK(page("")["next"] == "p=150");
  CHECK(page("")["rows"][0]["location"] == sandbox.location("db/t/p=100"));
  const Json last = page("&from=p%3D200");
  CHECK(last["rows"].size() == 20);
  CHECK(last["previous"] == "p=150");
  CHECK(last["next"].is_null());
  const Json narrowed = page("&prefix=p%3D15");
  CHECK(narrowed["rows"].size() == 10);
  CHECK(narrowed["previous"].is_null());
  CHECK(narrowed["next"].is_null());
  const Json event = data("events")["rows"][0];
  CHECK(event["type"] == "ADD_PARTITION");
  CHECK(event["partitions"] == 120);
}

TEST_CASE_METHOD(Monitored, "a table is described without its credentials") {
  hms::Database database = sample_database("vault");
  database.parameters["api.token"] = "hunter2";
  api.create_database(database);
  hms::Table table = sample_table("vault", "t", {column("p", "int")});
  table.parameters = {{"comment", "<b>数量</b>"},
                      {"hive.sql.dbcp.password", "hunter2"},
                      {"url", "mongodb://ann:hunter2@db/x"}};
  table.sd.serdeInfo.parameters = {{"fs.s3a.secret.key", "hunter2"}};
  api.create(table);
  const Json shown = data("table?db=vault&table=T");
  CHECK(shown["comment"] == "<b>数量</b>");
  CHECK(shown["columns"][1]["name"] == "name");
  CHECK(shown["partitionKeys"][0]["type"] == "int");
  CHECK_THAT(shown["location"], EndsWith("/vault.db/t"));
  CHECK(shown["serdeProperties"][0]["value"] == "***");
  CHECK_THAT(shown.dump(), ContainsSubstring("ann:***@db/x") && !ContainsSubstring("hunter2"));
  CHECK(data("database?db=vault")["properties"][0]["value"] == "***");
}

TEST_CASE("what looks like a credential is masked, and little else") {
  for (const char* key :
       {"PASSWORD", "db.pwd", "clientSecret", "auth_token", "fs.s3a.access.key", "apikey",
        "kafka.sasl.jaas.config", "es.net.http.auth.pass", "primary.key.password"}) {
    CAPTURE(key);
    CHECK(masked_property(key, "x") == "***");
  }
  for (const char* key : {"mapkey.delim", "primaryKey", "hoodie.table.recordkey.fields", "bypass"})
    CHECK(masked_property(key, "x") == "x");

  const std::map<std::string, std::string> masked = {
      {"s3a://id:se/cr@t\xFF@bucket/a", "s3a://id:***@bucket/a"},
      {"redis://:1234@host", "redis://:***@host"},
      {"jdbc:mysql://h/d?user=u&password=p&ssl=1", "jdbc:mysql://h/d?user=u&password=***&ssl=1"},
      {"jdbc:sqlserver://h;Password={a;b};x=1", "jdbc:sqlserver://h;Password=***;x=1"},
      {"jdbc:oracle:thin:scott/tiger@h:1521", "jdbc:oracle:thin:scott/***@h:1521"},
      {"https://a/b?sv=1&sig=abc", "https://a/b?sv=1&sig=***"},
      {R"({"apiKey": "a \" b", "n": 1})", R"({"apiKey": ***, "n": 1})"}};
  for (const auto& [text, expected] : masked) CHECK(masked_text(text) == expected);
  for (const char* text : {"hdfs://nn:8020/t/mail=a@b.org", "abfs://box@account/t", "key=1"})
    CHECK(masked_text(text) == text);
}

TEST_CASE_METHOD(Monitored, "the page is given locks, the trash and activity") {
  api.drop(api.create(sample_table("db", "first")));
  api.drop(api.create(sample_table("db", "second")));
  CHECK(column_of(data("trash"), "table") == Strings{"second", "first"});
  api.get(&Api::lock, lock_request("db", "t"));
  api.get(&Api::lock, lock_request("db", "t"));
  CHECK(column_of(data("locks"), "state") == Strings{"ACQUIRED", "WAITING"});

  REQUIRE(reaches(R"(skep_calls_total{method="lock"})", 2));
  const Json activity = data("activity");
  CHECK(activity["connections"] == 1);
  CHECK(activity["methods"].back()["method"] == "lock");
  CHECK(activity["methods"].back()["calls"] == 2);
  CHECK(activity["points"][0]["calls"] > 0);
  CHECK(activity["points"][0]["p99"] >= activity["points"][0]["median"]);
}

TEST_CASE_METHOD(Monitored, "a bad request for data gets an error that names the cause") {
  const auto failure = [&](const std::string& request) {
    const HttpReply reply = get("/api/" + request);
    return absl::StrCat(reply.status, " ", Json::parse(reply.body)["error"].get<std::string>());
  };
  CHECK(failure("table?db=db&table=none") == "404 db.none table not found");
  CHECK(failure("database?db=none") == "404 none database not found");
  CHECK(failure("none") == "404 there is no such view");
  CHECK(failure("tables?offset=-1") == "400 'offset' is not a count");
  CHECK(failure("tables?q=%FF") == "400 'q' is not text");
  CHECK(failure("tables?q=%00") == "400 'q' is not text");
  for (const char* far : {"tables?offset=", "trash?offset=", "events?from="})
    CHECK(data(absl::StrCat(far, "9223372036854775807"))["next"].is_null());
}

}  // namespace skep::test
