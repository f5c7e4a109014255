#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <skep/error.h>
#include <skep/wire/socket.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <regex>
#include <sstream>
#include <system_error>
#include <utility>

namespace skep::wire {
namespace {

using apache::thrift::transport::TTransportException;
using std::chrono::milliseconds;

constexpr int kDefaultPort = 9083;
constexpr int kMaxInt = std::numeric_limits<int>::max();

[[noreturn]] void fail_with(int number) {
  throw TTransportException(std::system_category().message(number));
}

Address parse_address(const std::string& uri) {
  static const std::regex kUri(R"(\s*(thrift://(?:\[([^\]]+)\]|([^:/\s]+))(?::(\d{1,5}))?)/?\s*)");
  constexpr size_t kMaxUriBytes = 512;
  constexpr int kMaxPort = 65535;
  std::smatch parts;
  if (uri.size() <= kMaxUriBytes && std::regex_match(uri, parts, kUri)) {
    const int port = parts[4].matched ? std::stoi(parts[4]) : kDefaultPort;
    if (port <= kMaxPort) return {parts.str(1), parts.str(2) + parts.str(3), port};
  }
  throw Error(ErrorKind::kInvalidInput, "'" + uri + "' is not of the form thrift://HOST:PORT");
}

}  // namespace

std::vector<Address> parse_addresses(const std::string& uris) {
  std::vector<Address> addresses;
  std::istringstream list(uris);
  for (std::string uri; std::getline(list >> std::ws, uri, ',');) {
    addresses.push_back(parse_address(uri));
  }
  if (addresses.empty()) {
    throw Error(ErrorKind::kInvalidInput,
                "no metastore address was given, in code or as hive.metastore.uris in the "
                "hive-site.xml of HIVE_CONF_DIR");
  }
  return addresses;
}

std::shared_ptr<apache::thrift::TConfiguration> no_size_limit() {
  return std::make_shared<apache::thrift::TConfiguration>(kMaxInt, kMaxInt);
}

Socket::Socket(const Address& address, milliseconds patience)
    : TVirtualTransport(no_size_limit()), patience_(patience) {
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const std::string port = std::to_string(address.port);
  if (const int failure = getaddrinfo(address.host.c_str(), port.c_str(), &wanted, &found)) {
    throw TTransportException(gai_strerror(failure));
  }
  const std::shared_ptr<addrinfo> owner(found, freeaddrinfo);
  for (const addrinfo* peer = found; descriptor_ < 0; peer = peer->ai_next) {
    try {
      connect_to(*peer);
    } catch (const TTransportException&) {
      if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
      if (peer->ai_next == nullptr) throw;
    }
  }
}

Socket::~Socket() { ::close(descriptor_); }

bool Socket::has_input() const {
  char byte = 0;
  return recv(descriptor_, &byte, 1, MSG_PEEK) >= 0 || errno != EAGAIN;
}

std::uint32_t Socket::read(std::uint8_t* bytes, std::uint32_t size) {
  for (;; wait_for(POLLIN)) {
    const ssize_t count = recv(descriptor_, bytes, size, 0);
    if (count > 0) return static_cast<std::uint32_t>(count);
    if (count == 0) throw TTransportException("the connection was closed");
    if (errno != EAGAIN) fail_with(errno);
  }
}

void Socket::write(const std::uint8_t* bytes, std::uint32_t size) {
  for (size_t sent = 0; sent < size;) {
    const ssize_t count = send(descriptor_, bytes + sent, size - sent, MSG_NOSIGNAL);
    if (count >= 0) {
      sent += count;
    } else if (errno == EAGAIN) {
      wait_for(POLLOUT);
    } else {
      fail_with(errno);
    }
  }
}

void Socket::connect_to(const addrinfo& peer) {
  descriptor_ = socket(peer.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor_ < 0) fail_with(errno);
  const int on = 1;
  setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(descriptor_, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
  if (connect(descriptor_, peer.ai_addr, peer.ai_addrlen) == 0) return;
  if (errno != EINPROGRESS) fail_with(errno);
  wait_for(POLLOUT);
  int failure = 0;
  socklen_t size = sizeof failure;
  getsockopt(descriptor_, SOL_SOCKET, SO_ERROR, &failure, &size);
  if (failure != 0) fail_with(failure);
}

void Socket::wait_for(short event) const {
  using Clock = std::chrono::steady_clock;
  const milliseconds limit = patience_ > milliseconds::zero() ? patience_ : milliseconds::max();
  const Clock::time_point start = Clock::now();
  pollfd watched{.fd = descriptor_, .events = event};
  for (milliseconds left = limit; left > milliseconds::zero();
       left = limit - std::chrono::duration_cast<milliseconds>(Clock::now() - start)) {
    const int ready =
        poll(&watched, 1, static_cast<int>(std::min(left, milliseconds(kMaxInt)).count()));
    if (ready > 0) return;
    if (ready < 0 && errno != EINTR) fail_with(errno);
  }
  throw TTransportException("timed out");
}

}  // namespace skep::wire
