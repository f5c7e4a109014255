#include <absl/strings/escaping.h>
#include <thrift/protocol/TJSONProtocol.h>

#include <future>
#include <nlohmann/json.hpp>

#include "base/gzip.h"
#include "support/api.h"
#include "support/requests.h"
#include "support/rows.h"
#include "support/wire.h"

namespace skep::test {
namespace {

using nlohmann::json;
using Events = std::vector<hms::NotificationEvent>;

Events events_after(Api& api, std::int64_t id, hms::NotificationEventRequest request = {}) {
  request.lastEvent = id;
  return api.get(&Api::get_next_notification, request).events;
}

std::int64_t current_id(Api& api) { return api.get(&Api::get_current_notificationEventId).eventId; }

Strings types_of(const Events& events) {
  Strings types;
  for (const auto& event : events) types.push_back(event.eventType);
  return types;
}

template <class Struct>
Struct object_in(const json& text) {
  const auto buffer = std::make_shared<Encoder::Buffer>();
  const auto& bytes = text.get_ref<const std::string&>();
  buffer->write(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                static_cast<std::uint32_t>(bytes.size()));
  apache::thrift::protocol::TJSONProtocol protocol(buffer);
  Struct object;
  object.read(&protocol);
  return object;
}

struct PlainEvents : Fixture {
  explicit PlainEvents(const std::string& more = "skep.events.enabled=true")
      : Fixture({"hive.metastore.event.message.factory=json", more}) {}

  /// Those since the last call.
  Events take() {
    Events events = events_after(api, seen);
    seen += std::ssize(events);
    return events;
  }
  json take_one() {
    const Events events = take();
    REQUIRE(events.size() == 1);
    return json::parse(events.front().message);
  }

