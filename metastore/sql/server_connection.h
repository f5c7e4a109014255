#pragma once

#include <absl/container/flat_hash_map.h>

#include "base/error.h"
#include "sql/batch.h"
#include "sql/connection.h"
#include "sql/watchdog.h"

namespace skep::sql {

/// A connection to a server, which saves round trips and outlives its sessions.
///
/// Statements wait until a row is asked for or the commit is, and then travel together. A
/// failure ends the session, and the next transaction opens another. Until a transaction has had an
/// answer nothing depends on it, so up to then it is started again without its caller knowing.
class ServerConnection final : public Connection {
 public:
  ServerConnection(const Server& server, Watchdog& watchdog)
      : server_(server), watchdog_(watchdog) {}

  void foresee(absl::FunctionRef<void()> look_ups) override;
  void stream(const Generated& query, const RowVisitor& visit) override;

  void begin_read() override;
  void begin_glance() override;
  void begin_write() override;
  void commit() override;
  void rollback() override;

  [[nodiscard]] const Dialect& dialect() const override { return server_.dialect(); }
  void begin_schema_change() override;
  void change_schema(const std::string& statement) override;

  /// If the server is no longer the primary, the version is of no session, and the next transaction
  /// connects again.
  PendingVersion ask_for_version() override;
  [[nodiscard]] std::int64_t session() const override { return session_number_; }

  /// See `Server::Statements::limit_idling`.
  void limit_idling() { limits_idling_ = true; }
  Rows start(const char* text, std::span<const Value> values) override;

 private:
  enum class State : std::uint8_t { kOutside, kUnsent, kOpen, kGlancing, kGlanced, kFailed };
  struct Received;
  class Answer;

  void submit(const char* text, std::span<const Value> values) override;
  [[nodiscard]] bool locks_rows() const override { return true; }

  void begin(const char* statement);
  void enqueue(Statement statement);
  /// Null if it was not foreseen.
  [[nodiscard]] std::shared_ptr<Received> foreseen_answer(const Statement& query) const;
  /// Sends the batch.
  void send(bool may_repeat);
  void flush();
  /// Runs `exchange` on the session, which it opens if need be. Throws `ServerError`.
  void use_session(const std::function<void(Session&)>& exchange);
  /// The same, but throws `Error`.
  void use_session_once(const std::function<void(Session&)>& exchange);
  [[noreturn]] void give_up(const ServerError& error, bool was_committing = false);

  const Server& server_;
  Watchdog& watchdog_;
  std::unique_ptr<Session> session_;
  std::int64_t session_number_ = 0;
  std::int64_t session_era_ = 0;
  bool limits_idling_ = false;
  bool session_limits_idling_ = false;
  State state_ = State::kOutside;
  std::exception_ptr failure_;  ///< What ended the transaction, while `kFailed`.
  Batch batch_;
  std::vector<std::shared_ptr<Received>> awaited_;  ///< Of the queries in the batch.
  bool is_foreseeing_ = false;
  using AnswersByValues =
      absl::flat_hash_map<std::vector<Statement::Bound>, std::shared_ptr<Received>>;
  absl::flat_hash_map<const char*, AnswersByValues> foreseen_;  ///< By the query's text.
};

/// The error that Skep's callers see.
Error describe_failure(const Server& server, const ServerError& error, bool was_committing = false);

}  // namespace skep::sql
