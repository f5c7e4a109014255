#pragma once

#include <netdb.h>
#include <thrift/transport/TVirtualTransport.h>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace skep::wire {

struct Address {
  std::string uri;
  std::string host;
  int port;
};

/// Throws unless there is at least one, and each is well formed.
std::vector<Address> parse_addresses(const std::string& uris);

/// Thrift's defaults would refuse messages and frames that a partition list can exceed.
std::shared_ptr<apache::thrift::TConfiguration> no_size_limit();

/// A TCP connection, whose failures are `TTransportException`. Thrift's own socket writes to the
/// program's standard error, gives up after five signals, and miscounts time-outs above 35 minutes.
class Socket final : public apache::thrift::transport::TVirtualTransport<Socket> {
 public:
  /// `patience` is how long the peer may keep it waiting at a time. Zero is no limit.
  Socket(const Address& address, std::chrono::milliseconds patience);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() override;

  void set_patience(std::chrono::milliseconds patience) { patience_ = patience; }

  /// Whether a read would not wait, as when the peer has hung up.
  [[nodiscard]] bool has_input() const;

  std::uint32_t read(std::uint8_t* bytes, std::uint32_t size);
  void write(const std::uint8_t* bytes, std::uint32_t size);

 private:
  void connect_to(const addrinfo& peer);
  void wait_for(short event) const;

  int descriptor_ = -1;
  std::chrono::milliseconds patience_;
};

}  // namespace skep::wire
