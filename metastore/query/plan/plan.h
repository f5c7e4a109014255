#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "query/context/context.h"
#include "query/syntax/query.h"

namespace skep::query {

/// A query for DuckDB, good for as long as its statement's `Execution`. Its files are already
/// listed. It can be a subquery of another.
struct Plan {
  /// Its columns are named by `sql_field`.
  std::string sql;
  /// Under the names that CREATE TABLE AS gives them.
  std::vector<Field> columns;
  /// The same as a header shows them, such as `kv.k`.
  std::vector<std::string> headings;
  bool is_ordered = false;  ///< By its own sorting clause, or by a subquery's.
  /// Where Hive needs no job, a reader gets a constant decimal without its last zeros. These are
  /// the types of such columns, by position.
  std::map<size_t, Type> fetched_types{};  // NOLINT(readability-redundant-member-init)
  /// For EXPLAIN: a line for each table that is read.
  std::vector<std::string> inputs;
};

/// Throws, with the place, for a query that is wrong or that Skep cannot answer as Hive would.
Plan plan_query(Context& context, const ast::Query& query);

/// For the rows of an INSERT: where it is VALUES, each value is converted to its column's type by
/// itself, and not first to a type that it shares with the other rows.
Plan plan_query(Context& context, const ast::Query& query, const std::vector<Type>& targets);

/// Chooses where a statement's queries run.
class Dispatcher {
 public:
  virtual ~Dispatcher() = default;

  /// As `plan_query`, but the plan may only read rows that were computed elsewhere.
  virtual Plan plan(const ast::Query& query, const std::vector<Type>& targets) = 0;
};

/// As `plan_query` with no dispatcher.
Plan plan_locally(Context& context, const ast::Query& query, const std::vector<Type>& targets);

class KeptSources;

/// Whether the FROM of a select might give other rows a second time: it has a function such as
/// `rand`, a window or a LIMIT.
bool has_unsteady_source(Context& context, const ast::Query& select);

/// As `plan_locally`, for one of several selects from such a source. The first computes it.
Plan plan_sharing(Context& context, const ast::Query& select, const std::vector<Type>& targets,
                  KeptSources& kept);

/// Under its headings.
std::unique_ptr<Rows> run_plan(Context& context, const Plan& plan);

struct ViewDefinition {
  std::vector<Field> columns;
  /// With its tables' databases, and its stars spelled out, so that it keeps its meaning.
  std::string expanded_text;
};

/// `statement` is the text that the query's places are in. It reads no file. `name` is the view's
/// own, as `database.view`, which it may not use.
ViewDefinition define_view(Context& context, const ast::Query& query, std::string_view statement,
                           const std::string& name);

}  // namespace skep::query
