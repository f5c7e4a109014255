#include "server/listener.h"

#include <absl/strings/match.h>
#include <sys/socket.h>

#include <chrono>

#include "base/log.h"
#include "rpc/method_table.h"
#include "server/wire_formats.h"

namespace skep::server {
namespace {

namespace thrift = apache::thrift;
using thrift::transport::TSocket;
using thrift::transport::TTransportException;

constexpr int kBacklog = 4096;
// After this, a reply that its client is not reading no longer holds up a stop.
constexpr std::chrono::seconds kGracePeriod(5);

void converse(Metastore& metastore, const std::shared_ptr<TSocket>& socket) {
  const std::string address = socket->getPeerAddress();
  try {
    socket->getConfiguration()->setMaxMessageSize(std::numeric_limits<int>::max());
    socket->updateKnownMessageSize(-1);
    const size_t most_bytes = metastore.settings().max_message_size.count;
    const auto channel = open_channel(socket, most_bytes);
    if (!channel) return;
    rpc::MessageReader reader(*channel->requests, most_bytes);
    rpc::Session session = metastore.open_session(address, channel->replies);
    while (const auto message = reader.next()) {
      session.serve(*message);
      reader.shrink();
    }
  } catch (const TTransportException&) {
    return;  // The client went away, which is its right.
  } catch (const std::exception& error) {
    log::warning(absl::StrCat("closed the connection from ", address, ": ", error.what()));
  }
}

}  // namespace

Listener::Listener(const std::string& host, int port) : host_(host), socket_(host, port) {
  // Otherwise Thrift polls before every read, which doubles the system calls of a cached one.
  socket_.setInterruptableChildren(false);
  socket_.setAcceptBacklog(kBacklog);
  socket_.setKeepAlive(true);
  try {
    socket_.listen();
  } catch (const TTransportException& error) {
    fail(ErrorKind::kFailed, "cannot listen on ", host, ":", port, ": ", error.what());
  }
}

std::string Listener::uri() const {
  const bool is_ipv6 = absl::StrContains(host_, ':');
  return absl::StrCat("thrift://", is_ipv6 ? "[" + host_ + "]" : host_, ":", port());
}

size_t Listener::open_connections() {
  const std::scoped_lock lock(mutex_);
  return connections_.size();
}

void Listener::start(Metastore& metastore) {
  std::ignore = rpc::method_table();  // It notes the time at which it is made, for aliveSince.
  acceptor_ =
      std::jthread([&](const std::stop_token& stopping) { accept_all(metastore, stopping); });
}

void Listener::accept_all(Metastore& metastore, const std::stop_token& stopping) {
  bool is_failing = false;
  while (!stopping.stop_requested()) {
    try {
      admit(metastore, std::static_pointer_cast<Socket>(socket_.accept()));
      is_failing = false;
    } catch (const std::exception& error) {
      if (stopping.stop_requested()) return;
      // Out of descriptors or threads. Those that are connected go on being served.
      if (!std::exchange(is_failing, true))
        log::error(absl::StrCat("cannot accept a connection: ", error.what()));
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
}

void Listener::admit(Metastore& metastore, std::shared_ptr<Socket> socket) {
  std::list<Connection> admitted(1);
  const auto connection = admitted.begin();
  connection->socket = std::move(socket);
  const std::scoped_lock lock(mutex_);
  connection->thread = std::jthread([this, &metastore, connection] {
    converse(metastore, connection->socket);
    retire(connection);
  });
  connections_.splice(connections_.end(), admitted);
}

void Listener::retire(std::list<Connection>::iterator connection) {
  std::list<Connection> to_join;
  const std::scoped_lock lock(mutex_);
  connection->socket.reset();
  to_join.swap(ended_);
  ended_.splice(ended_.end(), connections_, connection);
  connection_ended_.notify_all();
}

void Listener::shut_down_all(int directions) {
  for (const Connection& connection : connections_)
    ::shutdown(connection.socket->getSocketFD(), directions);
}

void Listener::stop() {
  if (!acceptor_.joinable()) return;
  acceptor_.request_stop();
  socket_.interrupt();
  acceptor_.join();
  socket_.close();

  std::unique_lock lock(mutex_);
  const auto all_ended = [&] { return connections_.empty(); };
  shut_down_all(SHUT_RD);
  if (!connection_ended_.wait_for(lock, kGracePeriod, all_ended)) shut_down_all(SHUT_RDWR);
  connection_ended_.wait(lock, all_ended);
  ended_.clear();
}

}  // namespace skep::server
