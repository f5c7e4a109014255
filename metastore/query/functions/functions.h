#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "query/engine/engine.h"
#include "query/value/calendar.h"

// Hive's operators and functions. Each is one row of a table, which turns typed arguments into a
// typed expression for DuckDB.
namespace skep::query {

/// Which queries Hive would answer without a job, by `hive.fetch.task.conversion`.
enum class Fetching : std::uint8_t { kNone, kMinimal, kMore };

/// What a function may know of its statement.
struct Environment {
  Execution& execution;
  TimeZone zone;
  Int128 now = 0;  ///< The statement's start, in UTC.
  std::string database;
  std::string user;
  bool refuses_lossy_comparisons = true;
  /// Whether to give the digits that come of Hive's optimizer, by `hive.cbo.enable`.
  bool is_optimized = true;
  Fetching fetching = Fetching::kNone;
};

/// One use of a function. Its errors are `kInvalidInput` and name the function.
struct Call {
  /// Throws unless there are so many arguments.
  void expect(size_t least, size_t most) const;
  void expect(size_t count) const { expect(count, count); }
  [[noreturn]] void wrong_type(size_t index, std::string_view expected) const;

  /// The argument converted as Hive converts it without being asked. Throws if it would not.
  [[nodiscard]] Term as(size_t index, const Type& type) const;
  /// Any primitive argument as a string, the way that Hive's string functions take it.
  [[nodiscard]] Term as_text(size_t index) const;
  /// Throws unless the argument is constant.
  [[nodiscard]] Value constant(size_t index, const Type& type) const;

  /// For an aggregate: `native(operands)`, with this call's DISTINCT and OVER.
  [[nodiscard]] std::string aggregate(std::string_view native, std::string_view operands) const;

  Environment& environment;
  std::string_view name;
  std::vector<Term> arguments;  ///< None for `count(*)`.
  bool is_distinct = false;
  std::string over{};  // NOLINT(readability-redundant-member-init): ` OVER (...)`, or empty.
  /// If the rows were sorted, ` ORDER BY ...` for an aggregate whose result depends on that.
  std::string order{};       // NOLINT(readability-redundant-member-init)
  bool follows_sum = false;  ///< Whether its query has already summed the same values.
};

struct Function {
  enum class Role : std::uint8_t {
    kScalar,
    kVolatile,   ///< A scalar that differs from row to row, such as `rand`.
    kAggregate,  ///< Also over a window.
    kWindow,     ///< Only over a window, such as `rank`.
    /// Gives an array of structs: a row for each element, whose fields are its columns under
    /// Hive's default names. Null is the same as no rows.
    kGenerator,
  };

  std::string_view names;  ///< Separated by spaces.
  std::string_view usage;  ///< For DESCRIBE FUNCTION: `substr(text, start[, length]) - ...`
  /// It writes each argument's SQL once, or nested calls would grow without bound.
  Term (*bind)(const Call& call);
  Role role = Role::kScalar;
};

/// Null if there is none.
const Function* find_function(std::string_view name);
/// Sorted.
std::vector<std::string> function_names();

/// Calls a scalar function or an operator by its name. Throws if there is none.
Term call_function(Environment& environment, std::string_view name, std::vector<Term> arguments);

// The table's rows, by subject.
std::vector<Function> operator_functions();
std::vector<Function> math_functions();
std::vector<Function> conditional_functions();
std::vector<Function> text_functions();
std::vector<Function> time_functions();
std::vector<Function> collection_functions();
std::vector<Function> aggregate_functions();

}  // namespace skep::query
