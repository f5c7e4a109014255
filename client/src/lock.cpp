#include <skep/lock.h>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <thread>
#include <utility>

#include <skep/site_files.h>
#include "connection.h"

namespace skep {
namespace {

using detail::Connection;
using detail::Link;
using detail::Service;
using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

milliseconds time_since(Clock::time_point start) {
  return std::chrono::duration_cast<milliseconds>(Clock::now() - start);
}

/// How long the server keeps a lock that has no heartbeat.
milliseconds read_lease(Link& link) {
  const std::string text = link.call(&Service::get_config_value, "hive.txn.timeout", "");
  return std::max<milliseconds>(parse_duration(text).value_or(300s), 3ms);
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

hms::LockRequest request_for(const Link& link, const Target& target, hms::LockType::type type) {
  if (type == hms::LockType::EXCL_WRITE && link.kind() < ServerKind::kHive4) {
    throw Error(ErrorKind::kUnsupported, "EXCL_WRITE locks need Hive 4 or Skep");
  }
  hms::LockRequest request;
  request.user = user_name(link.options());
  request.hostname = host_name();
  request.__set_agentInfo("Skep client, process " + std::to_string(getpid()));
  hms::LockComponent& component = request.component.emplace_back();
  component.type = type;
  component.level = hms::LockLevel::DB;
  component.dbname = target.database;
  if (!target.table.empty()) {
    component.level = hms::LockLevel::TABLE;
    component.__set_tablename(target.table);
  }
  if (!target.partition.empty()) {
    component.level = hms::LockLevel::PARTITION;
    component.__set_partitionname(target.partition);
  }
  component.__set_operationType(hms::DataOperationType::NO_TXN);
  link.set_catalog(component);
  return request;
}

void unlock_by_id(Connection& connection, std::int64_t id) {
  hms::UnlockRequest request;
  request.lockid = id;
  detail::succeeds_unless(ErrorKind::kNoSuchLock, [&] {
    connection.run([&](Link& link) { link.call(&Service::unlock, request); });
  });
}

Error not_held() { return {ErrorKind::kNoSuchLock, "the lock is no longer held"}; }

}  // namespace

/// Owns a lock from the moment that the server has queued it, so that every way out unlocks it.
class Lock::Holder {
 public:
  Holder(std::shared_ptr<Connection> connection, const Target& target, const LockOptions& options)
      : connection_(std::move(connection)), options_(options) {
    connection_->run([&](Link& link) {
      lease_ = read_lease(link);
      renewed_ = Clock::now();
      response_ = link.call_once(&Service::lock, request_for(link, target, options.type));
    });
  }
  Holder(const Holder&) = delete;
  Holder& operator=(const Holder&) = delete;

  ~Holder() {
    try {
      release();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the lock will expire.
    }
  }

  [[nodiscard]] std::int64_t id() const { return response_.lockid; }

  /// Waits until it is granted, and starts the heartbeats.
  void acquire() {
    const Clock::time_point start = Clock::now();
    hms::CheckLockRequest request;
    request.lockid = id();
    for (milliseconds pause = 10ms; response_.state == hms::LockState::WAITING; pause *= 2) {
      const milliseconds waited = time_since(start);
      if (waited >= options_.wait) break;
      pause = std::min<milliseconds>({pause, 1s, lease_ / 3, options_.wait - waited});
      std::this_thread::sleep_for(pause);
      renewed_ = Clock::now();
      response_.state =
          connection_->run([&](Link& link) { return link.call(&Service::check_lock, request); })
              .state;
    }
    if (response_.state != hms::LockState::ACQUIRED) {
      throw Error(ErrorKind::kLockBusy, "the lock is still held by another after " +
                                            std::to_string(time_since(start).count()) + " ms");
    }
    heart_ = std::jthread([this, line = connection_->side_line(lease_ / 3)](
                              const std::stop_token& stop) { keep_alive(*line, stop); });
  }

  bool held() {
    const std::scoped_lock guard(mutex_);
    is_lost_ = is_lost_ || time_since(renewed_) >= lease_;
    return !is_lost_;
  }

