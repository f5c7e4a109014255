#include "query/session/explain.h"

#include <absl/strings/str_split.h>

#include "query/plan/plan.h"
#include "query/spark/dispatcher.h"

namespace skep::query {
namespace {

class Explanation {
 public:
  Explanation(Context& context, spark::SparkDispatcher* dispatcher)
      : context_(context), dispatcher_(dispatcher) {}

  void operator()(const ast::Query& query) {
    spark::Verdict verdict;
    if (dispatcher_ != nullptr) {
      verdict = dispatcher_->judge(query);
    } else {
      verdict.local = plan_query(context_, query);
    }
    const Plan plan = verdict.local.value_or(Plan{});
    if (!plan.inputs.empty()) lines_.emplace_back("Reads:");
    for (const std::string& input : plan.inputs) lines_.push_back("  " + input);
    if (!plan.columns.empty()) lines_.emplace_back("Gives:");
    for (const Field& column : plan.columns)
      lines_.push_back(absl::StrCat("  ", column.name, " ", column.type.name()));
    const bool is_local = verdict.spark_sql.empty();
    lines_.push_back(absl::StrCat(is_local ? "Runs in DuckDB" : "Runs on Spark",
                                  verdict.reason.empty() ? "" : ", since ", verdict.reason, ":"));
    for (const std::string_view line :
         absl::StrSplit(is_local ? plan.sql : verdict.spark_sql, '\n'))
      lines_.push_back(absl::StrCat("  ", line));
  }

  void operator()(const ast::Insert& insert) {
    for (const auto& [destination, query] : insert.branches) {
      add(destination);
      if (query.form == ast::Query::Form::kValues) {
        lines_.push_back(absl::StrCat("Gives ", query.rows.size(), " row(s) of values"));
      } else {
        (*this)(query);
      }
    }
  }

  void operator()(const ast::Load& load) {
    add(load.destination);
    lines_.push_back((load.is_local ? "Copies " : "Moves ") + load.path);
  }

  void operator()(const ast::Ddl& ddl) {
    const auto* table = std::get_if<ast::CreateTable>(&ddl.statement);
    if (table == nullptr || !table->query) {
      lines_.emplace_back("Calls the metastore, and runs no query of yours");
      return;
    }
    lines_.push_back(absl::StrCat("Creates table ", context_.catalog.database_of(table->name), ".",
                                  table->name.table));
    (*this)(*table->query);
  }

  std::vector<std::string> take() { return std::move(lines_); }

 private:
  void add(const ast::Destination& destination) {
    std::string target = "directory " + destination.directory;
    if (destination.table) {
      target = "table " + full_name(context_.catalog.table(*destination.table));
    }
    lines_.push_back((destination.overwrites ? "Overwrites " : "Adds to ") + target);
  }

  Context& context_;
  spark::SparkDispatcher* dispatcher_;
  std::vector<std::string> lines_;
};

}  // namespace

bool accept_explain(Parser& parser) {
  if (!parser.accept("explain")) return false;
  while (
      parser.at_any("extended formatted dependency logical authorization reoptimization "
                    "vectorization only summary operator expression detail rewrite cbo"))
    parser.take();
  if (parser.at("analyze") && !parser.at("analyze table")) parser.unsupported("EXPLAIN ANALYZE");
  return true;
}

std::vector<std::string> explain(Context& context, const Statement& statement,
                                 spark::SparkDispatcher* dispatcher) {
  Explanation explanation(context, dispatcher);
  std::visit(explanation, statement);
  return explanation.take();
}

}  // namespace skep::query
