#include "query/spark/choice.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <utility>

namespace skep::query::spark {
namespace {

/// The first rows of a table, for which Hive starts no job either.
bool is_glance(const ast::Query& query) {
  const ast::Select& select = query.select;
  const auto is_column = [](const ast::SelectItem& item) {
    return item.expr.form == ast::Expr::Form::kName || item.expr.form == ast::Expr::Form::kStar;
  };
  return query.form == ast::Query::Form::kSelect && query.limit && query.with.empty() &&
         query.order_by.empty() && query.sort_by.empty() && !select.is_distinct && !select.where &&
         select.group_by.empty() && select.from && select.from->form == ast::From::Form::kTable &&
         std::ranges::all_of(select.items, is_column);
}

}  // namespace

bool is_set_up(const Settings& settings) {
  return !settings.spark_server.empty() || !settings.spark_program.path.empty();
}

bool is_in_use(const Settings& settings) {
  return is_set_up(settings) && !absl::EqualsIgnoreCase(settings.execution_engine, "local") &&
         !absl::EqualsIgnoreCase(settings.job_tracker, "local");
}

Choice choose(const QuerySettings& settings, const ast::Query& query, const Survey& survey) {
  if (survey.files == 0) return {false, "it reads no files"};
  if (absl::EqualsIgnoreCase(settings.execution_engine, "spark"))
    return {true, "hive.execution.engine is spark"};
  if (is_glance(query)) return {false, "it reads only the first rows"};
  if (!settings.runs_small_jobs_locally) return {true, "hive.exec.mode.local.auto is false"};
  const std::int64_t most_files = settings.most_local_pieces.most;
  return {std::cmp_greater(survey.bytes, settings.most_local_bytes.count) ||
              (most_files >= 0 && survey.files > most_files),
          absl::StrCat("it reads ", survey.bytes, " bytes in ", survey.files, " file(s)")};
}

}  // namespace skep::query::spark
