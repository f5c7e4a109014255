#include "sql/server_driver.h"

#include <map>
#include <mutex>

#include "base/repeat.h"
#include "sql/server_connection.h"

namespace skep::sql {
namespace {

using namespace std::chrono_literals;

constexpr auto kRenewal = 200ms;
constexpr auto kGrace = 10 * kRenewal;

/// Leases are named locks of one session. The server drops them with it, so a thread sees to it
/// that they are soon taken again. Thread-safe.
class Leases {
 public:
  Leases(const Server& server, Watchdog& watchdog)
      : statements_(server.statements()), sql_(server, watchdog) {
    sql_.limit_idling();
  }

  bool take(std::int64_t number) {
    const std::scoped_lock lock(mutex_);
    if (session_by_number_.contains(number)) return false;
    while (true) {
      PendingVersion version = sql_.ask_for_version();
      const bool is_taken = try_lock(number);
      if (version().session != sql_.session()) continue;  // Its server has been demoted.
      if (is_taken) session_by_number_[number] = sql_.session();
      return is_taken;
    }
  }

  bool renew(std::int64_t number) {
    const std::scoped_lock lock(mutex_);
    check_session();
    return retake(number);
  }

  void release(std::int64_t number) {
    const std::scoped_lock lock(mutex_);
    session_by_number_.erase(number);
    try {
      sql_.start(statements_.unlock, std::array{Value(number)})->next();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the lock went with the session.
    }
  }

 private:
  /// Replaces one that has ended, or whose server has been demoted.
  void check_session() {
    Version version;
    do {
      version = sql_.ask_for_version()();
    } while (version.session != sql_.session());
  }

  bool try_lock(std::int64_t number) {
    return integers(sql_.start(statements_.try_lock, std::array{Value(number)})).at(0) == 1;
  }

  bool retake(std::int64_t number) {
    std::int64_t& session = session_by_number_.at(number);
    if (session != sql_.session() && try_lock(number)) session = sql_.session();
    return session == sql_.session();
  }

  void renew_all() {
    const std::scoped_lock lock(mutex_);
    if (session_by_number_.empty()) return;
    try {
      check_session();
      for (const auto& [number, session] : session_by_number_) retake(number);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next round tries again.
    }
  }

  const Server::Statements& statements_;
  std::mutex mutex_;
  ServerConnection sql_;
  std::map<std::int64_t, std::int64_t> session_by_number_;
  std::jthread keeper_ = repeat_every(kRenewal, [this](const std::stop_token&) { renew_all(); });
};

class ServerLease final : public Lease {
 public:
  ServerLease(Leases& leases, std::int64_t number) : leases_(leases), number_(number) {}
  ServerLease(const ServerLease&) = delete;
  ServerLease& operator=(const ServerLease&) = delete;
  ~ServerLease() override { leases_.release(number_); }

  bool is_held() override { return leases_.renew(number_); }

 private:
  Leases& leases_;
  std::int64_t number_;
};

class ServerDriver final : public Driver {
 public:
  explicit ServerDriver(std::unique_ptr<Server> server) : server_(std::move(server)) {}

  std::unique_ptr<Connection> connect() override {
    return std::make_unique<ServerConnection>(*server_, watchdog_);
  }

  std::unique_ptr<Lease> try_lease(std::int64_t number) override {
    return leases_.take(number) ? std::make_unique<ServerLease>(leases_, number) : nullptr;
  }

  [[nodiscard]] std::chrono::milliseconds lease_grace() const override { return kGrace; }
  [[nodiscard]] size_t most_readers() const override { return server_->url().most_readers; }
  [[nodiscard]] std::string url() const override { return server_->url().text(); }
  [[nodiscard]] std::string file() const override { return ""; }

 private:
  std::unique_ptr<Server> server_;
  Watchdog watchdog_{*server_};
  Leases leases_{*server_, watchdog_};
};

}  // namespace

std::unique_ptr<Driver> open_server(std::unique_ptr<Server> server) {
  return std::make_unique<ServerDriver>(std::move(server));
}

bool is_yet_to_be_created(const Server& server) {
  if (!server.url().creates_database) return false;
  try {
    // Connecting comes first, because a user who may not list databases can still use one.
    return server.connect() == nullptr;
  } catch (const ServerError& error) {
    // Any other failure comes again at the first use, unless a rival has just created it.
    return server.lacks_database(error);
  }
}

void create_database(const Server& server) {
  try {
    server.create_database();
  } catch (const ServerError& error) {
    throw describe_failure(server, error);
  }
}

}  // namespace skep::sql
