#pragma once

#include <thrift/transport/TServerSocket.h>
#include <thrift/transport/TSocket.h>

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "security/authenticator.h"
#include "server/metastore.h"

namespace skep::server {

struct Gate;
class PeerSocket;

/// Serves what is behind a gate on a TCP port, with a thread for each connection on blocking
/// sockets.
class Listener {
 public:
  /// Takes the port, or throws. Clients that connect wait until `start`.
  Listener(const std::string& host, int port);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  [[nodiscard]] int port() const { return socket_.getPort(); }
  /// `HOST:PORT`, with the port that was taken.
  [[nodiscard]] std::string authority() const;

  [[nodiscard]] size_t open_connections();

  /// Accepts connections on a thread of its own. The service must live until `stop` returns.
  void start(const Gate& gate);
  /// Throws if its settings for TLS or for logins cannot be used.
  void start(Metastore& metastore);

  /// Only after `start`.
  [[nodiscard]] const security::Authenticator& authenticator() const;

  /// Closes idle connections, lets running calls finish, and returns when all have.
  void stop();

 private:
  struct Connection {
    std::shared_ptr<PeerSocket> socket;
    std::jthread thread;
  };

  void accept_all(const std::stop_token& stopping);
  /// False if there are too many.
  bool admit(std::shared_ptr<apache::thrift::transport::TSocket> socket);
  void retire(std::list<Connection>::iterator connection);

  std::string host_;
  apache::thrift::transport::TServerSocket socket_;
  std::unique_ptr<const Gate> gate_;
  std::jthread acceptor_;

  std::mutex mutex_;
  std::condition_variable connection_ended_;
  std::list<Connection> connections_;
  std::list<Connection> ended_;  ///< Joined by the next one to end, as no thread can join itself.
};

}  // namespace skep::server
