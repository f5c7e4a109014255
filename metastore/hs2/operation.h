#pragma once

#include <skep/tcli/hiveserver2_types.h>

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "hs2/client_session.h"
#include "hs2/cursor.h"
#include "hs2/failure.h"

namespace skep::hs2 {

class Operation;

/// What an operation is to do.
struct Job {
  tcli::TOperationType::type type = tcli::TOperationType::EXECUTE_STATEMENT;
  /// Gives null if there is no result.
  std::function<std::unique_ptr<query::Rows>(Operation&)> run;
  /// The handle has to say so before anything has run.
  bool promises_rows = true;
  /// A statement's place among those of its session. A listing has none, and does not wait.
  std::unique_ptr<Queue::Place> turn{};  // NOLINT(readability-redundant-member-init)
};

/// A statement or a listing, from its submission until it is closed. It runs on a thread of its
/// own until its first rows are there. Thread-safe.
class Operation {
 public:
  Operation(std::shared_ptr<ClientSession> session, Job job);
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation();

  /// Once.
  void start();

  [[nodiscard]] ClientSession& session() const { return *session_; }
  [[nodiscard]] Notices& notices() const { return *notices_; }
  [[nodiscard]] std::stop_token stop_token() const { return stopping_.get_token(); }
  /// Counted from its submission. The shortest counts; zero is none.
  void limit_time(Duration limit);

  /// Without its identifier.
  [[nodiscard]] tcli::TOperationHandle handle() const;
  /// If it has not ended, this waits a while for that.
  void report(tcli::TGetOperationStatusResp& reply, bool with_progress, const Heartbeat& heartbeat);

  // These wait until they can answer, and throw if the operation fails or is cancelled.
  void finish(const Heartbeat& heartbeat);
  tcli::TTableSchema schema(const Heartbeat& heartbeat);
  Page fetch(size_t most, bool from_start, const Heartbeat& heartbeat);

  /// It does not wait. A write that is past stopping still finishes, and says so.
  void cancel();
  /// The same, but waits a while for the effect, and frees the result.
  void cancel_and_settle(const Heartbeat& heartbeat);
  /// Whether it has just passed its limit. The cancel that must follow then counts as a timeout.
  bool runs_out_of_time();

  [[nodiscard]] bool has_ended() const;

 private:
  using State = tcli::TOperationState;

  void work();
  std::shared_ptr<Cursor> produce();
  void end(std::shared_ptr<Cursor> cursor, std::optional<Failure> failure);

  // These need the lock.
  [[nodiscard]] bool is_over() const { return ended_at_ != 0; }
  [[nodiscard]] State::type state() const;
  [[nodiscard]] std::optional<Failure> failure() const;
  void check() const;
  [[nodiscard]] tcli::TProgressUpdateResp progress();

  std::shared_ptr<ClientSession> session_;
  Job job_;
  bool is_statement_;
  std::shared_ptr<Notices> notices_;
  Clock::time_point submitted_ = Clock::now();
  std::int64_t submitted_at_;
  std::stop_source stopping_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Duration time_limit_{};
  bool has_begun_ = false;
  bool is_late_ = false;
  bool is_cancelled_ = false;  ///< Not merely asked to be.
  bool shows_progress_ = false;
  std::int64_t ended_at_ = 0;
  std::optional<tcli::TTableSchema> schema_;
  std::optional<Failure> failure_;
  std::shared_ptr<Cursor> cursor_;
  std::jthread worker_;  ///< Last, so that it is joined first.
};

}  // namespace skep::hs2
