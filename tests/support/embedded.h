#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "server/listener.h"
#include "support/sandbox.h"

namespace skep::test {

/// Called before each access to storage, with `look`, `list`, `read`, `create`, `move` or `remove`
/// and the path. It may wait, and returns false to make the access fail.
using StorageHook = std::function<bool(std::string_view action, const std::string& path)>;

/// A server in this process, on the sandbox's store and warehouse, whose storage a test can watch,
/// stall and break. It does no housekeeping.
class EmbeddedServer {
 public:
  explicit EmbeddedServer(const Sandbox& sandbox);
  EmbeddedServer(const EmbeddedServer&) = delete;
  EmbeddedServer& operator=(const EmbeddedServer&) = delete;
  ~EmbeddedServer() { listener_.stop(); }

  [[nodiscard]] int port() const { return listener_.port(); }
  [[nodiscard]] const catalog::Context& context() const { return metastore_.catalog().context; }

  void on_storage(StorageHook hook);

 private:
  bool allows(std::string_view action, const std::string& path);

  std::mutex mutex_;
  StorageHook hook_;
  server::Metastore metastore_;
  server::Listener listener_{"127.0.0.1", 0};
};

}  // namespace skep::test
