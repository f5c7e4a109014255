#include "query/plan/table_read.h"

#include <absl/strings/str_join.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.h"
#include "query/context/partitions.h"
#include "query/engine/sql_text.h"
#include "query/scan/scan.h"
#include "query/value/print.h"

namespace skep::query {
namespace {

constexpr size_t kNamesPerCall = 1000;

/// A row for each name: its keys' values, and then the name itself.
class NameReader : public RowReader {
 public:
  NameReader(std::shared_ptr<const std::vector<std::string>> names, size_t keys,
             std::vector<size_t> wanted)
      : names_(std::move(names)), keys_(keys), wanted_(std::move(wanted)) {}

  size_t read(std::span<Column> columns) override {
    const size_t rows = std::min(kBatchRows, names_->size() - next_);
    for (size_t row = 0; row < rows; ++row) {
      const std::string& name = (*names_)[next_++];
      const auto parts = parse_partition_name(name);
      for (size_t i = 0; i < columns.size(); ++i) {
        columns[i].set_value(row, wanted_[i] == keys_ ? Value{name}
                                                      : partition_value(parts.at(wanted_[i]).second,
                                                                        columns[i].type()));
      }
    }
    return rows;
  }

 private:
  std::shared_ptr<const std::vector<std::string>> names_;
  size_t keys_;
  std::vector<size_t> wanted_;
  size_t next_ = 0;
};

/// For EXPLAIN.
std::string described(const Predicate& predicate, const Field& column) {
  constexpr size_t kMostShown = 10;
  constexpr std::array kSymbols = {" = ", " < ", " <= ", " > ", " >= "};
  std::vector<std::string> values;
  for (const Value& value : predicate.values | std::views::take(kMostShown)) {
    const std::string text = printable(printed(value, column.type));
    values.push_back(column.type.is_number() ? text : "'" + text + "'");
  }
  if (predicate.values.size() > kMostShown) values.emplace_back("...");
  if (values.size() > 1) return column.name + " IN (" + absl::StrJoin(values, ", ") + ")";
  return column.name + kSymbols.at(static_cast<size_t>(predicate.test)) + values.at(0);
}

/// Gives the request those that its handler uses, and describes them.
std::string push_down(Context& context, const std::vector<Predicate>& predicates,
                      ScanRequest& request) {
  const std::vector<Field> columns = table_columns(context, request.table);
  std::string description;
  for (const Predicate& predicate : predicates) {
    if (!request.handler->uses(predicate)) continue;
    absl::StrAppend(&description, description.empty() ? ", pushed down: " : " AND ",
                    described(predicate, columns.at(predicate.column)));
    request.predicates.push_back(predicate);
  }
  return description;
}

}  // namespace

TableRead::Resolved TableRead::resolve(Context& context) const {
  ScanRequest request{.table = table_, .handler = find_handler(context, table_)};
  for (const auto& [index, alias] : wanted_) request.outputs.push_back({index, alias});
  std::string description = absl::StrCat(full_name(table_), ": ", wanted_.size(), " column(s)");
  if (request.handler) description += push_down(context, predicates_, request);
  if (!table_.partitionKeys.empty()) {
    request.partitions = choose_partitions(context);
    absl::StrAppend(&description, ", ", request.partitions.size(), " partition(s)");
  }
  std::string sql = scan_table(context, request);
  // Hive takes so many rows from each of its tasks, and we are one.
  if (sample_rows_) sql = absl::StrCat("SELECT * FROM (", sql, ") LIMIT ", *sample_rows_);
  return {std::move(sql), std::move(description)};
}

std::vector<hms::Partition> TableRead::choose_partitions(Context& context) const {
  if (conditions_.empty() && lower_case(context.settings.checking_mode) == "strict") {
    fail(ErrorKind::kInvalidOperation,
         "hive.mapred.mode is strict, and the query has no condition on "
         "the partition keys of ",
         full_name(table_));
  }
  std::vector<const KeyCondition*> usable;
  std::vector<std::string> filters;
  for (const KeyCondition& condition : conditions_) {
    if (condition.must_reject_nulls && !rejects_nulls(context, condition)) continue;
    usable.push_back(&condition);
    if (!condition.filter.empty()) filters.push_back(condition.filter);
  }
  Client& client = context.catalog.client();
  std::vector<std::string> names =
      client.partition_names(table_.dbName, table_.tableName, absl::StrJoin(filters, " and "));
  if (!usable.empty() && !names.empty()) names = matching_names(context, usable, std::move(names));

  std::vector<hms::Partition> partitions;
  for (auto next = names.begin(); next != names.end();) {
    const auto first = next;
    next += std::min<std::ptrdiff_t>(kNamesPerCall, names.end() - next);
    std::ranges::move(
        client.get_partitions_by_names(table_.dbName, table_.tableName, {first, next}),
        std::back_inserter(partitions));
  }
  std::ranges::sort(partitions, {}, &hms::Partition::values);
  return partitions;
}

/// The metastore's filters know few of Hive's expressions, so DuckDB has the last word.
std::vector<std::string> TableRead::matching_names(
    Context& context, const std::vector<const KeyCondition*>& conditions,
    std::vector<std::string> names) const {
  const size_t keys = table_.partitionKeys.size();
  Source source{.splits = 1, .estimated_rows = std::ssize(names)};
  for (const hms::FieldSchema& key : table_.partitionKeys)
    source.fields.push_back({key.name, stored_type(key.type)});
  source.fields.push_back({"name", Kind::kString});
  source.open = [keys, all = std::make_shared<const std::vector<std::string>>(std::move(names))](
                    size_t /*split*/, const std::vector<size_t>& wanted) {
    return std::make_unique<NameReader>(all, keys, wanted);
  };

  std::map<std::string, size_t> aliases;
  std::string where = "true";
  for (const KeyCondition* condition : conditions) {
    aliases.insert(condition->keys.begin(), condition->keys.end());
    absl::StrAppend(&where, " AND ", condition->sql);
  }
  std::string columns = sql_field(keys) + " AS name";
  for (const auto& [alias, key] : aliases)
    absl::StrAppend(&columns, ", ", sql_field(key), " AS ", alias);

  Execution& execution = context.environment.execution;
  const std::string sql = absl::StrCat("SELECT name FROM (SELECT ", columns, " FROM ",
                                       execution.scan(std::move(source)), ") WHERE ", where);
  std::vector<std::string> matching;
  for (const Value::List& row : execution.run(sql, {{"name", Kind::kString}})->values())
    matching.push_back(row[0].text());
  return matching;
}

bool TableRead::rejects_nulls(Context& context, const KeyCondition& condition) const {
  std::vector<std::string> nulls;
  nulls.reserve(condition.keys.size());
  for (const auto& [alias, key] : condition.keys)
    nulls.push_back(sql_literal({}, stored_type(table_.partitionKeys[key].type)) + " AS " + alias);
  const std::string sql = absl::StrCat("SELECT true FROM (SELECT ", absl::StrJoin(nulls, ", "),
                                       ") WHERE ", condition.sql);
  return context.environment.execution.run(sql, {{"holds", Kind::kBoolean}})->values().empty();
}

}  // namespace skep::query
