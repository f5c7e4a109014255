#pragma once

#include <skep/client.h>

#include <limits>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "support/api.h"

namespace apache::thrift::server {
class TServer;
}

namespace skep::test {

/// The kind of `Error` that a statement throws, if it throws.
std::optional<ErrorKind> kind_of(const std::function<void()>& call);
#define KIND(...) ::skep::test::kind_of([&] { __VA_ARGS__; })

/// What to do with a call, once it is read, instead of answering it.
enum class Fault : std::uint8_t { kUnknownMethod, kHangUp, kSilence };

/// What a `MockHive` is. With the defaults, Hive 3.1.
struct Traits {
  std::string version = "3.0";
  bool has_catalogs = true;
  bool honours_conditions = false;
  bool framed = false;
  bool compact = false;
  std::string lock_timeout = "300s";
  std::int64_t latest_event = 0;
  std::vector<std::int64_t> kept_events;
};

/// A server that keeps a diary of its calls, and fails them on demand. It has one table, `db.t`,
/// with the partitions `day=0` to `day=9`, and stores nothing. Thread-safe.
class MockHive {
 public:
  explicit MockHive(const Traits& traits = {});
  MockHive(const MockHive&) = delete;
  MockHive& operator=(const MockHive&) = delete;
  ~MockHive();

  [[nodiscard]] std::string uri() const { return "thrift://127.0.0.1:" + std::to_string(port_); }

  void fail(const std::string& method, Fault fault, int times = std::numeric_limits<int>::max());
  [[nodiscard]] int count(const std::string& method) const;
  /// What it was told, such as `user alice`, `set KEY=VALUE` or `get @catalog#db`.
  [[nodiscard]] Strings diary() const;

 private:
  class Handler;
  class Processor;

  std::optional<Fault> receive(const std::string& method);
  void note(const std::string& entry);

  mutable std::mutex mutex_;
  std::map<std::string, std::pair<Fault, int>> faults_;
  std::map<std::string, int> counts_;
  Strings diary_;

  int port_ = 0;
  std::unique_ptr<apache::thrift::server::TServer> server_;
  std::thread thread_;
};

}  // namespace skep::test
