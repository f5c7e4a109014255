#include "hs2/operation.h"

#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "hs2/types.h"

namespace skep::hs2 {
namespace {

using namespace std::chrono_literals;

/// A driver cannot send a cancel while its request for the state is held, so at first that is
/// short.
Duration holding_time(Clock::duration age, Duration most) {
  return std::min<Duration>(most, (age / 10s + 1) * 500ms);
}

}  // namespace

Operation::Operation(std::shared_ptr<ClientSession> session, Job job)
    : session_(std::move(session)),
      job_(std::move(job)),
      is_statement_(job_.turn != nullptr),
      notices_(is_statement_ ? session_->new_notices() : std::make_shared<Notices>()),
      submitted_at_(now_millis()) {}

Operation::~Operation() { cancel(); }

void Operation::start() {
  worker_ = std::jthread([this] { work(); });
}

void Operation::work() {
  std::shared_ptr<Cursor> cursor;
  std::optional<Failure> failure;
  try {
    cursor = produce();
  } catch (const std::exception&) {
    failure = Failure::current();
  }
  job_.run = nullptr;
  job_.turn.reset();
  end(std::move(cursor), std::move(failure));
}

std::shared_ptr<Cursor> Operation::produce() {
  const std::stop_token stop = stop_token();
  std::optional<Queue::Place> slot;
  if (is_statement_) {
    job_.turn->wait(stop);
    slot.emplace(session_->commons().running).wait(stop);
  }
  if (stop.stop_requested()) throw Failure::cancelled();
  if (is_statement_) session_->notify_through(notices_);
  {
    const std::scoped_lock lock(mutex_);
    has_begun_ = true;
  }
  std::unique_ptr<query::Rows> rows = job_.run(*this);
  if (!rows && !job_.promises_rows) return nullptr;
  if (!rows) rows = query::fixed_rows({{"result", query::Kind::kString}}, {});
  {
    const std::scoped_lock lock(mutex_);
    schema_ = schema_of(rows->fields());
    changed_.notify_all();
  }
  return std::make_shared<Cursor>(std::move(rows), session_->layout(), stop);
}

void Operation::end(std::shared_ptr<Cursor> cursor, std::optional<Failure> failure) {
  const std::scoped_lock lock(mutex_);
  is_cancelled_ =
      stopping_.stop_requested() && (cursor || (failure && !failure->may_have_written()));
  cursor_ = std::move(cursor);
  failure_ = std::move(failure);
  ended_at_ = now_millis();
  changed_.notify_all();
}

void Operation::limit_time(Duration limit) {
  const std::scoped_lock lock(mutex_);
  if (limit > 0ms && (time_limit_ == 0ms || limit < time_limit_)) time_limit_ = limit;
}

bool Operation::runs_out_of_time() {
  const std::scoped_lock lock(mutex_);
  if (is_over() || stopping_.stop_requested() || !has_lapsed(submitted_, time_limit_)) return false;
  is_late_ = true;
  return true;
}

void Operation::cancel() {
  stopping_.request_stop();
  const std::scoped_lock lock(mutex_);
  if (cursor_) is_cancelled_ = true;
}

void Operation::cancel_and_settle(const Heartbeat& heartbeat) {
  cancel();
  std::shared_ptr<Cursor> freed;  // After the lock, as that waits for its reader.
  std::unique_lock lock(mutex_);
  await(changed_, lock, heartbeat, [this] { return is_over(); }, Clock::now() + 5s);
  freed = std::move(cursor_);
}

bool Operation::has_ended() const {
  const std::scoped_lock lock(mutex_);
  return is_over();
}

tcli::TOperationState::type Operation::state() const {
  if (!is_over()) return has_begun_ ? State::RUNNING_STATE : State::PENDING_STATE;
  if (!is_cancelled_) return failure_ ? State::ERROR_STATE : State::FINISHED_STATE;
  if (!is_late_) return State::CANCELED_STATE;
  // A driver that does not know a state polls for ever.
  return session_->version() < tcli::TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V9
             ? State::ERROR_STATE
             : State::TIMEDOUT_STATE;
}

std::optional<Failure> Operation::failure() const {
  if (!is_cancelled_) return failure_ && is_late_ ? failure_->after_timeout() : failure_;
  return is_late_ ? Failure::timed_out() : Failure::cancelled();
}

void Operation::check() const {
  if (const std::optional<Failure> cause = failure()) throw Failure(*cause);
}

tcli::TOperationHandle Operation::handle() const {
  const std::scoped_lock lock(mutex_);
  tcli::TOperationHandle handle;
  handle.operationType = job_.type;
  handle.hasResultSet = job_.promises_rows || schema_;
  return handle;
}

tcli::TProgressUpdateResp Operation::progress() {
  tcli::TProgressUpdateResp update;
  update.startTime = submitted_at_;
  std::optional<double> part;
  if (state() == State::RUNNING_STATE) part = session_->runner().progress();
  shows_progress_ = shows_progress_ || part;
  if (!shows_progress_) {
    update.status = tcli::TJobExecutionStatus::NOT_AVAILABLE;
    return update;
  }
  // Beeline's format takes nine headings.
  update.headerNames.resize(9);
  update.footerSummary = "READING";
  update.progressedPercentage = part.value_or(state() == State::FINISHED_STATE ? 1 : 0);
  update.status =
      is_over() ? tcli::TJobExecutionStatus::COMPLETE : tcli::TJobExecutionStatus::IN_PROGRESS;
  return update;
}

void Operation::report(tcli::TGetOperationStatusResp& reply, bool with_progress,
                       const Heartbeat& heartbeat) {
  const Clock::time_point now = Clock::now();
  std::unique_lock lock(mutex_);
  await(
      changed_, lock, heartbeat, [this] { return is_over(); },
      now + holding_time(now - submitted_, session_->commons().limits.long_polling));
  reply.__set_operationState(state());
  reply.__set_operationStarted(submitted_at_);
  if (is_over()) reply.__set_operationCompleted(ended_at_);
  // JDBC's `executeAsync` polls until this is there, and then asks for the columns.
  if (is_over() || schema_ || !job_.promises_rows)
    reply.__set_hasResultSet(job_.promises_rows || schema_);
  if (with_progress) reply.__set_progressUpdateResponse(progress());
  if (const auto cause = failure(); cause && state() != State::CANCELED_STATE)
    cause->describe(reply);
}

void Operation::finish(const Heartbeat& heartbeat) {
  std::unique_lock lock(mutex_);
  await(changed_, lock, heartbeat, [this] { return is_over(); });
  check();
}

tcli::TTableSchema Operation::schema(const Heartbeat& heartbeat) {
  std::unique_lock lock(mutex_);
  await(changed_, lock, heartbeat, [this] { return is_over() || schema_; });
  check();
  return schema_.value_or(tcli::TTableSchema());
}

Page Operation::fetch(size_t most, bool from_start, const Heartbeat& heartbeat) {
  std::unique_lock lock(mutex_);
  await(changed_, lock, heartbeat, [this] { return is_over(); });
  check();
  const std::shared_ptr<Cursor> cursor = cursor_;
  lock.unlock();
  if (!cursor)
    return {WireRows(std::span<const query::Field>(), session_->layout()).into_row_set(0)};
  try {
    if (from_start) cursor->rewind();
    return cursor->fetch(most, heartbeat);
  } catch (const std::exception&) {
    if (stopping_.stop_requested()) throw Failure::cancelled();
    throw;
  }
}

}  // namespace skep::hs2
