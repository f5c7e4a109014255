#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "query/context/context.h"
#include "query/plan/scope.h"
#include "query/plan/table_read.h"
#include "query/scan/observer.h"

namespace skep::query {

class Binder;
class KeptSources;

/// The queries of one WITH, which may use one another in any order.
struct Named {
  const std::vector<ast::NamedQuery>& queries;
  const Named* outer;
};

/// Where a query stands.
struct Surroundings {
  const Named* named = nullptr;
  Binder* outer = nullptr;  ///< For a subquery in an expression.
  std::string database;     ///< That of the tables which name none.
  bool is_in_view = false;  ///< If so, its places are not in the statement's text.
};

const std::string& text_of_view(const hms::Table& view);

/// That of the tables in a view's text which name none.
std::string database_of_view(const hms::Table& view);

/// What Hive would do for a query: only choose columns, also compute and filter, or run a job.
enum class Effort : std::uint8_t { kColumns, kRows, kJob };

/// Turns the queries of one statement into relations. A view or a named query is planned anew at
/// each use, as Hive does, so that each use prunes partitions for itself.
class Planner {
 public:
  explicit Planner(Context& statement) : context(statement) {}

  /// A column of the result has a qualifier only if Hive's heading shows one. `targets` are as for
  /// `plan_query`.
  Relation query(const ast::Query& query, Surroundings around,
                 const std::vector<Type>& targets = {});
  Relation from(const ast::From& from, const Surroundings& around);

  void take(Effort needed) { effort = std::max(effort, needed); }

  /// A column under a new name.
  Term new_column(Type type);

  /// These tell the statement's observer, if it has one.
  void report_call(const ast::Expr& call, std::span<const Term> arguments,
                   const Type& result) const;
  void report_meeting(const Type& left, const Type& right) const;

  /// Puts the scans of the tables into the SQL of a relation, and describes each in `inputs`.
  std::string with_scans(const std::string& sql, std::vector<std::string>& inputs);

  /// What a view's stored text has in place of a range of the statement, by the range's start.
  struct Expansion {
    size_t end = 0;
    std::string text;
  };
  void expand(const Surroundings& around, const Place& place, std::string text);

  Context& context;
  std::map<size_t, Expansion> expansions;
  std::vector<std::string> open_views;
  const ast::Query* outermost = nullptr;  ///< Unless its rows go into a table's columns.
  Effort effort = Effort::kColumns;
  /// Whether what has been planned might give other rows a second time.
  bool is_unsteady = false;
  KeptSources* kept = nullptr;  ///< If set, it keeps each source that is unsteady.

 private:
  Relation values(const ast::Query& query, const Surroundings& around,
                  const std::vector<Type>& targets);
  Relation set_operation(const ast::Query& query, const Surroundings& around);

  Relation any_source(const ast::From& from, const Surroundings& around);
  Relation table(const ast::From& from, const Surroundings& around);
  std::optional<Relation> named_query(const std::string& name, const Surroundings& around);
  Relation stored_table(hms::Table table, const ast::From& from);
  Relation view(const hms::Table& view, const Place& place);
  Relation join(const ast::From& from, const Surroundings& around);
  Relation lateral_view(const ast::From& from, const Surroundings& around);

  std::deque<TableRead> reads_;
  std::vector<const ast::NamedQuery*> open_queries_;
  size_t columns_ = 0;
};

/// Runs `work`, and puts the place before the message of an error that it throws.
template <class Work>
auto at_place(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail_at(place, error.kind(), error.what());
  }
}

}  // namespace skep::query