  std::int64_t seen = current_id(api);
};

}  // namespace

TEST_CASE_METHOD(PlainEvents, "every change makes its events, and a failed one makes none") {
  CHECK(seen == 1);
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  const hms::Table other = api.create(sample_table("db", "u", {column("p", "int")}));
  CHECK(types_of(take()) == Strings{"CREATE_TABLE", "CREATE_TABLE"});
  CHECK(FAILURE(api.create(table)) != "none");
  CHECK(take().empty());

  api.alter_partition("db", "t", api.add(table, {"1"}));
  api.rename_partition("db", "t", {"1"}, sample_partition(table, {"2"}));
  api.update_partition_column_statistics(
      statistics_of(table, {integer_statistics("id", 1, 2)}, "p=2"));
  api.delete_partition_column_statistics("db", "t", "p=2", "id", "hive");
  api.truncate_table("db", "t", {"p=2"});
  CHECK(types_of(take()) == Strings{"ADD_PARTITION", "ALTER_PARTITION", "ALTER_PARTITION",
                                    "UPDATE_PART_COL_STAT_EVENT", "DELETE_PART_COL_STAT_EVENT",
                                    "ALTER_PARTITION"});
  api.get(&Api::exchange_partitions, {{"p", "2"}}, "db", "t", "db", "u");
  api.drop_partition_of(other, {"2"});
  REQUIRE(skep({"undrop", "db.u", "--partition", "p=2"}).status == 0);
  CHECK(types_of(take()) ==
        Strings{"ADD_PARTITION", "DROP_PARTITION", "DROP_PARTITION", "ADD_PARTITION"});

  api.create_function(sample_function("db", "f"));
  api.alter_function("db", "f", sample_function("db", "g"));
  api.alter_database("db", api.get(&Api::get_database, "db"));
  api.drop_database("db", true, true);
  REQUIRE(skep({"undrop", "db"}).status == 0);
  CHECK(types_of(take()) == Strings{"CREATE_FUNCTION", "DROP_FUNCTION", "CREATE_FUNCTION",
                                    "ALTER_DATABASE", "DROP_TABLE", "DROP_TABLE", "DROP_DATABASE",
                                    "CREATE_DATABASE", "CREATE_TABLE", "CREATE_TABLE"});
  CHECK(current_id(api) == seen);
}

TEST_CASE_METHOD(PlainEvents,
                 "a message shows its objects as they were, even once they are erased") {
  const hms::Table created = api.create(sample_table("db", "t", {column("p", "string")}));
  const hms::Partition added = api.add(created, {"a \"b\"/é"});
  hms::Table changed = created;
  changed.tableName = "u";
  changed.sd.cols.push_back(column("more", "int"));
  api.alter_table_with_cascade("db", "t", changed, true);
  const hms::Table renamed = api.table("db", "u");
  api.drop(renamed, {{"ifPurge", "true"}});
  REQUIRE(eventually([&] { return rows_in<"skep_tables">(sandbox) == 0; }));

  const Events events = take();
  REQUIRE(types_of(events) ==
          Strings{"CREATE_TABLE", "ADD_PARTITION", "ALTER_TABLE", "DROP_TABLE"});
  CHECK(object_in<hms::Table>(json::parse(events[0].message)["tableObjJson"]) == created);
  const json addition = json::parse(events[1].message);
  CHECK(object_in<hms::Partition>(addition["partitionListJson"][0]) == added);
  CHECK(addition["partitions"][0]["p"] == added.values[0]);
  const json alter = json::parse(events[2].message);
  CHECK(events[2].tableName == "u");
  CHECK(alter["table"] == "t");
  CHECK(object_in<hms::Table>(alter["tableObjBeforeJson"]) == created);
  CHECK(object_in<hms::Table>(alter["tableObjAfterJson"]) == renamed);
  CHECK(object_in<hms::Table>(json::parse(events[3].message)["tableObjJson"]) == renamed);
}

TEST_CASE_METHOD(PlainEvents, "each of a long run of alters shows the table of its time") {
  std::vector<hms::Table> versions = {api.create(with_long_parameters(sample_table("db", "t")))};
  take();
  for (int i = 0; i < 70; ++i) {
    hms::Table next = versions.back();
    next.retention = i;
    if (i % 7 == 0) next.parameters["schema.part.1"] += "more";
    if (i == 20) next.parameters = {};
    if (i == 30) next = with_long_parameters(next);
    if (i == 3 || i == 4 || i == 50) next.sd.cols.push_back(column("c" + std::to_string(i), "int"));
    api.alter(next);
    versions.push_back(api.table("db", "t"));
  }
  const Events events = take();
  REQUIRE(events.size() == 70);
  for (size_t i = 0; i < events.size(); ++i)
    REQUIRE(object_in<hms::Table>(json::parse(events[i].message)["tableObjBeforeJson"]) ==
            versions[i]);
}

TEST_CASE_METHOD(PlainEvents, "the default format is the same message, gzipped") {
  const Server usual(sandbox);
  Api usual_api(usual.port());
  const hms::NotificationEvent plain = events_after(api, 0).at(0);
  const hms::NotificationEvent packed = events_after(usual_api, 0).at(0);
  CHECK(plain.messageFormat == "json-0.2");
  CHECK(packed.messageFormat == "gzip(json-2.0)");
  CHECK(packed.message == absl::Base64Escape(gzip(plain.message)));
}

TEST_CASE_METHOD(PlainEvents,
                 "field fault: event ids have no gaps under racing writers that fail") {
  const Server second(sandbox);
  constexpr int kTables = 40;
  const auto write = [](int port) {
    Api own(port);
    for (int i = 0; i < kTables; ++i)
      std::ignore = FAILURE(own.create_table(sample_table("db", "t" + std::to_string(i))));
  };
  std::vector<std::future<void>> writers;
  for (const int port : {server.port(), second.port(), server.port(), second.port()})
    writers.push_back(std::async(std::launch::async, write, port));
  for (auto& writer : writers) writer.get();
  const Events events = events_after(api, 0);
  REQUIRE(events.size() == 1 + kTables);
  for (size_t i = 0; i < events.size(); ++i) CHECK(std::cmp_equal(events[i].eventId, i + 1));
}

TEST_CASE_METHOD(PlainEvents,
                 "events are filtered, counted and paged, and a large batch is split") {
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  api.create(sample_table("default", "u"));
  std::vector<hms::Partition> batch;
  batch.reserve(1001);
  for (int i = 0; i < 1001; ++i)
    batch.push_back(sample_partition(table, {std::to_string(i)}, table.sd.location + "/all"));
  api.add_partitions(batch);

  hms::NotificationEventRequest request;
  request.__set_dbName("DB");
  request.__set_eventTypeSkipList({"CREATE_DATABASE"});
  const Events events = events_after(api, 0, request);
  REQUIRE(types_of(events) == Strings{"CREATE_TABLE", "ADD_PARTITION", "ADD_PARTITION"});
  CHECK(json::parse(events[2].message)["partitions"] == json::parse(R"([{"p": "1000"}])"));
  request.__set_maxEvents(1);
  CHECK(events_after(api, 0, request).size() == 1);
  request = {};
  request.__set_tableNames({"u"});
  CHECK(events_after(api, 0, request).at(0).dbName == "default");

  hms::NotificationEventsCountRequest count;
  count.dbName = "db";
  CHECK(api.get(&Api::get_notification_events_count, count).eventsCount == 4);
  count.__set_toEventId(3);
  CHECK(api.get(&Api::get_notification_events_count, count).eventsCount == 2);
}

TEST_CASE_METHOD(PlainEvents, "partitions with long column lists are spread over more events") {
  hms::Table table = sample_table("db", "t", {column("p", "int")});
  table.sd.cols[0].__set_comment(std::string(size_t{1} << 20U, 'c'));
  table = api.create(table);
  take();
  api.add_partitions({sample_partition(table, {"1"}), sample_partition(table, {"2"}),
                      sample_partition(table, {"3"}), sample_partition(table, {"4"}),
                      sample_partition(table, {"5"})});
  const Events events = take();
  REQUIRE(events.size() == 2);
  CHECK(json::parse(events[1].message)["partitions"] == json::parse(R"([{"p": "5"}])"));
}

TEST_CASE_METHOD(PlainEvents, "the event of a truncate has its write id") {
  auto request =
      about<hms::TruncateTableRequest>(api.create(transactional(sample_table("db", "t"))));
  request.__set_writeId(7);
  take();
  api.get(&Api::truncate_table_req, request);
  const json message = take_one();
  CHECK(message["isTruncateOp"] == "true");
  CHECK(message["writeId"] == 7);
}

TEST_CASE_METHOD(PlainEvents, "clients report inserts in either layout, reloads and ACID writes") {
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  api.add(table, {"1"});
  take();
  auto request = about<hms::FireEventRequest>(table);
  request.__set_partitionVals({"1"});
  request.data.__isset.insertData = true;
  request.data.insertData.__set_replace(false);
  request.data.insertData.filesAdded = {"file:/new"};
  CHECK(api.get(&Api::fire_listener_event, request).eventIds == std::vector{seen + 1});
  json message = take_one();
  CHECK(message["files"] == json{"file:/new###"});
  CHECK(message["replace"] == "false");
  CHECK(object_in<hms::Partition>(message["ptnObjJson"]).values == Strings{"1"});

  // Before Hive 3 the files are field 1, and field 2 is their checksums.
  std::string older = test::request(&Api::send_fire_listener_event, request);
  const std::string newer_start("\x02\x00\x01\x00\x0f\x00\x02", 7);
  older.replace(older.find(newer_start), newer_start.size(), std::string("\x0f\x00\x01", 3));
  REQUIRE(is_success(Wire(server.port()).call(older)));
  CHECK(take_one()["files"] == json{"file:/new###"});

  request.data = {};
  request.data.__set_refreshEvent(true);
  api.get(&Api::fire_listener_event, request);
  CHECK(take_one()["refreshEvent"] == "true");
  request.partitionVals = {"2"};
  CHECK(FAILURE(api.get(&Api::fire_listener_event, request)) ==
        "Application: partition values=[2]");

  auto write = about<hms::WriteNotificationLogRequest>(table);
  write.txnId = 7;
  write.writeId = 3;
  write.fileInfo.filesAdded = {"a", "b"};
  api.get(&Api::add_write_notification_log, write);
  CHECK(take_one()["txnid"] == 7);
  hms::GetAllWriteEventInfoRequest wanted;
  wanted.txnId = 7;
  CHECK(api.get(&Api::get_all_write_event_info, wanted).at(0).files == "a###]b###");

  CHECK_FALSE(api.isPartitionMarkedForEvent("db", "t", {{"p", "9"}}));
  api.markPartitionForEvent("db", "t", {{"p", "9"}});
  CHECK(api.isPartitionMarkedForEvent("db", "t", {{"p", "9"}}));
}

TEST_CASE("expired events go with all that was kept for them, and ids go on") {
  PlainEvents fixture("hive.metastore.event.db.listener.timetolive=1s");
  Api& api = fixture.api;
  const hms::Table table =
      api.create(with_long_parameters(sample_table("db", "t", {column("p", "int")})));
  api.add(table, {"1"});
  api.alter(table);
  api.drop(table, {{"ifPurge", "true"}});
  CHECK(eventually([&] {
    const Sandbox& sandbox = fixture.sandbox;
    return events_after(api, 0).empty() && rows_in<"skep_descriptors">(sandbox) +
                                                   rows_in<"skep_past_tables">(sandbox) +
                                                   rows_in<"skep_long_parameters">(sandbox) ==
                                               0;
  }));
  api.create(table);
  CHECK(current_id(api) == 6);
}

TEST_CASE("events can be turned off") {
  PlainEvents fixture("skep.events.enabled=false");
  fixture.api.alter(fixture.api.create(sample_table("db", "t")));
  CHECK(current_id(fixture.api) == 0);
  CHECK(eventually([&] { return rows_in<"skep_past_tables">(fixture.sandbox) == 0; }));
}

}  // namespace skep::test
