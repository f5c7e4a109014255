// What a client's text can and cannot make the server reach.

#include <catch2/generators/catch_generators.hpp>

#include "on_s3.h"
#include "warehouse/buckets.h"
#include "warehouse/hdfs_clusters.h"
#include "warehouse/warehouse.h"

namespace skep::test {
namespace {

Settings with_name_service() {
  return Settings::from({{"fs.defaultFS", "hdfs://main"},
                         {"hive.metastore.warehouse.dir", "/hive"},
                         {"dfs.nameservices", "main"},
                         {"dfs.ha.namenodes.main", "a, b"},
                         {"dfs.namenode.rpc-address.main.a", "a.invalid:8020"},
                         {"dfs.namenode.rpc-address.main.b", "b.invalid:9000"},
                         {"dfs.namenode.http-address.main.b", "0.0.0.0:50070"}});
}

}  // namespace

TEST_CASE_METHOD(OnS3, "queries and escapes in a location are parts of a name") {
  MockS3 elsewhere;
  const std::string name =
      GENERATE_REF("p?endpoint_override=" + elsewhere.url().substr(7) + "&scheme=http",
                   std::string("%2e%2e/x#y"), std::string("%2Eskep-trash/x"));
  CHECK(api->create(at(sample_table("db", "t"), "s3a://b/" + name)).sd.location ==
        "s3a://b/" + name);
  CHECK(s3.has("b/" + name));
  CHECK(elsewhere.requests() == 0);
}

TEST_CASE_METHOD(OnS3, "dots do not lead out of a bucket") {
  CHECK(api->create(at(sample_table("db", "t"), "s3a://b/../far/t")).sd.location ==
        "s3a://b/far/t");
  CHECK_FALSE(s3.has("far"));
}

TEST_CASE_METHOD(OnS3, "an odd location is refused before any request") {
  const auto [location, cause] = GENERATE(table<std::string, std::string>({
      {"s3a://b/.skep-trash/t", "is in the trash"},
      {"s3://b/db/../.skep-trash", "is in the trash"},
      {"s3a://b?region=x/t", "must have the form"},
      {"s3a://b:9000/t", "must have the form"},
      {"s3a://../t", "must have the form"},
      {"s3a:///t", "must have the form"},
      {"abfs://c@a.dfs.host.invalid/t", "must have the form"},
      {"abfs://c@a.dfs.core.windows.net/x\\..\\.skep-trash", "backslash"},
      {"hdfs://host.invalid/t", "not set up for that HDFS"},
      {"hdfs://host.invalid/.reserved/.inodes/1", "/.reserved"},
      {"hdfs:///t", "names no cluster"},
      {"http://host.invalid/t", "not supported"},
  }));
  const int before = s3.requests();
  CHECK_THAT(FAILURE(api->create(at(sample_table("db", "t"), location))), ContainsSubstring(cause));
  CHECK(s3.requests() == before);
}

TEST_CASE("a cloud that the server is not set up for is not looked for") {
  const std::string location =
      GENERATE("s3://b/p", "gs://b/p", "abfss://c@a.dfs.core.windows.net/p");
  for (const char* name : {"AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_REGION", "AWS_DEFAULT_REGION",
                           "AWS_ROLE_ARN", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3",
                           "GOOGLE_APPLICATION_CREDENTIALS", "AZURE_CLIENT_ID"}) {
    ::unsetenv(name);
  }
  CHECK_THAT(FAILURE(describe_bucket(Settings::from({}), Location::parse(location))),
             ContainsSubstring("is not set up for"));
}

TEST_CASE("Hadoop's keys describe a bucket") {
  const Settings settings = Settings::from({
      {"fs.s3a.endpoint", "s3.eu-west-2.amazonaws.com"},
      {"fs.gs.auth.type", "UNAUTHENTICATED"},
      {"fs.azure.account.auth.type.a.dfs.core.windows.net", "OAuth"},
      {"fs.azure.account.oauth2.client.secret", "hush"},
      {"fs.azure.account.oauth2.client.endpoint", "https://login.invalid/tenant/oauth2/token"},
  });
  const auto described = [&](std::string_view location) {
    return describe_bucket(settings, Location::parse(location));
  };
  CHECK(std::get<S3Access>(described("s3a://b/p").vendor).region == "eu-west-2");
  CHECK(std::get<GcsAccess>(described("gs://b/p").vendor).is_anonymous);
  const Bucket azure = described("abfss://c@a.dfs.core.windows.net/p");
  CHECK(azure.name == "c");
  CHECK(std::get<AzureAccess>(azure.vendor).tenant == "tenant");
  CHECK(without_secrets("hush at 'https://a.invalid/c?sig=x'", azure.secrets) ==
        "*** at 'https://a.invalid/c'");
}

TEST_CASE("a name service, its name nodes and the default file system are one place") {
  const Warehouse warehouse(with_name_service());
  CHECK(warehouse.root() == "hdfs://main/hive");
  CHECK(warehouse.qualify("hdfs:///t") == "hdfs://main/t");
  CHECK(warehouse.qualify("hdfs://A.invalid:8020/t/") == "hdfs://A.invalid:8020/t");
  for (const char* spelling : {"hdfs://A.invalid:8020/t", "hdfs://a.invalid/t", "hdfs:///t",
                               "hdfs://b.invalid:9000/t", "hdfs://main:8020/t"}) {
    CHECK(DirectoryResolver(warehouse).resolve(spelling).identities.back() == "hdfs://main/t");
  }
  CHECK_FALSE(warehouse.is_one_volume("hdfs://b.invalid/t", "hdfs://main/t"));

  const auto nodes = hdfs_clusters(with_name_service()).at(0).name_nodes;
  CHECK(nodes.at(0).url == "http://a.invalid:9870");
  CHECK(nodes.at(1).url == "http://b.invalid:50070");
}

TEST_CASE("a server starts without its HDFS, and says which name node is away") {
  const Sandbox sandbox;
  std::string address;
  {
    const MockS3 gone;
    address = gone.url().substr(7);
  }
  const Server server(sandbox,
                      {"fs.defaultFS=hdfs://127.0.0.1", "dfs.namenode.http-address=" + address});
  Api api(server.port());
  CHECK_THAT(FAILURE(api.create_database(sample_database("db", "/db"))),
             StartsWith("Meta: cannot look at hdfs://127.0.0.1/db: no name node serves: http://" +
                        address));
  CHECK(api.create(sample_table("default", "local")).sd.location ==
        sandbox.location("warehouse/local"));
}

}  // namespace skep::test
