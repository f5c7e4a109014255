#include <catch2/generators/catch_generators.hpp>

#include "support/api.h"
#include "support/requests.h"

namespace skep::test {
namespace {

hms::Table as_seen_by(Api& api, const hms::Table& table, const Strings& capabilities) {
  auto request = about<hms::GetTableRequest>(table);
  request.__isset.capabilities = true;
  request.capabilities.values = {hms::ClientCapability::INSERT_ONLY_TABLES};
  request.__set_processorCapabilities(capabilities);
  return api.get(&Api::get_table_req, request).table;
}

}  // namespace

TEST_CASE_METHOD(Fixture, "an insert-only table is refused to a client that does not declare it") {
  const hms::Table table = transactional(sample_table("db", "t"), "insert_only");
  api.create_table(table);
  const auto refusal = StartsWith(
      "Meta: Your client does not appear to support insert-only tables. It lacks the capability "
      "INSERT_ONLY_TABLES");
  CHECK_THAT(FAILURE(api.table("db", "t")), refusal);
  CHECK_THAT(FAILURE(api.get(&Api::get_table_req, about<hms::GetTableRequest>(table))), refusal);
  CHECK_THAT(FAILURE(api.get(&Api::get_table_objects_by_name, "db", {"t"})), refusal);
  CHECK(as_seen_by(api, table, {}).tableName == "t");

  api.setMetaConf("hive.metastore.client.capability.check", "false");
  CHECK(api.table("db", "t").tableName == "t");
  CHECK_THAT(FAILURE(Api(server.port()).table("db", "t")), refusal);
}

TEST_CASE_METHOD(Fixture, "a Hive 4 client is told its access, and what it lacks") {
  const hms::Table plain = sample_table("db", "t");
  hms::Table bucketed = external(plain);
  bucketed.sd.numBuckets = 4;
  hms::Table view = plain;
  view.tableType = "VIRTUAL_VIEW";
  hms::Table demanding = external(plain);
  demanding.parameters["OBJCAPABILITIES"] = "extread, EXTWRITE,SPARKWRITE";
  struct Case {
    hms::Table table;
    Strings client;
    int access;
    Strings to_read;
    Strings to_write;
  };
  const auto [table, client, access, to_read, to_write] = GENERATE_COPY(values<Case>({
      {plain, {"X"}, 8, {}, {}},
      {external(plain), {}, 0, {}, {}},
      {external(plain), {"EXTREAD", "EXTWRITE"}, 8, {}, {}},
      {external(plain), {"EXTREAD"}, 2, {}, {"EXTWRITE"}},
      {external(plain), {"X"}, 1, {"EXTREAD"}, {"EXTREAD", "EXTWRITE"}},
      {bucketed, {"HIVEBUCKET2"}, 8, {}, {}},
      {bucketed, {"EXTREAD", "EXTWRITE"}, 2, {}, {"HIVEBUCKET2"}},
      {transactional(plain), {"CONNECTORWRITE"}, 8, {}, {}},
      {transactional(plain), {"HIVEFULLACIDREAD"}, 2, {}, {"CONNECTORWRITE", "HIVEFULLACIDWRITE"}},
      {transactional(plain, "insert_only"),
       {"HIVEFULLACIDREAD"},
       1,
       {"CONNECTORREAD", "HIVEMANAGEDINSERTREAD"},
       {"CONNECTORWRITE", "HIVEMANAGEDINSERTWRITE"}},
      {view, {"HIVESQL"}, 2, {}, {}},
      {view, {"X"}, 1, {"CONNECTORREAD", "HIVESQL"}, {}},
      {demanding, {"EXTREAD", "EXTWRITE"}, 2, {}, {"SPARKWRITE"}},
  }));
  api.create_table(table);
  const hms::Table seen = as_seen_by(api, table, client);
  CHECK(seen.accessType == access);
  CHECK(seen.requiredReadCapabilities == to_read);
  CHECK(seen.requiredWriteCapabilities == to_write);
  CHECK(seen.sd.numBuckets == (access == 8 ? table.sd.numBuckets : -1));

  hms::GetTablesExtRequest request;
  request.dbName = "db";
  request.pattern = "*";
  request.requestedFields = 1;
  request.__set_processorCapabilities(client);
  CHECK(api.get(&Api::get_tables_ext, request).at(0).accessType == access);
}

TEST_CASE("Hive 4's translation of new tables is a setting") {
  const Sandbox outside;
  Fixture fixture({"metastore.metadata.transformer.class=on",
                   "metastore.warehouse.external.dir=" + outside.location("ext")});
  Api& api = fixture.api;
  api.create_database(sample_database("sales"));
  hms::CreateTableRequest request;
  request.definition = sample_table("sales", "t");
  CHECK(api.get(&Api::translate_table_dryrun, request).tableType == "EXTERNAL_TABLE");
  const hms::Table table = api.create(request.definition);
  CHECK(table.parameters.at("TRANSLATED_TO_EXTERNAL") == "TRUE");
  CHECK(table.sd.location == outside.location("ext/sales.db/t"));
  api.drop(table);
  CHECK_FALSE(outside.has("ext/sales.db/t"));

  request.definition = transactional(request.definition);
  CHECK(FAILURE(api.create_table_req(request)) ==
        "Meta: Processor has no capabilities, cannot create an ACID table.");
  request.__set_processorCapabilities({"HIVEMANAGEDINSERTWRITE"});
  CHECK_THAT(FAILURE(api.create_table_req(request)), EndsWith("it lacks HIVEFULLACIDWRITE"));
  request.processorCapabilities = {"HIVEFULLACIDWRITE"};
  api.create_table_req(request);
  CHECK(api.table("sales", "t").sd.location == fixture.sandbox.location("warehouse/sales.db/t"));
  CHECK_THAT(FAILURE(api.create(at(external(sample_table("sales", "u")),
                                   fixture.sandbox.location("warehouse/sales.db/u")))),
             ContainsSubstring("should not be within the managed warehouse"));
}

}  // namespace skep::test
