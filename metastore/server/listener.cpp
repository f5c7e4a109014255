#include "server/listener.h"

#include <absl/strings/match.h>

#include <chrono>
#include <utility>

#include "base/log.h"
#include "rpc/method_table.h"
#include "server/conversation.h"
#include "server/peer_socket.h"

namespace skep::server {
namespace {

namespace thrift = apache::thrift;
using thrift::transport::TSocket;
using thrift::transport::TTransportException;

constexpr int kBacklog = 4096;
// After this, a reply that its client is not reading no longer holds up a stop.
constexpr std::chrono::seconds kGracePeriod(5);
constexpr std::chrono::minutes kReportInterval(1);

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

Listener::~Listener() { stop(); }

std::string Listener::authority() const {
  const bool is_ipv6 = absl::StrContains(host_, ':');
  return absl::StrCat(is_ipv6 ? "[" + host_ + "]" : host_, ":", port());
}

const security::Authenticator& Listener::authenticator() const { return *gate_->authenticator; }

size_t Listener::open_connections() {
  const std::scoped_lock lock(mutex_);
  return connections_.size();
}

void Listener::start(Metastore& metastore) {
  std::ignore = rpc::method_table();  // It notes the time at which it is made, for aliveSince.
  start(Gate(metastore));
}

void Listener::start(const Gate& gate) {
  gate_ = std::make_unique<const Gate>(gate);
  acceptor_ = std::jthread([this](const std::stop_token& stopping) { accept_all(stopping); });
}

void Listener::accept_all(const std::stop_token& stopping) {
  // At a limit, one connection is taken for each that ends, so a run of failures has no clear end.
  auto next_report = std::chrono::steady_clock::time_point::min();
  const auto report = [&](std::string_view cause) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_report) return;
    next_report = now + kReportInterval;
    log::error(absl::StrCat("cannot accept a connection: ", cause));
  };
  while (!stopping.stop_requested()) {
    try {
      if (!admit(std::static_pointer_cast<TSocket>(socket_.accept())))
        report("as many are open as skep.connections.max allows");
    } catch (const std::exception& error) {
      if (stopping.stop_requested()) return;
      // Out of descriptors or threads. Those that are connected go on being served.
      report(error.what());
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
}

bool Listener::admit(std::shared_ptr<TSocket> socket) {
  const Settings& settings = *gate_->settings;
  std::list<Connection> admitted(1);
  const auto connection = admitted.begin();
  connection->socket = std::make_shared<PeerSocket>(std::move(socket), settings.stall_timeout);
  const std::scoped_lock lock(mutex_);
  const std::int64_t most = settings.max_connections.most;
  if (most >= 0 && std::ssize(connections_) >= most) return false;
  connection->thread = std::jthread([this, connection] {
    PeerSocket& peer = *connection->socket;
    const auto has_hung_up = [watched = std::weak_ptr(connection->socket)] {
      const auto open = watched.lock();
      return !open || open->has_hung_up();
    };
    converse(*gate_, connection->socket, {peer.address(), has_hung_up}, peer.clock());
    retire(connection);
  });
  connections_.splice(connections_.end(), admitted);
  return true;
}

void Listener::retire(std::list<Connection>::iterator connection) {
  std::list<Connection> to_join;
  const std::scoped_lock lock(mutex_);
  connection->socket.reset();
  to_join.swap(ended_);
  ended_.splice(ended_.end(), connections_, connection);
  connection_ended_.notify_all();
}

void Listener::stop() {
  if (!acceptor_.joinable()) return;
  acceptor_.request_stop();
  socket_.interrupt();
  acceptor_.join();
  socket_.close();

  std::unique_lock lock(mutex_);
  const auto all_ended = [&] { return connections_.empty(); };
  for (const Connection& connection : connections_) connection.socket->wind_down();
  while (!connection_ended_.wait_for(lock, kGracePeriod, all_ended)) {
    for (const Connection& connection : connections_) connection.socket->cut_off();
  }
  ended_.clear();
}

}  // namespace skep::server
