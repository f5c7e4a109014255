#pragma once

#include <sys/types.h>
#include <thrift/transport/TServerSocket.h>

#include <string>
#include <vector>

namespace skep::bench {

/// The least that any server can do: read a request, and send back a reply recorded before. It runs
/// in a process of its own, with a thread for each connection, for as long as this object lives.
class Floor {
 public:
  /// A request's sequence id says which of the replies it gets. Call while there is one thread.
  explicit Floor(const std::vector<std::string>& replies);
  Floor(const Floor&) = delete;
  Floor& operator=(const Floor&) = delete;
  ~Floor();

  [[nodiscard]] int port() const { return listener_.getPort(); }

 private:
  apache::thrift::transport::TServerSocket listener_;
  pid_t process_ = 0;
};

}  // namespace skep::bench
