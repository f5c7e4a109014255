#pragma once

#include <absl/strings/str_cat.h>
#include <skep/wire/sasl.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <string>

#include "security/fixtures/logins.h"
#include "support/wire.h"

namespace skep::test {

/// A connection for bytes that no client would send.
class RawPeer {
 public:
  explicit RawPeer(const Server& server) : RawPeer(server.port()) {}
  explicit RawPeer(int port) : socket_(open_socket(port)) { socket_->setRecvTimeout(60'000); }

  /// False if the server has closed.
  bool send(std::string_view bytes) {
    return ::send(socket_->getSocketFD(), bytes.data(), bytes.size(), MSG_NOSIGNAL) >= 0;
  }

  /// All that comes until the server closes.
  std::string drain() {
    std::string all;
    std::array<char, 65536> piece{};
    ssize_t size = 0;
    while ((size = ::recv(socket_->getSocketFD(), piece.data(), piece.size(), 0)) > 0)
      all.append(piece.data(), static_cast<size_t>(size));
    if (size < 0 && errno == EAGAIN) FAIL("the server did not close the connection");
    return all;
  }

  /// Sends the bytes, says that no more will come, and drains.
  std::string exchange(std::string_view bytes) {
    send(bytes);
    ::shutdown(socket_->getSocketFD(), SHUT_WR);
    return drain();
  }

 private:
  std::shared_ptr<apache::thrift::transport::TSocket> socket_;
};

/// A call whose reply holds the word `default`.
inline std::string list_databases() { return request(&Api::send_get_all_databases); }

inline std::string framed(const std::string& bytes) {
  return wire::length_prefix(bytes.size()) + bytes;
}

inline std::string sasl_start(const std::string& mechanism, const std::string& response) {
  return wire::encode_sasl_message(wire::SaslStatus::kStart, mechanism) +
         wire::encode_sasl_message(wire::SaslStatus::kOk, response);
}

inline std::string plain_login(const std::string& user) {
  return sasl_start("PLAIN", '\0' + user + '\0' + password_of(user));
}

/// Each of `fields` is `NAME: VALUE`.
inline std::string post_head(const Strings& fields) {
  std::string head = "POST /metastore/* HTTP/1.1\r\nContent-Type: application/x-thrift\r\n";
  for (const std::string& field : fields) head += field + "\r\n";
  return head + "\r\n";
}

inline std::string post(const std::string& body, const Strings& fields = {}) {
  return post_head(fields + Strings{absl::StrCat("Content-Length: ", body.size())}) + body;
}

}  // namespace skep::test
