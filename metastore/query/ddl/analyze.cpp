#include <absl/strings/str_join.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <map>

#include "model/accuracy.h"
#include "model/column_type.h"
#include "query/context/partitions.h"
#include "query/ddl/alter.h"
#include "query/ddl/column_statistics.h"
#include "query/ddl/definitions.h"
#include "query/ddl/report.h"
#include "query/ddl/statements.h"
#include "query/plan/plan.h"

namespace skep::query::ddl {
namespace {

using Texts = std::vector<std::string>;

/// A partition, or a table that has no keys.
struct Unit {
  Texts values;
  std::string location;
  std::vector<DataFile> files;
  Value::List measured;  ///< How many rows it has, and then each column's measures.
};

class Analysis {
 public:
  Analysis(Context& context, const ast::Analyze& analyze)
      : context_(context),
        analyze_(analyze),
        spec_(analyze.subject.partition),
        table_(require_table(context, analyze.subject.table, "ANALYZE")) {
    if (table_.parameters.contains(kStorageHandler) || is_iceberg(table_.parameters) ||
        is_transactional(table_.parameters)) {
      fail(ErrorKind::kUnsupported, "ANALYZE is not supported for ", full_name(table_),
           ": it is transactional, an Iceberg table, or has a storage handler");
    }
    if (analyze.for_columns) choose_columns();
  }

  void run() {
    if (!is_partitioned() && spec_.empty()) {
      add_unit({}, table_.sd.location);
    } else {
      for (const hms::Partition& partition : require_partitions(context_, table_, spec_))
        add_unit(partition.values, partition.sd.location);
    }
    if (units_.empty()) return;
    if (analyze_.reads_rows) measure();
    const WriteLocks locks = lock_table(context_, analyze_.subject.table);
    store_counts();
    store_columns();
  }

 private:
  [[nodiscard]] bool is_partitioned() const { return !table_.partitionKeys.empty(); }

  void choose_columns() {
    const Columns all = visible_columns(context_.files, table_, table_.sd);
    for (const std::string& name :
         analyze_.columns.empty() ? column_names(all) : analyze_.columns) {
      const Field column{name, stored_type(find_column(all, name)->type)};
      if (!has_statistics(column.type) || is_temporary(table_)) {
        context_.notify("No statistics are kept for column " + name);
      } else if (std::ranges::find(columns_, column) == columns_.end()) {
        columns_.push_back(column);
      }
    }
  }

  /// A query knows a partition only by its keys' values, which `hour=1` and `hour=01` share.
  [[nodiscard]] Texts identity(const Texts& values) const {
    Texts texts;
    for (size_t i = 0; i < values.size(); ++i)
      texts.push_back(partition_text(partition_value(values[i], key_type(i)), key_type(i)));
    return texts;
  }

  [[nodiscard]] Type key_type(size_t index) const {
    return stored_type(table_.partitionKeys[index].type);
  }

  void add_unit(const Texts& values, const std::string& location) {
    context_.environment.execution.check_cancelled();
    Value::List measured(1 + (columns_.size() * kMeasures));
    measured.front() = {std::int64_t{0}};
    units_.emplace(values, Unit{values, location, context_.files.data_files(location), measured});
  }

  [[nodiscard]] Texts conditions() const {
    Texts conditions;
    for (size_t i = 0; const auto& value : partition_values(context_, table_, spec_)) {
      const hms::FieldSchema& key = table_.partitionKeys[i];
      const Type type = key_type(i++);
      if (!value) continue;
      conditions.push_back(
          quoted_name(key.name) +
          (partition_value(*value, type).is_null()
               ? " IS NULL"
               : absl::StrCat(" = CAST(", quoted_string(*value), " AS ", type.name(), ")")));
    }
    return conditions;
  }

  [[nodiscard]] std::string query_text() const {
    Texts keys = column_names(table_.partitionKeys);
    std::ranges::transform(keys, keys.begin(), quoted_name);
    Texts items = keys;
    items.emplace_back("count(*)");
    for (const Field& column : columns_)
      std::ranges::move(measures(column), std::back_inserter(items));
    std::string text = absl::StrCat("SELECT ", absl::StrJoin(items, ", "), " FROM ",
                                    quoted_name(table_.dbName), ".", quoted_name(table_.tableName));
    if (const Texts all = conditions(); !all.empty())
      absl::StrAppend(&text, " WHERE ", absl::StrJoin(all, " AND "));
    if (is_partitioned()) absl::StrAppend(&text, " GROUP BY ", absl::StrJoin(keys, ", "));
    return text;
  }

