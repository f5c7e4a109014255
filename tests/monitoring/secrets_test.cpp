#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "monitoring/http.h"
#include "security/fixtures/certificates.h"
#include "security/fixtures/jwt_signer.h"
#include "security/fixtures/logins.h"

namespace skep::test {
namespace {

// Every secret has this in it, which is also valid base64.
constexpr const char* kMark = "S3CRETS3";

/// An address at which nothing listens.
std::string closed_port(const Sandbox& sandbox) {
  return absl::StrCat("127.0.0.1:", Server(sandbox).port());
}

Strings storage_secrets(const std::string& endpoint) {
  Strings settings = {"fs.s3a.endpoint=http://" + endpoint, "fs.s3a.path.style.access=true",
                      "fs.s3a.access.key=id", "skep.storage.timeout=1s"};
  for (const char* key :
       {"fs.s3a.secret.key", "fs.s3a.session.token", "fs.s3a.bucket.b.secret.key",
        "fs.azure.account.key.a.dfs.core.windows.net", "fs.gs.auth.service.account.private.key"})
    settings.push_back(absl::StrCat(key, "=", kMark));
  return settings;
}

}  // namespace

TEST_CASE("no secret is in any log, reply or page of a server that has them all") {
  const Sandbox sandbox;
  const Authority authority;
  authority.openssl({"pkcs12", "-export", "-in", "server.crt", "-inkey", "server.key", "-out",
                     "server.p12", "-passout", absl::StrCat("pass:", kMark)});
  const JwtSigner signer;
  const std::string jwt = signer.sign("etl");
  const std::string expired = signer.sign("etl", {{"exp", 1}});
  Strings settings =
      password_file(sandbox, {"etl"}) + signer.server_settings(sandbox) +
      storage_secrets(closed_port(sandbox)) +
      Strings{"metastore.use.SSL=true", "metastore.keystore.path=" + authority.path("server.p12"),
              "skep.http.port=0", "skep.log.slow.call=0"};
  for (const Setting& setting : setting_table()) {
    if (setting.type_name() == "secret")
      settings.push_back(absl::StrCat(setting.keys.front(), "=", kMark));
  }
  const Server server(sandbox, settings);
  const Strings client = authority.client_settings();
  SecureApi api(server, client + with_password("etl"));

  Strings seen;
  for (const std::string& setting : settings) {
    const std::string key = setting.substr(0, setting.find('='));
    for (const std::string& spelling :
         {key, absl::StrReplaceAll(key, {{"hive.metastore.", "metastore."}})}) {
      seen.push_back(FAILURE(seen.push_back(api.get(&Api::get_config_value, spelling, ""))));
      seen.push_back(FAILURE(seen.push_back(api.get(&Api::getMetaConf, spelling))));
    }
  }
  seen.push_back(FAILURE(api.create_database(sample_database("remote", "s3a://b/p"))));
  CHECK_THAT(seen.back(), ContainsSubstring("s3a://b/p"));
  seen.push_back(FAILURE(
      api.create_database(sample_database("remote", absl::StrCat("s3a://id:", kMark, "@b/p")))));
  hms::Table table = sample_table("default", "t");
  table.sd.serdeInfo.serializationLib = "org.apache.hadoop.hive.serde2.avro.AvroSerDe";
  table.parameters["avro.schema.url"] = sandbox.location("passwords");
  api.create(table);
  seen.push_back(FAILURE(api.get(&Api::get_fields, "default", "t")));

  seen.push_back(login_failure(server, client + over_http() + with_jwt(sandbox, jwt)));
  CHECK(seen.back() == "none");
  seen.push_back(login_failure(server, client + over_http() + with_jwt(sandbox, expired)));
  seen.push_back(login_failure(server, client + with_password(kMark)));
  for (const char* path : {"/", "/metrics", "/api/activity", "/api/databases", "/api/events",
                           "/api/table?db=default&table=t"}) {
    const HttpReply reply =
        fetch(http_url(server) + path, {.headers = {"Authorization: Bearer " + jwt},
                                        .trusted_certificate = authority.path("ca.crt")});
    CAPTURE(path);
    CHECK(reply.status == 200);
    seen.push_back(reply.headers + reply.body);
  }
  const Outcome listed = run_with(sandbox, {"settings"}, settings);
  CHECK(listed.status == 0);
  seen.insert(seen.end(), {listed.output, listed.errors, server.errors(), server.output()});

  const std::string hash =
      read_file(sandbox.path("passwords")).substr(std::string_view("etl:").size(), 30);
  for (const std::string& secret :
       {std::string(kMark), password_of("etl"), hash, jwt.substr(jwt.rfind('.')),
        expired.substr(expired.rfind('.'))}) {
    for (const std::string& text : seen) CHECK_THAT(text, !ContainsSubstring(secret));
  }
}

}  // namespace skep::test
