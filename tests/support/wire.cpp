#include "support/wire.h"

#include <limits>
#include <stdexcept>

namespace skep::test {

namespace thrift = apache::thrift;
using thrift::transport::TSocket;

constexpr int kNoLimit = std::numeric_limits<int>::max();

Wire::Wire(int port) : Wire(open_socket(port)) {}

Wire::Wire(std::shared_ptr<TSocket> socket)
    : socket_(std::move(socket)), reader_(*socket_, kNoLimit) {}

void Wire::send(std::string_view bytes) {
  socket_->write(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                 static_cast<std::uint32_t>(bytes.size()));
}

std::optional<rpc::Message> Wire::receive() { return reader_.next(); }

rpc::Message Wire::call(std::string_view bytes) {
  send(bytes);
  const auto reply = receive();
  if (!reply) throw thrift::transport::TTransportException("the server closed the connection");
  return *reply;
}

std::shared_ptr<TSocket> open_socket(int port) {
  auto socket = std::make_shared<TSocket>("127.0.0.1", port,
                                          std::make_shared<thrift::TConfiguration>(kNoLimit));
  socket->setLinger(false, 0);
  socket->open();
  return socket;
}

bool is_success(const rpc::Message& reply) {
  // The result is field 0, or for a void method there is no field.
  return reply.type == thrift::protocol::T_REPLY &&
         (reply.body.size() == 1 || reply.body.substr(1, 2) == std::string(2, '\0'));
}

}  // namespace skep::test
