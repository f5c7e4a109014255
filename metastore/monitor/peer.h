#pragma once

#include <openssl/bio.h>

#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>

#include "base/file_descriptor.h"

namespace skep::monitor {

/// One connection, for one request and its response. Each of those has a limit on its whole time,
/// which a client cannot stretch by sending or reading a byte now and then.
class Peer {
 public:
  /// Takes the socket. With a null `tls` it speaks in the clear. `stop` ends any wait.
  Peer(int socket, SSL_CTX* tls, std::chrono::milliseconds time_limit, std::stop_token stop);

  [[nodiscard]] int socket() const { return socket_.get(); }
  /// Null unless it has sent one that was verified.
  [[nodiscard]] X509* certificate() const;

  /// These give the number of bytes, or -1 at the end, on a failure and past a limit.
  int read(std::span<char> bytes);
  int write(std::span<const char> bytes);

  /// Ends the response, and waits for the client to close: to close over bytes that were not read
  /// would reset the connection, and might take the response with it.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  int transfer(const std::function<int()>& attempt);

  FileDescriptor socket_;
  std::unique_ptr<BIO, decltype(&BIO_free_all)> stream_;
  SSL* session_ = nullptr;  ///< Owned by `stream_`.
  std::chrono::milliseconds time_limit_;
  Clock::time_point deadline_;
  std::stop_token stop_;
  size_t bytes_read_ = 0;
  bool is_responding_ = false;
  bool was_cut_short_ = false;
};

}  // namespace skep::monitor
