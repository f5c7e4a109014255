// Clients that send the wrong bytes, too many, or none.

#include "support/wire.h"

#include <arpa/inet.h>

#include <list>
#include <random>

#include "support/api.h"

namespace skep::test {
namespace {

namespace protocol = apache::thrift::protocol;

std::string word(std::uint32_t number) {
  const std::uint32_t big_endian = htonl(number);
  return {reinterpret_cast<const char*>(&big_endian), sizeof big_endian};
}

std::string header(const std::string& method, protocol::TMessageType type = protocol::T_CALL) {
  return word(0x80010000U | type) + word(static_cast<std::uint32_t>(method.size())) + method +
         word(7);
}

std::string field(protocol::TType type, char id) { return {static_cast<char>(type), '\0', id}; }

std::string list_of(protocol::TType type, std::uint32_t size) {
  return static_cast<char>(type) + word(size);
}

bool is_closed_after(int port, const std::string& bytes) {
  Wire wire(port);
  return FAILURE(wire.call(bytes)).starts_with("Transport: ");
}

}  // namespace

TEST_CASE_METHOD(Fixture, "an unknown method gets Thrift's error, and the connection stays open") {
  Wire wire(server.port());
  const rpc::Message reply =
      wire.call(header("get_everything") + field(protocol::T_STRING, 1) + word(1) + "x" + '\0');
  CHECK(reply.type == protocol::T_EXCEPTION);
  CHECK(reply.sequence_id == 7);
  CHECK_THAT(std::string(reply.body), ContainsSubstring("Invalid method name: 'get_everything'") &&
                                          EndsWith(field(protocol::T_I32, 2) + word(1) + '\0'));
  wire.send(header("shutdown", protocol::T_ONEWAY) + '\0');
  CHECK(wire.call(request(&Api::send_get_database, "db")).name == "get_database");
}

TEST_CASE_METHOD(Fixture, "calls may arrive together or a byte at a time") {
  const std::string call = request(&Api::send_get_database, "db");
  Wire wire(server.port());
  wire.send(call + call + call.front());
  for (const char& byte : call.substr(1)) wire.send({&byte, 1});
  for (int i = 0; i < 3; ++i) CHECK(is_success(wire.call("")));
}

TEST_CASE_METHOD(
    Fixture, "field fault: stray bytes and false lengths close the connection and take no memory") {
  const std::string add = header("add_partitions") + field(protocol::T_LIST, 1);
  std::string deep = header("get_table");
  for (int i = 0; i < 100; ++i) deep += field(protocol::T_STRUCT, 9);
  const double before = server.memory("VmHWM");
  for (const std::string& bytes :
       {std::string("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"),
        word(0x80010001) + word(0x7FFFFFFF), header("get_table", protocol::T_REPLY) + '\0',
        header("get_table") + field(protocol::T_STRING, 1) + word(0x7FFFFFFF),
        header("get_table") + field(protocol::T_STRING, 1) + word(0xFFFFFFFF),
        header("get_table") + field(static_cast<protocol::TType>(9), 1),
        add + list_of(protocol::T_STRUCT, 50'000'000),
        add + list_of(protocol::T_STRUCT, 900'000) + std::string(900'001, '\0'),
        add + list_of(protocol::T_BYTE, 900'000) + std::string(900'001, '\0'), deep}) {
    CHECK(is_closed_after(server.port(), bytes));
  }
  std::list<Wire> stalled;
  for (int i = 0; i < 20; ++i) {
    stalled.emplace_back(server.port())
        .send(header("get_table") + field(protocol::T_STRING, 1) + word(90'000'000) + "x");
  }
  CHECK(api.get(&Api::get_all_databases).size() == 2);
  if (kMeasuresMemory) CHECK(server.memory("VmHWM") < before + 16);
}

TEST_CASE("a request past the size limit is refused, and changes nothing") {
  Fixture fixture({"metastore.server.max.message.size=1MB"});
  hms::Table table = sample_table("db", "t");
  table.parameters["large"] = std::string(1'100'000, 'x');
  CHECK(is_closed_after(fixture.server.port(), request(&Api::send_create_table, table)));
  CHECK_THAT(fixture.server.errors(), ContainsSubstring("a message is larger than 1048576 bytes"));
  table.parameters["large"].resize(1'000'000);
  CHECK(FAILURE(fixture.api.create(table)) == "none");
}

TEST_CASE_METHOD(Fixture, "a truncated request changes nothing") {
  const std::string call = request(&Api::send_create_table, sample_table("db", "t"));
  for (size_t length = 1; length < call.size(); length += 7)
    Wire(server.port()).send(call.substr(0, length));
  Wire(server.port()).send(call.substr(0, call.size() - 1));
  CHECK(FAILURE(api.create(sample_table("db", "t"))) == "none");
}

TEST_CASE_METHOD(Fixture, "damaged requests disturb no other client") {
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  api.add(table, {"1"});
  hms::LockRequest lock;
  lock.component.emplace_back().dbname = "db";
  // None of these has a location, so no damage can turn one into a path outside the sandbox.
  const Strings calls = {
      request(&Api::send_create_table, sample_table("default", "u")),
      request(&Api::send_get_partitions_by_filter, "db", "t", "(p) in (1, 2)", kAll),
      request(&Api::send_get_partitions_by_names, "db", "t", Strings{"p=1"}),
      request(&Api::send_create_function, sample_function("default", "f")),
      request(&Api::send_update_partition_column_statistics,
              statistics_of(table, {integer_statistics("id", 1, 2)}, "p=1")),
      request(&Api::send_grant_role, "admin", "etl", hms::PrincipalType::USER, "etl",
              hms::PrincipalType::USER, true),
      request(&Api::send_lock, lock)};
  std::mt19937 random(4);
  for (int round = 0; round < 3000; ++round) {
    std::string call = calls[random() % calls.size()];
    call[random() % call.size()] = static_cast<char>(random() % 2 == 0 ? random() : random() % 16);
    const auto socket = open_socket(server.port());
    Wire wire(socket);
    wire.send(call);
    ::shutdown(socket->getSocketFD(), SHUT_WR);
    FAILURE(wire.receive());
  }
  CHECK(api.table("db", "t") == table);
  CHECK_THAT(server.errors(), !ContainsSubstring("Internal error"));
}

TEST_CASE_METHOD(Fixture, "field fault: health probes leave no log line and no descriptor") {
  api.get(&Api::get_all_databases);
  const std::string log = server.errors();
  const size_t descriptors = server.open_descriptors();
  for (int i = 0; i < 100; ++i) Wire(server.port()).close();
  Api(server.port()).get(&Api::get_all_databases);
  // Housekeeping may have opened its connections to the store meanwhile.
  CHECK(eventually([&] { return server.open_descriptors() <= descriptors + 4; }));
  CHECK(server.errors() == log);
}

TEST_CASE_METHOD(Fixture,
                 "field fault: 600,000 partitions come in bounded memory while others are served") {
  constexpr int kCount = kMeasuresMemory ? 600'000 : 30'000;
  constexpr int kBatch = 5'000;
  const hms::Table table = api.create(external(sample_table("db", "t", {column("p", "int")})));
  std::vector<hms::Partition> batch(kBatch, sample_partition(table, {""}, table.sd.location));
  for (int first = 0; first < kCount; first += kBatch) {
    for (int i = 0; i < kBatch; ++i)
      batch[static_cast<size_t>(i)].values[0] = std::to_string(first + i);
    api.add_partitions(batch);
  }

  const Server reader(sandbox, {"skep.cache.size=8MB"});
  Api other(reader.port());
  Wire slow(reader.port());
  slow.send(request(&Api::send_get_partitions, "db", "t", kAll));
  CHECK(other.table("db", "t") == table);
  CHECK(other.get_num_partitions_by_filter("db", "t", "p >= 0") == kCount);
  other.add(table, {"-1"});  // The reply that is not being read holds up no write.

  const rpc::Message all = slow.call("");
  const std::string count(all.body.substr(4, 4));
  CHECK((count == word(kCount) || count == word(kCount + 1)));
  if (kMeasuresMemory) CHECK(reader.memory("VmHWM") < 100);
}

}  // namespace skep::test