  /// Throws if another partition, chosen or not, has the same identity as one of them.
  std::map<Texts, Unit*> units_by_identity() {
    std::map<Texts, Unit*> found;
    for (auto& [values, unit] : units_) found.emplace(identity(values), &unit);
    if (!is_partitioned()) return found;
    for (const std::string& name : matching_names(context_, table_, {})) {
      Texts values;
      for (const auto& [key, value] : parse_partition_name(name)) values.push_back(value);
      const auto same = found.find(identity(values));
      if (same != found.end() && same->second->values != values) {
        fail(ErrorKind::kUnsupported, "ANALYZE cannot tell partition ", name, " from ",
             partition_name(table_.partitionKeys, same->second->values));
      }
    }
    return found;
  }

  void measure() {
    const std::map<Texts, Unit*> units = units_by_identity();
    const size_t keys = table_.partitionKeys.size();
    const std::string text = query_text();
    const Plan plan = plan_query(context_, parse_query(text));
    for (const Value::List& row : run_plan(context_, plan)->values()) {
      Texts texts;
      for (size_t i = 0; i < keys; ++i) texts.push_back(partition_text(row[i], key_type(i)));
      if (const auto unit = units.find(texts); unit != units.end())
        unit->second->measured.assign(row.begin() + static_cast<std::ptrdiff_t>(keys), row.end());
    }
  }

  void set_counts(const Unit& unit, const std::string& location, Parameters& parameters) const {
    if (location != unit.location ||
        (analyze_.reads_rows && unit.files != context_.files.data_files(location)))
      fail(ErrorKind::kFailed, "The files in ", location, " changed while they were analyzed");
    Parameters counts = {{kFileCount, absl::StrCat(unit.files.size())},
                         {kTotalSize, absl::StrCat(total_size(unit.files))}};
    if (analyze_.reads_rows) counts[kRowCount] = absl::StrCat(unit.measured.front().integer());
    if (!std::ranges::includes(parameters, counts)) forget_rows(parameters);
    put_all(parameters, counts);
    if (analyze_.reads_rows) set_counts_accurate(parameters, true);
  }

  /// Onto what the catalog holds now, which others may have changed during the query.
  void store_counts() {
    if (!is_partitioned()) {
      const hms::Table before = context_.catalog.table(analyze_.subject.table);
      hms::Table after = before;
      set_counts(units_.begin()->second, after.sd.location, after.parameters);
      context_.catalog.alter_table(before, std::move(after), {.keep_statistics = true});
      return;
    }
    std::vector<hms::Partition> partitions = matching_partitions(context_, table_, spec_);
    std::erase_if(partitions, [&](const auto& added) { return !units_.contains(added.values); });
    for (hms::Partition& partition : partitions)
      set_counts(units_.at(partition.values), partition.sd.location, partition.parameters);
    context_.catalog.client().alter_partitions(std::move(partitions), {.keep_statistics = true});
  }

  void store_columns() {
    Client& client = context_.catalog.client();
    for (const auto& [values, unit] : units_) {
      std::vector<hms::ColumnStatisticsObj> statistics;
      statistics.reserve(columns_.size());
      for (size_t i = 0; i < columns_.size(); ++i) {
        statistics.push_back(
            column_statistics(columns_[i], unit.measured.front().integer(),
                              std::span(unit.measured).subspan(1 + (i * kMeasures), kMeasures),
                              client.server_kind()));
      }
      const std::string name = is_partitioned() ? partition_name(table_.partitionKeys, values) : "";
      client.set_statistics({table_.dbName, table_.tableName, name}, std::move(statistics));
    }
  }

  Context& context_;
  const ast::Analyze& analyze_;
  const ast::PartitionSpec& spec_;
  hms::Table table_;
  std::vector<Field> columns_;
  std::map<Texts, Unit> units_;  ///< By their values.
};

}  // namespace

void set_column_statistics(Context& context, const hms::Table& table,
                           const ast::PartitionSpec& spec, const ast::alter::SetStatistics& set) {
  const Columns all = visible_columns(context.files, table, table.sd);
  const Field column{set.column, stored_type(find_column(all, set.column)->type)};
  if (!has_statistics(column.type) || is_temporary(table))
    fail(ErrorKind::kUnsupported, "No statistics are kept for column ", column.name);
  Target target{table.dbName, table.tableName};
  if (!table.partitionKeys.empty() || !spec.empty()) {
    target.partition =
        partition_name(table.partitionKeys, require_partition(context, table, spec).values);
  }
  Client& client = context.catalog.client();
  std::vector<hms::ColumnStatisticsObj> statistics = client.get_statistics(target, {column.name});
  if (statistics.empty())
    statistics = {column_statistics(column, 0, Value::List(kMeasures), client.server_kind())};
  for (const auto& [name, text] : set.values)
    set_statistic(statistics.front().statsData, column.type, name, text);
  client.set_statistics(target, std::move(statistics));
}

void run(Context& context, const ast::Analyze& analyze) { Analysis(context, analyze).run(); }

}  // namespace skep::query::ddl
