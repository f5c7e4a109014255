#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/settings_query.h"
#include "query/engine/rows.h"

namespace skep::query {

/// An expression in DuckDB's SQL, with its Hive type.
struct Term {
  Type type;
  /// Of exactly `sql_type(type)`. It can stand beside any operator without more brackets.
  std::string sql;
  /// Its value, if that is known without running it. See `Execution::constant`.
  std::optional<Value> value{};  // NOLINT(readability-redundant-member-init)
  bool is_constant = false;      ///< The same for every row, known or not.
};

Term literal(Value value, Type type);

/// Computes `rows` rows of a function. It runs on many threads at once, and may throw `Error`.
using Kernel = std::function<void(std::span<const Column> arguments, Column& result, size_t rows)>;

/// Rows that come from C++, in splits that can be read at the same time.
struct Source {
  std::vector<Field> fields;
  size_t splits = 0;
  std::int64_t estimated_rows = 0;
  /// The reader is given the columns that `wanted` lists, in that order. Called on many threads.
  std::function<std::unique_ptr<RowReader>(size_t split, const std::vector<size_t>& wanted)> open;
};

/// One embedded DuckDB, which starts at its first query. Thread-safe.
class Engine {
 public:
  explicit Engine(QuerySettings settings);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

 private:
  friend class Execution;
  class Database;

  Database& database();

  QuerySettings settings_;
  std::mutex mutex_;
  std::unique_ptr<Database> database_;
};

/// The kernels, sources and queries of one statement. It must outlive its results. Only `cancel`,
/// `check_cancelled` and `progress` are thread-safe.
class Execution {
 public:
  explicit Execution(Engine& engine);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution();

  /// A call of C++ code. Two with the same name, result type and arguments are taken to be the same
  /// function. Unless `is_volatile`, it is computed once if its arguments are constant.
  Term call(std::string_view name, Type result, std::span<const Term> arguments, Kernel kernel,
            bool is_volatile = false);

  /// What to write after FROM. Its columns are named by `sql_field`.
  std::string scan(Source source);

  /// Streams the rows of a query whose columns have those types.
  std::unique_ptr<Rows> run(const std::string& sql, std::vector<Field> fields);

  /// Runs a query now, and gives what to write after FROM to read its rows again. They spill if
  /// they must. DuckDB keeps no text that is not UTF-8, so they should have binary in its place.
  std::string keep(const std::string& sql);

  /// The value of a term that `is_constant`; else nothing.
  std::optional<Value> constant(const Term& term);

  /// Makes what is running, and all that follows, throw.
  void cancel();
  /// For long work outside DuckDB.
  void check_cancelled() const;

  /// The part of the sources' splits that has been read, from 0 to 1; or nothing.
  [[nodiscard]] std::optional<double> progress() const;

 private:
  class State;

  Engine& engine_;
  std::shared_ptr<State> state_;
};

}  // namespace skep::query
