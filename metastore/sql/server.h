#pragma once

// All that a driver for a database server has to supply. `server_driver.h` builds the rest on it.

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "sql/dialect.h"
#include "sql/server_url.h"

namespace skep::sql {

/// What a `Server` or `Session` throws. A session that has thrown is not used again.
class ServerError : public std::runtime_error {
 public:
  /// Chosen by the server's error code.
  enum class Cause : std::uint8_t {
    kNoAnswer,   ///< The connection broke, or could not be made.
    kTransient,  ///< The server refused and rolled back, but may not a second time.
    kLasting,
  };

  ServerError(Cause why, const std::string& message, unsigned number = 0)
      : std::runtime_error(message), cause(why), code(number) {}

  Cause cause;
  unsigned code;  ///< The server's own, if it has numbers.
};

/// Takes a row, with numbers in decimal.
using RowSink = std::function<void(std::span<const std::optional<std::string_view>>)>;

struct Statement {
  using Bound = std::variant<std::nullptr_t, std::int64_t, std::string>;

  const char* text;  ///< Lives as long as the program, so its address identifies it.
  std::vector<Bound> values;
  RowSink sink;  ///< Null if its rows are not wanted.
};

/// One network connection.
class Session {
 public:
  virtual ~Session() = default;

  /// Runs the statements in order, prepared, in as few round trips as the protocol allows.
  virtual void run(std::span<const Statement> batch) = 0;
  /// Runs a statement without keeping it prepared, or all its rows in memory.
  virtual void run_once(const std::string& text, const RowSink& sink) = 0;
  /// Does not wait for the answer: the next call reads it.
  virtual void send_rollback() = 0;
  /// See `Connection::change_schema`.
  virtual void change_schema(const std::string& statement) = 0;

  [[nodiscard]] virtual int socket() const = 0;
  /// The server drops a connection that sends it a statement with more bytes.
  [[nodiscard]] virtual size_t largest_statement() const = 0;
};

/// Thread-safe.
class Server {
 public:
  struct Statements {
    const char* begin_read;
    /// Whether the queries of one batch see one snapshot even outside a transaction.
    bool isolates_batches = false;
    const char* begin_write;
    std::vector<const char*> begin_schema_change;
    /// Takes the id of the row of `skep_state`. Its last change, and 1 if the server has been
    /// demoted.
    const char* poll;
    /// Has the server end a session that holds locks, once its process is dead or frozen.
    const char* limit_idling;
    /// Each takes a number. The first answers 1 if the session has taken that lock.
    const char* try_lock;
    const char* unlock;
  };

  virtual ~Server() = default;

  [[nodiscard]] virtual std::unique_ptr<Session> connect() const = 0;
  /// Whether it is there at all, even if it takes no more connections.
  [[nodiscard]] virtual bool answers() const = 0;
  /// Whether that is why `connect` threw this.
  [[nodiscard]] virtual bool lacks_database(const ServerError& error) const = 0;
  /// Does nothing if it exists.
  virtual void create_database() const = 0;

  [[nodiscard]] virtual const ServerUrl& url() const = 0;
  [[nodiscard]] virtual const Dialect& dialect() const = 0;
  [[nodiscard]] virtual const Statements& statements() const = 0;
};

}  // namespace skep::sql
