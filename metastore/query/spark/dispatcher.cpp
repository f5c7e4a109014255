#include "query/spark/dispatcher.h"

#include <absl/cleanup/cleanup.h>

#include "query/spark/choice.h"
#include "query/spark/confinement.h"
#include "query/spark/job.h"
#include "query/spark/results.h"
#include "query/spark/translation.h"
#include "query/syntax/parser.h"

namespace skep::query::spark {
namespace {

/// Whether it says that Spark is not for this query, and not that something has failed.
bool is_objection(const Error& error) {
  return error.kind() == ErrorKind::kUnsupported || error.kind() == ErrorKind::kForbidden;
}

void object_if(const std::string& reason) {
  if (!reason.empty()) fail(ErrorKind::kUnsupported, reason);
}

}  // namespace

Verdict SparkDispatcher::judge(const ast::Query& query, const std::vector<Type>& targets) {
  if (foreign_) return judge_foreign(*foreign_);
  Verdict verdict;
  if (const std::optional<Error> refusal = plan_here(query, targets, verdict)) {
    rescue(query, *refusal, verdict);
  } else {
    weigh(query, verdict);
  }
  return verdict;
}

std::optional<Error> SparkDispatcher::plan_here(const ast::Query& query,
                                                const std::vector<Type>& targets,
                                                Verdict& verdict) {
  verdict.survey.is_written = writes_;
  context_.observer = &verdict.survey;
  const absl::Cleanup forget = [this] { context_.observer = nullptr; };
  try {
    verdict.local = plan_locally(context_, query, targets);
    return std::nullopt;
  } catch (const Error& error) {
    // A column may be missing only because the catalog does not show it.
    if (error.kind() != ErrorKind::kUnsupported && error.kind() != ErrorKind::kInvalidInput) throw;
    return error;
  }
}

void SparkDispatcher::weigh(const ast::Query& query, Verdict& verdict) {
  Survey& survey = verdict.survey;
  const Choice choice = choose(context_.settings, query, survey);
  verdict.reason = choice.reason;
  if (!choice.is_spark) return;
  try {
    std::string sql = translate(context_, query, survey);
    object_if(survey.doubt);
    admit(survey, true);
    verdict.spark_sql = std::move(sql);
  } catch (const Error& error) {
    if (!is_objection(error)) throw;
    verdict.reason = error.what();
  }
}

void SparkDispatcher::rescue(const ast::Query& query, const Error& refusal, Verdict& verdict) {
  Survey& survey = verdict.survey;
  const auto is_for_spark = [&] {
    return !survey.need.empty() &&
           (refusal.kind() == ErrorKind::kUnsupported || survey.has_hidden_columns);
  };
  try {
    verdict.spark_sql = translate(context_, query, survey);
    if (survey.has_hidden_columns) survey.columns.reset();
    if (is_for_spark()) admit(survey, false);
  } catch (const Error& error) {
    if (!is_objection(error) && is_for_spark()) throw;
    if (is_for_spark()) fail(refusal.kind(), refusal.what(), "; and ", error.what());
  }
  if (!is_for_spark()) throw Error(refusal);
  verdict.reason = survey.need;
}

Verdict SparkDispatcher::judge_foreign(const ForeignStatement& foreign) {
  Verdict verdict{.reason = "only Spark can " + foreign.feature, .spark_sql = foreign.query};
  verdict.survey.is_written = writes_;
  for (const ast::TableName& name : foreign.names) {
    if (!context_.catalog.find_table(name)) continue;
    const std::string table =
        quoted_name(context_.catalog.database_of(name)) + "." + quoted_name(name.table);
    translate(context_, parse_query("SELECT * FROM " + table), verdict.survey);
  }
  admit(verdict.survey, false);
  return verdict;
}

void SparkDispatcher::admit(Survey& survey, bool has_listed_files) {
  if (!has_listed_files) survey.list_files(context_);
  object_if(survey.obstacle);
  for (const Field& column : survey.columns.value_or(std::vector<Field>())) {
    if (!can_return(column.type)) object_if("Spark cannot return " + column.type.name());
  }
  if (!context_.files.is_confined()) return;
  for (const hms::Table& table : survey.tables) check_opens_only_allowed_files(context_, table);
  if (!survey.columns) object_if("HiveServer2 sends Spark only what Skep can check");
  object_if(survey.doubt);
}

Plan SparkDispatcher::plan(const ast::Query& query, const std::vector<Type>& targets) {
  Verdict verdict = judge(query, targets);
  const auto& columns = verdict.survey.columns;
  // The caller refuses it for that, and need not wait for Spark first.
  const bool is_misfit = columns && !targets.empty() && targets.size() != columns->size();
  if (verdict.local && is_misfit) return *std::move(verdict.local);
  announce(verdict);
  if (verdict.local && verdict.spark_sql.empty()) return *std::move(verdict.local);
  try {
    return run(verdict);
  } catch (const Error& error) {
    if (!verdict.local || error.kind() != ErrorKind::kUnsupported) throw;
    context_.notify(absl::StrCat("Running locally after all: ", error.what()));
    return *std::move(verdict.local);
  }
}

void SparkDispatcher::announce(const Verdict& verdict) const {
  const bool is_local = verdict.spark_sql.empty();
  if (is_local && verdict.local && verdict.local->inputs.empty()) return;
  context_.notify((is_local ? "Running locally: " : "Running on Spark: ") + verdict.reason);
  if (!is_local && !verdict.survey.doubt.empty())
    context_.notify("Warning: " + verdict.survey.doubt);
}

Plan SparkDispatcher::run(const Verdict& verdict) {
  const Survey& survey = verdict.survey;
  const std::string& database = context_.catalog.database();
  const std::string home = context_.catalog.client().get_database(database).locationUri;
  const std::string directory = results_.emplace_back(context_, home, Target{database}).contents();
  std::vector<Field> columns = survey.columns.value_or(std::vector<Field>());
  const auto check_tables = [&] {
    if (context_.files.is_confined()) check_unchanged(context_, survey.tables);
  };
  try {
    run_job(context_, writing_statement(verdict.spark_sql, columns, directory),
            survey.reads_timestamps);
  } catch (const Error&) {
    check_tables();  // Spark's error may quote what it read.
    throw;
  }
  check_tables();

  Plan plan = reading_plan(context_, std::move(columns), directory);
  if (survey.columns) plan.headings = survey.headings;
  for (size_t i = plan.headings.size(); i < plan.columns.size(); ++i)
    plan.headings.push_back(plan.columns[i].name);
  plan.is_ordered = !verdict.local || verdict.local->is_ordered;
  return plan;
}

bool SparkDispatcher::insert_through_spark(const ast::Insert& insert) {
  const auto& [destination, query] = insert.branches.front();
  if (context_.files.is_confined() || insert.branches.size() > 1 || !destination.table)
    return false;
  const hms::Table table = context_.catalog.table(*destination.table);
  if (!is_written_by_spark_alone(context_, table)) return false;
  if (destination.overwrites && !keeps_history(table)) {
    fail(ErrorKind::kUnsupported, "Overwriting ", full_name(table),
         " is not supported: only Spark ",
         "can write it, and Spark would not move its old files to the trash");
  }
  Verdict verdict = judge(query);
  if (verdict.spark_sql.empty()) {
    verdict.spark_sql = translate(context_, query, verdict.survey);
    if (query.form == ast::Query::Form::kValues) verdict.survey.doubt.clear();
    object_if(verdict.survey.obstacle);
  }
  verdict.survey.see_table(context_, table);
  verdict.reason = "only Spark can write " + full_name(table);
  announce(verdict);
  run_job(context_, absl::StrCat(translate(context_, destination), "\n", verdict.spark_sql),
          verdict.survey.reads_timestamps);
  return true;
}

}  // namespace skep::query::spark
