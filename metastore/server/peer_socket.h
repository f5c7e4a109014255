#pragma once

#include <thrift/transport/TSocket.h>
#include <thrift/transport/TVirtualTransport.h>

#include <atomic>
#include <memory>

#include "server/stall_clock.h"

namespace skep::server {

/// A client's connection, on which a read or a write is one system call. A peer that stalls is a
/// `TProtocolException`, and one that goes away is a `TTransportException`.
class PeerSocket final : public apache::thrift::transport::TVirtualTransport<PeerSocket> {
 public:
  PeerSocket(std::shared_ptr<apache::thrift::transport::TSocket> socket,
             std::chrono::milliseconds stall_timeout);

  [[nodiscard]] std::string address() const { return socket_->getPeerAddress(); }
  StallClock& clock() { return clock_; }

  std::uint32_t read(std::uint8_t* bytes, std::uint32_t size);
  void write(const std::uint8_t* bytes, std::uint32_t size);

  /// Also after `wind_down`. It does not block, and any thread may ask.
  [[nodiscard]] bool has_hung_up() const;

  // These two are for another thread, and leave a running call alone.

  /// Ends the connection once what has arrived is served.
  void wind_down() const;
  /// Reads no more, and breaks off a reply that is being sent.
  void cut_off();

 private:
  std::shared_ptr<apache::thrift::transport::TSocket> socket_;
  int descriptor_;
  StallClock clock_;
  bool has_spoken_ = false;
  std::atomic<bool> is_writing_ = false;
  std::atomic<bool> is_cut_off_ = false;
};

}  // namespace skep::server
