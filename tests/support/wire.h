#pragma once

#include <skep/hms/Metastore.h>
#include <thrift/transport/TSocket.h>

#include <memory>
#include <string>
#include <string_view>

#include "model/encoding.h"
#include "rpc/message.h"

// Calls as bytes, for when the bytes are the point.
namespace skep::test {

/// The message that a `send_` method of the generated client writes.
template <class Send, class... Args>
std::string request(Send send, const Args&... args) {
  const auto buffer = std::make_shared<Encoder::Buffer>();
  hms::MetastoreClient client(std::make_shared<Encoder::Protocol>(buffer));
  (client.*send)(args...);
  return buffer->getBufferAsString();
}

/// A connection to this machine that walks each reply to its end and builds nothing.
class Wire {
 public:
  explicit Wire(int port);
  explicit Wire(std::shared_ptr<apache::thrift::transport::TSocket> socket);

  void send(std::string_view bytes);

  /// Nothing if the peer has closed the connection.
  std::optional<rpc::Message> receive();

  /// Throws if no reply comes.
  rpc::Message call(std::string_view bytes);

  void close() { socket_->close(); }

 private:
  std::shared_ptr<apache::thrift::transport::TSocket> socket_;
  rpc::MessageReader reader_;
};

/// Connected to a port of this machine, with no limit on the size of replies.
std::shared_ptr<apache::thrift::transport::TSocket> open_socket(int port);

/// Whether a reply is a result, not an exception.
bool is_success(const rpc::Message& reply);

}  // namespace skep::test
