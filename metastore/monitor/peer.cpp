#include "monitor/peer.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <utility>

namespace skep::monitor {
namespace {

constexpr size_t kMostRequestBytes = size_t{64} * 1024;
constexpr int kMillisBetweenLooksAtStop = 50;

}  // namespace

Peer::Peer(int socket, SSL_CTX* tls, std::chrono::milliseconds time_limit, std::stop_token stop)
    : socket_(socket),
      stream_(BIO_new_socket(socket, BIO_NOCLOSE), BIO_free_all),
      time_limit_(time_limit),
      deadline_(Clock::now() + time_limit),
      stop_(std::move(stop)) {
  BIO_socket_nbio(socket, 1);
  if (tls == nullptr) return;
  BIO* encrypted = BIO_new_ssl(tls, /*client=*/0);
  if (encrypted == nullptr) {
    stream_.reset();  // Then every transfer fails.
    return;
  }
  stream_.reset(BIO_push(encrypted, stream_.release()));
  BIO_get_ssl(encrypted, &session_);
}

X509* Peer::certificate() const {
  if (session_ == nullptr || SSL_get_verify_result(session_) != X509_V_OK) return nullptr;
  return SSL_get0_peer_certificate(session_);
}

int Peer::read(std::span<char> bytes) {
  if (bytes_read_ >= kMostRequestBytes) return -1;
  const int count = transfer(
      [&] { return BIO_read(stream_.get(), bytes.data(), static_cast<int>(bytes.size())); });
  if (count > 0) bytes_read_ += static_cast<size_t>(count);
  return count;
}

int Peer::write(std::span<const char> bytes) {
  if (!std::exchange(is_responding_, true)) deadline_ = Clock::now() + time_limit_;
  return transfer(
      [&] { return BIO_write(stream_.get(), bytes.data(), static_cast<int>(bytes.size())); });
}

void Peer::finish() {
  if (was_cut_short_) return;
  if (session_ != nullptr) SSL_shutdown(session_);
  ::shutdown(socket(), SHUT_WR);
  bytes_read_ = 0;
  for (std::array<char, 4096> ignored{}; read(ignored) > 0;) {
  }
}

int Peer::transfer(const std::function<int()>& attempt) {
  while (stream_ && !was_cut_short_ && Clock::now() < deadline_) {
    ERR_clear_error();
    if (const int count = attempt(); count > 0) return count;
    if (!BIO_should_retry(stream_.get()) || stop_.stop_requested()) break;
    pollfd wanted{.fd = socket(), .events = POLLIN};
    if (BIO_should_write(stream_.get())) wanted.events = POLLOUT;
    ::poll(&wanted, 1, kMillisBetweenLooksAtStop);
  }
  was_cut_short_ = true;
  return -1;
}

}  // namespace skep::monitor
