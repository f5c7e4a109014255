#include <thrift/protocol/TCompactProtocol.h>

#include <catch2/generators/catch_generators.hpp>
#include <random>

#include "support/api.h"
#include "support/wire.h"

namespace skep::test {
namespace {

namespace thrift = apache::thrift;
using namespace std::string_literals;

std::shared_ptr<thrift::protocol::TProtocol> protocol_over(
    std::shared_ptr<thrift::transport::TTransport> transport, bool is_framed, bool is_compact) {
  if (is_framed) {
    transport = std::make_shared<thrift::transport::TFramedTransport>(transport);
  } else {
    transport = std::make_shared<thrift::transport::TBufferedTransport>(transport);
  }
  if (is_compact) return std::make_shared<thrift::protocol::TCompactProtocol>(transport);
  return std::make_shared<thrift::protocol::TBinaryProtocol>(transport);
}

/// Sends the bytes, says that no more will come, and waits for the server to close.
void send_and_drain(int port, const std::string& bytes) {
  const auto socket = open_socket(port);
  std::array<char, 4096> reply{};
  ::send(socket->getSocketFD(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  ::shutdown(socket->getSocketFD(), SHUT_WR);
  while (::recv(socket->getSocketFD(), reply.data(), reply.size(), 0) > 0) {
  }
}

}  // namespace

TEST_CASE_METHOD(Fixture, "one port speaks binary and compact, framed and unframed") {
  const bool is_framed = GENERATE(false, true);
  const bool is_compact = GENERATE(false, true);
  hms::MetastoreClient client(protocol_over(open_socket(server.port()), is_framed, is_compact));
  hms::Table table = sample_table("db", "t", {column("p", "int")});
  table.sd.compressed = true;
  table.parameters["large"] =
      std::string(size_t{5} * 1024 * 1024, 'x');  // Past what is held in memory.
  client.create_table(table);
  std::vector<hms::Partition> partitions = {sample_partition(table, {"1"}),
                                            sample_partition(table, {"-2"})};
  CHECK(client.add_partitions(partitions) == 2);

  client.get_table(table, "db", "t");
  CHECK((table == api.table("db", "t")));
  client.get_partitions(partitions, "db", "t", kAll);
  CHECK(partitions == api.get(&Api::get_partitions, "db", "t", kAll));
  CHECK(FAILURE(client.get_table(table, "db", "u")) == "NoSuchObject: db.u table not found");
  hms::GetOpenTxnsResponse txns;
  client.get_open_txns(txns);
  CHECK(txns == api.get(&Api::get_open_txns));
}

TEST_CASE_METHOD(Fixture, "a client that speaks something else is named in the log") {
  const auto [start, words] = GENERATE(table<std::string, std::string>({
      {"\x16\x03\x01\x02\x80"s, "speaks TLS"},
      {"GET /metastore HTTP/1.1\r\n"s, "speaks HTTP"},
      {"\x01\x00\x00\x00\x05PLAIN"s, "speaks SASL"},
      {"\x7f\x00\x00\x00\x80\x01"s, "frame is empty or larger"},
      {"\x82\x21\x00\x01x\x18\xff\xff\xff\x7f"s, "message is larger"},
      {"\x82\x21\x00\x01x"s + std::string(100, '\x1c'), "nested too deeply"},
  }));
  send_and_drain(server.port(), start);
  CHECK_THAT(server.errors(), ContainsSubstring(words));
}

TEST_CASE_METHOD(Fixture, "damaged compact and framed requests harm nobody else") {
  std::mt19937 random(7);
  for (int round = 0; round < 600; ++round) {
    const auto buffer = std::make_shared<Encoder::Buffer>();
    hms::CreateTableRequest harmless;
    harmless.definition = sample_table("db", "t", {column("p", "int")});
    hms::MetastoreClient(protocol_over(buffer, round % 3 != 0, round % 3 != 1))
        .send_translate_table_dryrun(harmless);
    std::string bytes = buffer->getBufferAsString();
    for (int change = 0; change <= round % 4; ++change)
      bytes[random() % bytes.size()] = static_cast<char>(random());
    send_and_drain(server.port(), bytes);
  }
  CHECK(api.get(&Api::get_all_databases) == Strings{"db", "default"});
  if (kMeasuresMemory) CHECK(server.memory("VmHWM") < 150);
}

}  // namespace skep::test
