// How a store is named, and logged in to.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <csignal>

#include "sql/server_url.h"
#include "support/api.h"
#include "support/database_server.h"

namespace skep::test {
namespace {

struct OnServer {
  /// Empty if it can log in.
  [[nodiscard]] std::string errors_with(const std::string& url, Strings flags = {},
                                        const Strings& environment = {}) const {
    flags.insert(flags.begin(), {"schema", "init", "--store=" + url});
    return run_skep(sandbox, flags, environment).errors;
  }

  Sandbox sandbox;
  DatabaseServer& database = DatabaseServer::shared(sandbox.backend());
  std::string plain = database.plain_url(sandbox.database());
};

}  // namespace

TEST_CASE("a URL is read in libpq's spelling and in JDBC's", "[sqlite]") {
  const auto url = sql::ServerUrl::parse(
      "postgres://et%40l:a@b/c:d@one:5433,[::1]/my%20db?connectTimeout=3", {"x", "y"});
  CHECK(url.text() == "postgres://one:5433,[::1]/my db");
  CHECK(Strings{url.credentials.user, url.credentials.password} == Strings{"et@l", "a@b/c:d"});
  CHECK(url.connect_timeout.count() == 3);

  const auto jdbc = sql::ServerUrl::parse(
      "jdbc:mysql://db/hive?createDatabaseIfNotExist=TRUE&amp;connectTimeout=1500&\n  "
      "useUnicode=true&user=a@b",
      {"x", "y"});
  CHECK(Strings{jdbc.credentials.user, jdbc.credentials.password} == Strings{"a@b", "y"});
  CHECK(jdbc.creates_database);
  CHECK(jdbc.connect_timeout.count() == 2);
  CHECK(jdbc.options == Parameters{{"useunicode", "true"}});
}

TEST_CASE("a URL that cannot be used is refused by its cause, and no password is shown",
          "[sqlite]") {
  const Sandbox sandbox;
  for (const auto& [url, cause] :
       Parameters{{"jdbc:derby:;databaseName=metastore_db;password=secret", "`skep import`"},
                  {"jdbc:oracle:thin:hive/secret@db", "'oracle' is not supported"},
                  {"hive/secret", "must be a URL"},
                  {"postgresql://hive:secret?x@db/hive", "no valid HOST"},
                  {"postgresql://hive:a@secret/secret?c@db/hive", "stray ?"},
                  {"postgresql://hive:secret@db", "names no database"},
                  {"mysql://db/hive;password=secret", "needs a ?"},
                  {"mysql://db/hive?sslMode=maybe&password=secret", "sslMode must be"},
                  {"mysql://db/hive?trustCertificateKeyStorePassword=secret", "PEM files"},
                  {"mysql://db/hive?createDatabaseIfNotExist=secret", "true or false"}}) {
    CAPTURE(url);
    const Outcome outcome = run_skep(sandbox, {"schema", "init", "--store=" + url});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors, ContainsSubstring(cause) && !ContainsSubstring("secret"));
    CHECK_THAT(
        run_skep(sandbox, {"settings", "--store=" + url, "--hiveconf=skep.store.password=secret"})
            .output,
        ContainsSubstring("skep.store.password=***") && !ContainsSubstring("secret"));
  }
}

TEST_CASE_METHOD(OnServer, "the password comes from a setting, a file or the environment",
                 "[servers]") {
  const std::string user = "--hiveconf=javax.jdo.option.ConnectionUserName=skep";
  const std::string password = DatabaseServer::kPassword;
  CHECK(errors_with(plain, {user, "--hiveconf=javax.jdo.option.ConnectionPassword=" + password})
            .empty());
  CHECK(errors_with(plain, {user}, {"SKEP_STORE_PASSWORD=" + password}).empty());
  for (const std::string& contents :
       {password, password + "\n", "\xEF\xBB\xBF" + password + "\r\n\r\n"}) {
    sandbox.write("password", contents);
    CHECK(errors_with(plain, {user, "--hiveconf=skep.store.password.file=password"}).empty());
  }
  CHECK_THAT(errors_with(plain, {user, "--hiveconf=skep.store.password.file=none"}),
             ContainsSubstring("none: No such file"));
  CHECK_THAT(errors_with(plain, {user}, {"SKEP_STORE_PASSWORD=hunter2"}),
             ContainsSubstring("password") && !ContainsSubstring("hunter2"));
}

TEST_CASE_METHOD(OnServer, "TLS checks the server's certificate and name when it is asked to",
                 "[servers]") {
  const bool is_mysql = sandbox.backend() == Backend::kMysql;
  const std::string required =
      sandbox.store() + (is_mysql ? "&sslMode=REQUIRED" : "&sslmode=require");
  const std::string verified =
      sandbox.store() + (is_mysql ? "&sslMode=VERIFY_IDENTITY" : "&sslmode=verify-full");
  const std::string trusting = verified + "&sslRootCert=" + database.certificate();
  CHECK(errors_with(required).empty());
  CHECK(errors_with(trusting).empty());
  CHECK_THAT(errors_with(verified), ContainsSubstring("ertificate"));
  CHECK_THAT(errors_with(absl::StrReplaceAll(verified, {{"localhost", "127.0.0.1"}})),
             ContainsSubstring("ertificate"));
  if (!is_mysql)
    CHECK_THAT(errors_with(sandbox.store() + "&channelBinding=require"),
               ContainsSubstring("channel binding"));
  // MariaDB's library checks no name for the usual spellings of loopback.
  CHECK_THAT(errors_with(absl::StrReplaceAll(trusting, {{"localhost", "127.1"}})),
             ContainsSubstring("ame"));
}

TEST_CASE_METHOD(OnServer, "hive --service metastore starts from a site file that clients share",
                 "[servers]") {
  const std::string name = sandbox.database() + "_new";
  CHECK_THAT(errors_with(database.url(name)), ContainsSubstring(name));
  sandbox.write("conf/hive-site.xml",
                site_file({{"javax.jdo.option.ConnectionURL",
                            "jdbc:" + database.plain_url(name) + "?createDatabaseIfNotExist=true"},
                           {"javax.jdo.option.ConnectionDriverName", "com.mysql.jdbc.Driver"},
                           {"javax.jdo.option.ConnectionUserName", DatabaseServer::kUser},
                           {"javax.jdo.option.ConnectionPassword",
                            absl::StrReplaceAll(DatabaseServer::kPassword, {{"&", "&amp;"}})},
                           {"hive.metastore.warehouse.dir", sandbox.path("overridden")},
                           {"hive.metastore.uris", "thrift://localhost:9083"}}));
  Process server(
      sandbox,
      Process::Other{{"/usr/bin/nohup", compat_program("hive"), "--service", "metastore", "-p", "0",
                      "-hiveconf",
                      "hive.metastore.warehouse.dir=" + sandbox.path("tables").string()}},
      {"HIVE_CONF_DIR=conf"});
  Api api(server.wait_for_port());
  ::kill(server.id(), SIGHUP);
  CHECK(api.create(sample_table("default", "t")).sd.location == sandbox.location("tables/t"));
  CHECK_THAT(FAILURE(api.get(&Api::get_config_value, "javax.jdo.option.ConnectionPassword", "")),
             StartsWith("ConfigValSecurity"));
  CHECK(server.stop(SIGTERM) == 0);
  CHECK_THAT(server.errors(), ContainsSubstring(", store " + database.plain_url(name) + ", "));
}

}  // namespace skep::test
