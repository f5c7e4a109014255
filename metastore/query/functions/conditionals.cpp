#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <limits>

#include "base/error.h"
#include "query/functions/coercion.h"
#include "query/functions/kernels.h"

namespace skep::query {
namespace {

constexpr size_t kAny = std::numeric_limits<size_t>::max();

/// The arguments from `first` on: a test and a result in turn, and perhaps one more result.
struct Branches {
  Branches(const Call& call, size_t first) {
    for (size_t i = first; i < call.arguments.size(); ++i) {
      const bool is_test = (i - first) % 2 == 0 && i + 1 < call.arguments.size();
      (is_test ? tests : results).push_back(call.arguments[i]);
    }
    results = in_common_type(call, std::move(results));
  }

  [[nodiscard]] Term choose(const Call& call, std::string_view subject) const {
    std::string sql = absl::StrCat("(CASE ", subject);
    for (size_t i = 0; i < tests.size(); ++i) {
      absl::StrAppend(&sql, " WHEN ", tests[i].sql, " THEN ", results[i].sql);
    }
    if (results.size() > tests.size()) absl::StrAppend(&sql, " ELSE ", results.back().sql);
    return native_function(call, results[0].type, sql + " END)");
  }

  std::vector<Term> tests;
  std::vector<Term> results;
};

Term searched_case(const Call& call) {
  call.expect(2, kAny);
  Branches branches(call, 0);
  for (size_t i = 0; i < branches.tests.size(); ++i) {
    branches.tests[i] = call.as(2 * i, Kind::kBoolean);
  }
  return branches.choose(call, "");
}

Term simple_case(const Call& call) {
  call.expect(3, kAny);
  Branches branches(call, 1);
  branches.tests.insert(branches.tests.begin(), call.arguments[0]);
  branches.tests = in_common_type(call, std::move(branches.tests));
  const Term subject = branches.tests.front();
  branches.tests.erase(branches.tests.begin());
  return branches.choose(call, subject.sql);
}

Term if_else(const Call& call) {
  call.expect(3);
  return searched_case(call);
}

Term coalesce(const Call& call) {
  call.expect(1, kAny);
  const std::vector<Term> terms = in_common_type(call, call.arguments);
  const auto sql = [](std::string* out, const Term& term) { *out += term.sql; };
  return native_function(call, terms[0].type, "coalesce(" + absl::StrJoin(terms, ", ", sql) + ")");
}

Term nvl(const Call& call) {
  call.expect(2);
  return coalesce(call);
}

/// The second argument is cast to the type of the first, even if that narrows it.
Term null_if(const Call& call) {
  call.expect(2);
  const Term& first = call.arguments[0];
  if (!union_type(first.type, call.arguments[1].type)) call.wrong_type(1, first.type.name());
  if (first.type.kind == Kind::kVoid) return first;
  return value_function(
      call, first.type, {first, cast(call.environment, call.arguments[1], first.type)},
      [](const Value::List& pair) { return pair[0] == pair[1] ? Value{} : pair[0]; });
}

Term assert_true(const Call& call) {
  call.expect(1);
  const std::vector<Term> condition = {cast(call.environment, call.arguments[0], Kind::kBoolean)};
  // Volatile, or DuckDB would check a constant in a branch that is never taken.
  return call.environment.execution.call(
      call.name, Kind::kVoid, condition,
      [](std::span<const Column> in, Column& out, size_t rows) {
        for (size_t row = 0; row < rows; ++row) {
          if (in[0].is_null(row) || !in[0].get<bool>(row)) {
            fail(ErrorKind::kFailed, "ASSERT_TRUE(): assertion failed.");
          }
          out.set_null(row);
        }
      },
      true);
}

Term fixed_text(const Call& call, std::string text) {
  call.expect(0);
  return literal({std::move(text)}, Kind::kString);
}

}  // namespace

std::vector<Function> conditional_functions() {
  return {
      {"if", "if(condition, a, b) - a if the condition is true, else b", if_else},
      {"when",
       "case when condition then a ... [else b] end - The result of the first true condition",
       searched_case},
      {"case",
       "case x when value then a ... [else b] end - The result of the first value equal to x",
       simple_case},
      {"coalesce", "coalesce(a, ...) - The first that is not NULL", coalesce},
      {"nvl", "nvl(a, b) - a, or b if a is NULL", nvl},
      {"nullif", "nullif(a, b) - NULL if they are equal, else a", null_if},
      {"assert_true", "assert_true(condition) - Fails unless the condition is true", assert_true},
      {"current_database", "current_database() - The database in use",
       [](const Call& call) { return fixed_text(call, call.environment.database); }},
      {"current_user logged_in_user", "current_user() - The name of the user",
       [](const Call& call) { return fixed_text(call, call.environment.user); }},
      {"version", "version() - The version of Hive whose answers are given",
       [](const Call& call) { return fixed_text(call, "3.1.3 rskep"); }},
  };
}

}  // namespace skep::query