  void confirm() { beat(*connection_); }

  void release() {
    heart_ = {};
    if (std::exchange(is_released_, true)) return;
    unlock_by_id(*connection_, id());
  }

 private:
  void beat(Connection& line) {
    hms::HeartbeatRequest request;
    request.__set_lockid(id());
    // The server counts from some later moment, so this errs on the safe side.
    const Clock::time_point sent = Clock::now();
    const bool is_known = held() && detail::succeeds_unless(ErrorKind::kNoSuchLock, [&] {
                            line.run([&](Link& link) { link.call(&Service::heartbeat, request); });
                          });
    const std::scoped_lock guard(mutex_);
    is_lost_ = is_lost_ || !is_known;
    if (is_lost_) throw not_held();
    renewed_ = std::max(renewed_, sent);
  }

  void keep_alive(Connection& line, const std::stop_token& stop) {
    const milliseconds interval = std::clamp<milliseconds>(options_.heartbeat, 1ms, lease_ / 3);
    for (milliseconds pause = interval; sleep(pause, stop);) {
      try {
        beat(line);
        pause = interval;
      } catch (const Error&) {
        if (!held()) {
          if (options_.on_lost) options_.on_lost();
          return;
        }
        pause = std::min<milliseconds>(interval, 1s);
      }
    }
  }

  /// False if it was told to stop.
  bool sleep(milliseconds pause, const std::stop_token& stop) {
    std::unique_lock guard(mutex_);
    return !wake_.wait_for(guard, stop, pause, [&] { return stop.stop_requested(); });
  }

  const std::shared_ptr<Connection> connection_;
  const LockOptions options_;
  milliseconds lease_{};
  hms::LockResponse response_;
  bool is_released_ = false;

  std::mutex mutex_;  ///< Guards the next two, once there are heartbeats.
  Clock::time_point renewed_;
  bool is_lost_ = false;
  std::condition_variable_any wake_;
  std::jthread heart_;
};

Lock::Lock(std::unique_ptr<Holder> holder) : holder_(std::move(holder)) {}
Lock::Lock(Lock&&) noexcept = default;
Lock& Lock::operator=(Lock&&) noexcept = default;
Lock::~Lock() = default;

std::int64_t Lock::id() const { return holder_ ? holder_->id() : 0; }

bool Lock::held() const { return holder_ && holder_->held(); }

void Lock::confirm() const {
  if (!holder_) throw not_held();
  holder_->confirm();
}

void Lock::release() {
  if (const auto holder = std::move(holder_)) holder->release();
}

Lock Client::lock(const Target& target, const LockOptions& options) {
  if (target.database.empty() || (target.table.empty() && !target.partition.empty())) {
    throw Error(ErrorKind::kInvalidInput, "a lock needs a database, and a partition its table");
  }
  auto holder = std::make_unique<Lock::Holder>(connection_, target, options);
  holder->acquire();
  return Lock(std::move(holder));
}

std::vector<hms::ShowLocksResponseElement> Client::locks(const Target& target) {
  return connection_->run([&](Link& link) {
    // Skep says EXCLUSIVE for EXCL_WRITE until a call shows that the client is as new as Hive 4.
    if (link.kind() == ServerKind::kSkep)
      link.call(&Service::get_open_txns_req, hms::GetOpenTxnsRequest());
    hms::ShowLocksRequest request;
    if (!target.database.empty()) request.__set_dbname(target.database);
    if (!target.table.empty()) request.__set_tablename(target.table);
    if (!target.partition.empty()) request.__set_partname(target.partition);
    if (!link.catalog().empty()) request.__set_catname(link.catalog());
    return link.call(&Service::show_locks, request).locks;
  });
}

void Client::unlock(std::int64_t lock_id) { unlock_by_id(*connection_, lock_id); }

void Client::abort_transaction(std::int64_t transaction_id) {
  hms::AbortTxnRequest request;
  request.txnid = transaction_id;
  connection_->run([&](Link& link) { link.call_once(&Service::abort_txn, request); });
}

}  // namespace skep
