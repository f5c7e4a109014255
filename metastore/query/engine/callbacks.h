#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "query/engine/engine.h"

// How DuckDB calls back into a statement's C++ code. DuckDB cannot forget a function, so it is told
// only of general ones, whose first argument is the number of a `Callback`.
namespace skep::query {

/// What the callbacks of one statement share. Thread-safe.
class Signals {
 public:
  void cancel() { is_cancelled_ = true; }
  void check_cancelled() const;

  /// DuckDB passes on only an error's text, with words of its own before it.
  void remember(const Error& error);
  /// Throws the error of a callback that caused DuckDB's `message`, or else that message.
  [[noreturn]] void raise(std::string_view message) const;

  std::atomic<size_t> splits = 0;
  std::atomic<size_t> splits_read = 0;

 private:
  std::atomic<bool> is_cancelled_ = false;
  mutable std::mutex mutex_;
  std::optional<Error> latest_;
};

/// A kernel with its types, or a source.
struct Callback {
  std::shared_ptr<Signals> signals;
  Kernel kernel;
  std::vector<Type> parameters;
  Type result;
  Source source;
};

/// Gives a callback a number for as long as this lives.
class Registration {
 public:
  explicit Registration(Callback callback);
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;
  ~Registration();

  [[nodiscard]] std::string sql() const;

 private:
  std::int64_t number_;
};

inline constexpr const char* kScanFunction = "skep_scan";

/// Defines `name(number, ...)`, which runs any kernel that has this result.
void define_kernel_function(duckdb_connection connection, const std::string& name,
                            const Type& result, bool is_volatile);
/// Defines `skep_scan(number)`. Before the source's columns it has one to read when none is wanted.
void define_scan_function(duckdb_connection connection);

}  // namespace skep::query
