#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "query/plan/plan.h"
#include "query/spark/foreign_syntax.h"
#include "query/spark/survey.h"
#include "query/syntax/write.h"
#include "query/write/staging.h"

namespace skep::query::spark {

/// Where one query runs.
struct Verdict {
  std::string reason;
  std::optional<Plan> local;  ///< None if only Spark can run it.
  std::string spark_sql;      ///< Empty if it runs here.
  Survey survey;
};

/// Sends one statement's large queries to Spark. Spark only computes their rows, which Skep then
/// prints or writes as it does its own. Those rows last as long as this.
class SparkDispatcher final : public Dispatcher {
 public:
  /// With `foreign`, its query stands in for the statement's. `writes` says that the rows are
  /// stored.
  SparkDispatcher(Context& context, std::optional<ForeignStatement> foreign, bool writes)
      : context_(context), foreign_(std::move(foreign)), writes_(writes) {}

  /// It runs nothing. Throws if neither engine can run the query.
  Verdict judge(const ast::Query& query, const std::vector<Type>& targets = {});
  /// If Spark runs the query, it has done so when this returns.
  Plan plan(const ast::Query& query, const std::vector<Type>& targets) override;

  /// Leaves it all to Spark if the target is a table that only Spark can write. Else returns false.
  bool insert_through_spark(const ast::Insert& insert);

 private:
  /// Gives the verdict its local plan, or else returns why there is none.
  std::optional<Error> plan_here(const ast::Query& query, const std::vector<Type>& targets,
                                 Verdict& verdict);
  void weigh(const ast::Query& query, Verdict& verdict);
  void rescue(const ast::Query& query, const Error& refusal, Verdict& verdict);
  Verdict judge_foreign(const ForeignStatement& foreign);
  /// Throws, with the reason, unless Spark may run what the survey describes.
  void admit(Survey& survey, bool has_listed_files);
  void announce(const Verdict& verdict) const;
  Plan run(const Verdict& verdict);

  Context& context_;
  std::optional<ForeignStatement> foreign_;
  bool writes_;
  std::deque<Staging> results_;
};

}  // namespace skep::query::spark
