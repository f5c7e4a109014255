#include "server/peer_socket.h"

#include <absl/strings/str_cat.h>
#include <poll.h>
#include <sys/socket.h>
#include <thrift/protocol/TProtocolException.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace skep::server {
namespace {

using std::chrono::milliseconds;

/// After a system call that has moved nothing.
void throw_unless_waiting() {
  if (errno == EAGAIN || errno == EINTR) return;
  throw apache::thrift::transport::TTransportException(std::generic_category().message(errno));
}

[[noreturn]] void throw_stalled(const char* what) {
  throw apache::thrift::protocol::TProtocolException(
      absl::StrCat("it stalled ", what, ", for longer than skep.stall.timeout"));
}

}  // namespace

PeerSocket::PeerSocket(std::shared_ptr<apache::thrift::transport::TSocket> socket,
                       milliseconds stall_timeout)
    : socket_(std::move(socket)), descriptor_(socket_->getSocketFD()), clock_(stall_timeout) {
  if (stall_timeout.count() == 0) return;
  // A wait wakes now and then to look at the clock, so no call has to set a time-out or poll.
  const auto tick = std::max(stall_timeout / 4, milliseconds(1)).count();
  const timeval wait{.tv_sec = tick / 1000, .tv_usec = tick % 1000 * 1000};
  setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &wait, sizeof wait);
  setsockopt(descriptor_, SOL_SOCKET, SO_SNDTIMEO, &wait, sizeof wait);
}

std::uint32_t PeerSocket::read(std::uint8_t* bytes, std::uint32_t size) {
  while (!is_cut_off_.load(std::memory_order_relaxed)) {
    if (clock_.has_run_out()) {
      if (!has_spoken_) break;
      throw_stalled("within a login or a request");
    }
    const ssize_t count = ::recv(descriptor_, bytes, size, 0);
    if (count >= 0) {
      has_spoken_ = true;
      clock_.note_bytes(static_cast<size_t>(count));
      return static_cast<std::uint32_t>(count);
    }
    throw_unless_waiting();
  }
  return 0;
}

void PeerSocket::write(const std::uint8_t* bytes, std::uint32_t size) {
  StallClock clock(clock_.timeout());
  is_writing_.store(true, std::memory_order_relaxed);
  for (size_t sent = 0; sent < size;) {
    if (clock.has_run_out()) throw_stalled("in reading a reply");
    const ssize_t count = ::send(descriptor_, bytes + sent, size - sent, MSG_NOSIGNAL);
    if (count < 0) throw_unless_waiting();
    const auto taken = static_cast<size_t>(std::max<ssize_t>(count, 0));
    sent += taken;
    if (sent < size) clock.note_bytes(taken);
  }
  is_writing_.store(false, std::memory_order_relaxed);
}

bool PeerSocket::has_hung_up() const {
  pollfd watched{.fd = descriptor_, .events = POLLRDHUP, .revents = 0};
  return ::poll(&watched, 1, 0) > 0;
}

void PeerSocket::wind_down() const { ::shutdown(descriptor_, SHUT_RD); }

void PeerSocket::cut_off() {
  is_cut_off_ = true;
  if (is_writing_) ::shutdown(descriptor_, SHUT_RDWR);
}

}  // namespace skep::server
