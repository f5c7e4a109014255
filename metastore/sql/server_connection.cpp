#include "sql/server_connection.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>

#include "base/metrics.h"
#include "base/text.h"

namespace skep::sql {
namespace {

using Cause = ServerError::Cause;

constexpr int kMostAttempts = 3;
/// Of one query's text. Without a limit, a long run of look-ups would keep all of its answers.
constexpr size_t kMostForeseen = 4096;

/// The one table that a statement changes: the schema has no triggers or foreign keys. Empty for
/// any other statement, such as a rollback to a savepoint.
std::string_view written_table(std::string_view text) {
  for (const std::string_view verb : {"INSERT INTO ", "UPDATE ", "DELETE FROM "}) {
    if (absl::ConsumePrefix(&text, verb)) return text.substr(0, text.find_first_of(" ("));
  }
  return "";
}

/// A server's text is UTF-8 without NUL. No row holds any other, so a query asks for NULL instead,
/// which matches none.
Statement copy_of(const char* text, std::span<const Value> values, bool is_query) {
  Statement statement{text};
  statement.values.reserve(values.size());
  for (const Value& value : values) {
    Statement::Bound& bound = statement.values.emplace_back();
    if (const auto* number = std::get_if<std::int64_t>(&value)) bound = *number;
    const auto* bytes = std::get_if<std::string_view>(&value);
    if (bytes == nullptr) continue;
    if (bytes->find('\0') == std::string_view::npos && is_utf8(*bytes)) {
      bound = std::string(*bytes);
    } else if (!is_query && !std::string_view(text).starts_with("DELETE")) {
      fail(ErrorKind::kInvalidObject,
           "The store cannot hold a name or path that is not UTF-8 text");
    }
  }
  return statement;
}

}  // namespace

/// The rows of one query.
struct ServerConnection::Received {
  struct Cell {
    size_t offset;
    size_t size;
    bool is_null;
  };

  void add(std::span<const std::optional<std::string_view>> row) {
    width = row.size();
    for (const auto& cell : row) {
      cells.push_back({bytes.size(), cell.value_or("").size(), !cell});
      bytes += cell.value_or("");
    }
  }

  void clear() {
    cells.clear();
    bytes.clear();
  }

  std::vector<Cell> cells;
  std::string bytes;
  size_t width = 0;
  bool is_complete = false;
};

class ServerConnection::Answer final : public Cursor {
 public:
  Answer(ServerConnection& connection, std::shared_ptr<const Received> rows)
      : connection_(connection), rows_(std::move(rows)) {}

  bool next() override {
    if (!rows_->is_complete) connection_.flush();
    if (!rows_->is_complete) fail(ErrorKind::kFailed, "a query of the store was broken off");
    return !rows_->cells.empty() && (end_of_row_ += rows_->width) <= rows_->cells.size();
  }
  [[nodiscard]] bool is_null(int column) const override { return at(column).is_null; }
  [[nodiscard]] std::int64_t integer(int column) const override {
    std::int64_t number = 0;
    return absl::SimpleAtoi(text(column), &number) ? number : 0;
  }
  [[nodiscard]] std::string_view text(int column) const override {
    return std::string_view(rows_->bytes).substr(at(column).offset, at(column).size);
  }
  void finish() noexcept override { delete this; }

 private:
  [[nodiscard]] const Received::Cell& at(int column) const {
    return rows_->cells.at(end_of_row_ - rows_->width + static_cast<size_t>(column));
  }

