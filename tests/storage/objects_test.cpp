// Tables on an object store that works.

#include <catch2/generators/catch_generators.hpp>

#include <future>
#include "on_s3.h"

namespace skep::test {

TEST_CASE("field fault: a stock server creates databases at s3a:// and at s3://") {
  MockS3 s3;
  const Sandbox sandbox;
  const Server server(
      sandbox, {},
      {"AWS_ENDPOINT_URL=" + s3.url(), "AWS_ACCESS_KEY_ID=key", "AWS_SECRET_ACCESS_KEY=secret"});
  Api api(server.port());
  api.create_database(sample_database("p", "s3a://b/p"));
  api.create_database(sample_database("q", "s3://b/q"));
  CHECK(api.get(&Api::get_database, "p").locationUri == "s3a://b/p");
  CHECK(api.get(&Api::get_database, "q").locationUri == "s3://b/q");
  CHECK(s3.has("b/p"));
  CHECK(s3.has("b/q"));
}

TEST_CASE("a bucket's own keys come before the general ones") {
  MockS3 other;
  OnS3 on({"fs.s3a.bucket.far.endpoint=" + other.url(), "fs.s3a.bucket.far.access.key=FARKEY"});
  other.on_request([](const MockS3::Request& request) {
    return request.authorization.find("=FARKEY/") == std::string::npos ? Verdict::kRefuse
                                                                       : Verdict::kServe;
  });
  on.api->create_database(sample_database("far", "s3a://far/db"));
  CHECK(other.has("far/db"));
  CHECK_FALSE(on.s3.has("far/db"));
}

TEST_CASE_METHOD(OnS3, "a table on S3 goes to its bucket's trash and comes back") {
  const hms::Table table = api->create(sample_table("db", "t", {column("p", "string")}));
  CHECK(table.sd.location == "s3a://b/db/t");
  api->add(table, {"a/b c+d&e"});
  api->add(table, {"empty"});
  const Strings files = fill("b/db/t/p=a%2Fb c+d&e", 1200);

  api->drop(table);
  CHECK(eventually([&] { return !s3.has("b/db/t"); }));
  CHECK(s3.files("b/.skep-trash").size() == files.size());

  CHECK(skep({"undrop", "db.t"}).status == 0);
  CHECK(s3.files("b/db/t/p=a%2Fb c+d&e") == files);
  CHECK(s3.has("b/db/t/p=empty"));
  CHECK(s3.files("b/.skep-trash").empty());
}

TEST_CASE_METHOD(OnS3, "a file that is written while a large directory is being cleared stays") {
  const hms::Table table = api->create(sample_table("db", "t"));
  fill("b/db/t", 1200);
  s3.on_request([](const MockS3::Request& request) {
    return request.action.starts_with("delete") ? Verdict::kStall : Verdict::kServe;
  });
  auto renamed = std::async(std::launch::async, [&] { api->rename(table, "db", "u"); });
  CHECK(eventually([&] { return s3.stalled() > 0; }));
  s3.put("b/db/t/zz-late");
  s3.on_request(nullptr);
  renamed.get();
  CHECK(eventually([&] { return s3.files("b/db/t").size() <= 1; }));
  CHECK(s3.files("b/db/u").size() == 1200);
  CHECK(s3.files("b/db/t") == Strings{"zz-late"});
}

TEST_CASE_METHOD(OnS3, "partitions on S3 are renamed, truncated, dropped and brought back") {
  const hms::Table table = api->create(sample_table("db", "t", {column("p", "int")}));
  fill("b/db/t/p=1", 2);
  fill("b/db/t/p=2", 1);
  hms::Partition first = api->add(table, {"1"});
  CHECK(first.parameters.at("numFiles") == "2");
  api->add(table, {"2"});

  first.values = {"3"};
  api->rename_partition("db", "t", {"1"}, first);
  CHECK(s3.files("b/db/t") == Strings{"p=2/part-0", "p=3/part-0", "p=3/part-1"});
  api->drop_partition_of(table, {"2"});
  api->truncate_table("db", "t", {"p=3"});
  CHECK(s3.files("b/db/t").empty());
  CHECK(s3.has("b/db/t/p=3"));
  CHECK(s3.files("b/.skep-trash").size() == 3);
  CHECK(skep({"undrop", "db.t", "--partition", "p=2"}).status == 0);
  CHECK(s3.files("b/db/t") == Strings{"p=2/part-0"});
}

TEST_CASE("the trash on S3 is emptied when its time is up, and a purge skips it") {
  OnS3 on({"skep.trash.retention=1ms"});
  const hms::Table table = on.api->create(sample_table("db", "t"));
  on.fill("b/db/t", 3);
  on.s3.put("b/db/t2/neighbour");
  const bool purges = GENERATE(false, true);
  on.api->drop(table, {{"ifPurge", purges ? "true" : "false"}});
  CHECK(on.s3.requests("copy") == (purges ? 0 : 3));
  CHECK(eventually([&] { return on.s3.files("b") == Strings{"db/t2/neighbour"}; }));
}

TEST_CASE_METHOD(OnS3, "s3:// and s3a:// are one place when sharing is judged") {
  const hms::Table table = api->create(sample_table("db", "t"));
  const Strings files = fill("b/db/t/in", 2);
  const std::string spelling = GENERATE("s3://b/db/t", "s3n://b/db/t/in", "s3://B/db/x/../t");
  const hms::Table other = api->create(at(sample_table("db", "other"), spelling));
  CHECK_THAT(FAILURE(api->rename(table, "db", "u")),
             ContainsSubstring("shared with table db.other"));
  CHECK_THAT(FAILURE(truncate("t")), ContainsSubstring("shared with"));
  api->drop(table);
  CHECK(s3.files("b/db/t/in") == files);
  api->drop(other);
  CHECK_FALSE(s3.has("b/db/t"));
  CHECK(skep({"undrop", "db.t"}).status == 0);
  CHECK(skep({"undrop", "db.other"}).status == 0);
  CHECK(s3.files("b/db/t/in") == files);
}

TEST_CASE_METHOD(OnS3, "a rename takes along what is spelled with the other scheme") {
  const hms::Table table =
      api->create(at(sample_table("db", "t", {column("p", "int")}), "s3://b/db/t"));
  api->add(table, {"1"}, "s3a://b/db/t/own");
  fill("b/db/t/own", 1);
  api->rename(table, "db", "u");
  CHECK(api->partition(api->table("db", "u"), {"1"}).sd.location == "s3a://b/db/u/own");
  CHECK(s3.files("b/db") == Strings{"u/own/part-0"});
}

TEST_CASE_METHOD(OnS3, "a rename does not leave its bucket") {
  const hms::Table table = api->create(sample_table("db", "t"));
  api->create_database(sample_database("far", "s3a://far/db"));
  const std::string database = GENERATE("far", "default");
  CHECK_THAT(FAILURE(api->rename(table, database, "t")),
             StartsWith("InvalidOperation") && ContainsSubstring("different file system"));
  CHECK(tables() == Strings{"t"});
}

TEST_CASE_METHOD(OnS3, "a dropped database on S3 leaves the files of others") {
  s3.put("b/db/foreign");
  api->create(sample_table("db", "t"));
  fill("b/db/t", 1);
  api->drop_database("db", /*delete_data=*/true, /*cascade=*/true);
  CHECK(s3.files("b/db") == Strings{"foreign"});
}

TEST_CASE_METHOD(OnS3, "an Avro schema is read from S3") {
  s3.put("b/t.avsc", R"({"type":"record","name":"t","fields":[{"name":"n","type":"long"}]})");
  hms::Table table = sample_table("db", "t");
  table.sd.serdeInfo.serializationLib = "org.apache.hadoop.hive.serde2.avro.AvroSerDe";
  table.parameters["avro.schema.url"] = "s3a://b/t.avsc";
  api->create(table);
  CHECK(api->get(&Api::get_fields, "db", "t").at(0).type == "bigint");
}

TEST_CASE("files are not copied out of their encryption") {
  OnS3 on({"fs.s3a.encryption.algorithm=SSE-KMS"});
  const hms::Table table = on.api->create(sample_table("db", "t"));
  on.fill("b/db/t", 1);
  CHECK_THAT(FAILURE(on.api->rename(table, "db", "u")), ContainsSubstring("not be encrypted"));
  CHECK(on.s3.files("b") == Strings{"db/t/part-0"});
}

}  // namespace skep::test