  ServerConnection& connection_;
  std::shared_ptr<const Received> rows_;
  size_t end_of_row_ = 0;
};

Error describe_failure(const Server& server, const ServerError& error, bool was_committing) {
  const std::string store = "the store " + server.url().text();
  const std::string_view cause = absl::StripAsciiWhitespace(error.what());
  if (error.cause == Cause::kLasting)
    return {ErrorKind::kFailed, absl::StrCat(store, " failed: ", cause)};
  if (was_committing && error.cause == Cause::kNoAnswer) {
    return {ErrorKind::kOutcomeUnknown,
            absl::StrCat(store, " did not confirm the change, which may have been made: ", cause)};
  }
  return {ErrorKind::kUnreachable, absl::StrCat(store, " is unavailable: ", cause)};
}

Rows ServerConnection::start(const char* text, std::span<const Value> values) {
  Statement statement = copy_of(text, values, /*is_query=*/true);
  std::shared_ptr<Received> rows = foreseen_answer(statement);
  if (!rows) {
    rows = std::make_shared<Received>();
    if (is_foreseeing_) foreseen_[text].emplace(statement.values, rows);
    statement.sink = [rows](auto row) { rows->add(row); };
    enqueue(std::move(statement));
    awaited_.push_back(rows);
  }
  if (is_foreseeing_) rows = std::make_shared<Received>(Received{.is_complete = true});
  return Rows(new Answer(*this, std::move(rows)));
}

std::shared_ptr<ServerConnection::Received> ServerConnection::foreseen_answer(
    const Statement& query) const {
  const auto answers = foreseen_.find(query.text);
  if (answers == foreseen_.end()) return nullptr;
  const auto answer = answers->second.find(query.values);
  return answer == answers->second.end() ? nullptr : answer->second;
}

void ServerConnection::foresee(absl::FunctionRef<void()> look_ups) {
  // Outside a transaction, an answer that was kept might be stale.
  if (is_foreseeing_ || state_ == State::kOutside) return;
  absl::erase_if(foreseen_, [](const auto& known) { return known.second.size() > kMostForeseen; });
  is_foreseeing_ = true;
  const absl::Cleanup stop = [&] { is_foreseeing_ = false; };
  look_ups();
}

void ServerConnection::submit(const char* text, std::span<const Value> values) {
  if (is_foreseeing_) throw std::logic_error("a write was foreseen");
  absl::erase_if(foreseen_, [table = written_table(text)](const auto& known) {
    return absl::StrContains(known.first, table);
  });
  enqueue(copy_of(text, values, /*is_query=*/false));
  if (state_ == State::kOutside) send(/*may_repeat=*/false);
  if (batch_.is_full()) flush();
}

void ServerConnection::stream(const Generated& query, const RowVisitor& visit) {
  flush();
  const auto one_row = std::make_shared<Received>(Received{.is_complete = true});
  use_session_once([&](Session& session) {
    session.run_once(query.text(), [&](auto row) {
      one_row->clear();
      one_row->add(row);
      Answer answer(*this, one_row);
      answer.next();
      visit(answer);
    });
  });
}

void ServerConnection::begin(const char* statement) {
  state_ = State::kUnsent;
  batch_.add({statement});
}

void ServerConnection::begin_read() { begin(server_.statements().begin_read); }

void ServerConnection::begin_glance() {
  if (server_.statements().isolates_batches) {
    state_ = State::kGlancing;
  } else {
    begin_read();
  }
}

void ServerConnection::begin_write() {
  limit_idling();
  begin(server_.statements().begin_write);
}

void ServerConnection::begin_schema_change() {
  for (const char* statement : server_.statements().begin_schema_change) begin(statement);
}

void ServerConnection::change_schema(const std::string& statement) {
  flush();
  use_session_once([&](Session& session) { session.change_schema(statement); });
}

void ServerConnection::commit() {
  if (state_ == State::kUnsent) flush();
  foreseen_.clear();
  enqueue({"COMMIT"});
  awaited_.clear();
  try {
    use_session([&](Session& session) { session.run(batch_.take()); });
  } catch (const ServerError& error) {
    give_up(error, /*was_committing=*/true);
  }
  state_ = State::kOutside;
}

void ServerConnection::rollback() {
  batch_.clear();
  foreseen_.clear();
  awaited_.clear();
  if (std::exchange(state_, State::kOutside) != State::kOpen || !session_) return;
  try {
    session_->send_rollback();
  } catch (const ServerError&) {
    session_.reset();  // That rolls back too.
  }
}

PendingVersion ServerConnection::ask_for_version() {
  return [this, row = start(server_.statements().poll, std::array{Value(1)})]() -> Version {
    if (!row->next()) return {session_number_, -1};
    if (row->integer(1) == 0) return {session_number_, row->integer(0)};
    watchdog_.end_era();  // A new session is to a primary, or throws.
    return {new_session_number()};
  };
}

void ServerConnection::enqueue(Statement statement) {
  if (state_ == State::kGlanced) throw GlanceIsOver();
  if (state_ == State::kFailed) std::rethrow_exception(failure_);
  if (session_ && bytes_of(statement) > session_->largest_statement()) {
    fail(ErrorKind::kFailed, "The object takes ", bytes_of(statement),
         " bytes, and the store takes ", session_->largest_statement(),
         " at once; for MySQL, raise max_allowed_packet");
  }
  batch_.add(std::move(statement));
}

void ServerConnection::flush() {
  if (state_ == State::kFailed) std::rethrow_exception(failure_);
  if (!batch_.empty()) send(/*may_repeat=*/true);
}

void ServerConnection::send(bool may_repeat) {
  const std::vector<Statement> statements = batch_.take();
  const auto answers = std::exchange(awaited_, {});
  for (int attempt = 1;; ++attempt) {
    const bool had_session = session_ != nullptr;
    try {
      use_session([&](Session& session) { session.run(statements); });
      for (const auto& rows : answers) rows->is_complete = true;
      if (state_ == State::kUnsent) state_ = State::kOpen;
      if (state_ == State::kGlancing) state_ = State::kGlanced;
      return;
    } catch (const ServerError& error) {
      // An idle session may have been ended long ago, by a restart of the server.
      const bool may_pass =
          error.cause == Cause::kTransient || (error.cause == Cause::kNoAnswer && had_session);
      if (!may_pass || !may_repeat || state_ == State::kOpen || attempt == kMostAttempts)
        give_up(error);
    }
    for (const auto& rows : answers) rows->clear();
  }
}

void ServerConnection::use_session(const std::function<void(Session&)>& exchange) {
  if (state_ != State::kOpen && session_era_ != watchdog_.era()) session_.reset();
  if (!session_) {
    session_era_ = watchdog_.era();
    if (state_ == State::kOpen)
      throw ServerError(Cause::kTransient, "the transaction was broken off");
    session_ = watchdog_.connect();
    session_limits_idling_ = false;
    session_number_ = new_session_number();
  }
  try {
    const Watchdog::Wait wait(watchdog_, session_->socket());
    if (limits_idling_ && !std::exchange(session_limits_idling_, true))
      session_->run_once(server_.statements().limit_idling, nullptr);
    metrics::registry().store_exchanges.add();
    exchange(*session_);
  } catch (...) {
    session_.reset();
    throw;
  }
}

void ServerConnection::use_session_once(const std::function<void(Session&)>& exchange) {
  try {
    use_session(exchange);
  } catch (const ServerError& error) {
    give_up(error);
  }
}

void ServerConnection::give_up(const ServerError& error, bool was_committing) {
  failure_ = std::make_exception_ptr(describe_failure(server_, error, was_committing));
  if (state_ != State::kOutside) state_ = State::kFailed;
  std::rethrow_exception(failure_);
}

}  // namespace skep::sql
