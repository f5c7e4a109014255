#include <absl/strings/match.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "query/context/partitions.h"
#include "query/context/storage.h"
#include "query/plan/kept_sources.h"
#include "query/scan/scan.h"
#include "query/write/conversion.h"
#include "query/write/file_series.h"
#include "query/write/handler_write.h"
#include "query/write/table_write.h"
#include "query/write/write.h"

namespace skep::query {
namespace {

template <class... Parts>
[[noreturn]] void refuse(const ast::Destination& destination, const Parts&... parts) {
  fail_at(destination.place, ErrorKind::kInvalidInput, parts...);
}

/// The values of the keys that the statement fixes, which are the first ones.
std::vector<std::string> fixed_values(Context& context, const hms::Table& table,
                                      const ast::Destination& destination) {
  const auto given = partition_values(context, table, destination.partition);
  std::vector<std::string> values;
  for (size_t i = 0; i < given.size(); ++i) {
    const std::optional<std::string>& value = given[i];
    if (!value) continue;
    if (values.size() != i)
      refuse(destination, "A dynamic partition cannot be the parent of a static partition");
    values.push_back(*value);
  }
  if (values.size() == given.size()) return values;
  if (!context.settings.allows_dynamic_partitions)
    refuse(destination, "Dynamic partitions are turned off; set hive.exec.dynamic.partition=true");
  if (values.empty() && absl::EqualsIgnoreCase(context.settings.dynamic_partition_mode, "strict")) {
    refuse(destination, "Dynamic partition strict mode requires at least one static partition ",
           "column. To turn this off set hive.exec.dynamic.partition.mode=nonstrict");
  }
  if (destination.if_not_exists)
    refuse(destination, "Dynamic partitions do not support IF NOT EXISTS");
  return values;
}

Slot* find_slot(std::vector<Slot>& slots, const std::string& name) {
  const auto found = std::ranges::find(
      slots, lower_case(name), [](const Slot& slot) { return lower_case(slot.field.name); });
  return found == slots.end() ? nullptr : &*found;
}

void follow_column_list(std::vector<Slot>& slots, const ast::Destination& destination) {
  for (Slot& slot : slots) slot.source.reset();
  for (size_t i = 0; i < destination.columns.size(); ++i) {
    const std::string& name = destination.columns[i];
    Slot* slot = find_slot(slots, name);
    if (slot == nullptr)
      refuse(destination, "'", name,
             "' is neither a column of the table nor a dynamic partition key");
    if (slot->source) refuse(destination, "The column '", name, "' is listed twice");
    slot->source = i;
  }
  for (const Slot& slot : slots) {
    if (slot.is_key && !slot.source)
      refuse(destination, "The list of columns lacks the partition key '", slot.field.name, "'");
  }
}

void follow_constraints(Context& context, const hms::Table& table, std::vector<Slot>& slots) {
  if (is_temporary(table)) return;
  const auto constraints = context.catalog.client().get_constraints(table.dbName, table.tableName);
  for (const hms::SQLNotNullConstraint& constraint : constraints.notNullConstraints) {
    Slot* slot = find_slot(slots, constraint.column);
    if (constraint.enable && slot != nullptr) slot->refuses_null = true;
  }
  for (const hms::SQLDefaultConstraint& constraint : constraints.defaultConstraints) {
    const Slot* slot = find_slot(slots, constraint.column);
    if (!constraint.enable || slot == nullptr || slot->source) continue;
    fail(ErrorKind::kUnsupported, "Filling in the DEFAULT of column ", constraint.column,
         " is not supported; give it a value");
  }
  if (std::ranges::any_of(constraints.checkConstraints, &hms::SQLCheckConstraint::enable)) {
    fail(ErrorKind::kUnsupported, "Inserting into ", full_name(table),
         ", which has a CHECK constraint, is not supported");
  }
}

void check_partition_count(const QuerySettings& settings, size_t count) {
  for (const auto& [limit, key] :
       {std::pair(settings.max_dynamic_partitions, "hive.exec.max.dynamic.partitions"),
        std::pair(settings.max_dynamic_partitions_per_node,
                  "hive.exec.max.dynamic.partitions.pernode")}) {
    if (limit.most < 0 || std::cmp_less_equal(count, limit.most)) continue;
    fail(ErrorKind::kFailed, "The statement would write more than ", limit.most,
         " dynamic partitions, the limit of ", key);
  }
}

/// Sends rows that are sorted by their last columns, the dynamic keys, to their partitions.
class Router {
 public:
  Router(Context& context, FilePolicy& policy, TableWrite& write, std::vector<std::string> fixed)
      : context_(context), policy_(policy), write_(write), fixed_(std::move(fixed)) {}

  void write_all(Rows& rows) {
    const size_t width = write_.layout().columns.size();
    for (Batch batch = rows.next(); batch.rows > 0; batch = rows.next()) {
      const std::span<const Column> columns(batch.columns);
      for (size_t first = 0; first < batch.rows;) {
        const size_t count = run_length(columns.subspan(width), first, batch.rows);
        series_for(columns.subspan(width), first).write(columns.first(width), first, count);
        part_->rows = part_->rows.value_or(0) + static_cast<std::int64_t>(count);
        first += count;
      }
    }
    if (series_) series_->end_file();
  }

 private:
  static size_t run_length(std::span<const Column> keys, size_t first, size_t end) {
    const auto has_same_keys = [&](size_t row) {
      return std::ranges::all_of(
          keys, [&](const Column& key) { return key.value(row) == key.value(first); });
    };
    const auto rest = std::views::iota(first + 1, end);
    return 1 +
           static_cast<size_t>(std::ranges::partition_point(rest, has_same_keys) - rest.begin());
  }

  FileSeries& series_for(std::span<const Column> keys, size_t row) {
    std::vector<std::string> values = fixed_;
    for (const Column& key : keys) values.push_back(partition_text(key.value(row), key.type()));
    if (series_ && part_->values == values) return *series_;
    if (series_) series_->end_file();
    part_ = &write_.part(values);
    if (!keys.empty()) check_partition_count(context_.settings, write_.part_count());
    Layout layout = write_.layout(*part_);
    if (layout.columns != write_.layout().columns) {
      fail(ErrorKind::kUnsupported,
           "Adding to a partition whose format gives it other columns than ",
           "its table's is not supported");
    }
    return series_.emplace(context_.files, policy_, std::move(layout), part_->delivery,
                           policy_.tag);
  }

  Context& context_;
  FilePolicy& policy_;
  TableWrite& write_;
  std::vector<std::string> fixed_;
  TableWrite::Part* part_ = nullptr;
  std::optional<FileSeries> series_;
};

/// One statement. Every branch is planned before any runs, and staged before any is published.
class Insertion {
 public:
  Insertion(Context& context, std::vector<Target> locked)
      : context_(context),
        locks_(context, std::move(locked)),
        publication_(context),
        policy_(context.settings) {}

  /// Else each branch reads the source for itself, and only the partitions and columns it needs.
  void share_source() { kept_.emplace(); }

  void add_table(const ast::Destination& destination, hms::Table table, const ast::Query& query) {
    if (has_handler(table)) {
      add_handler_table(destination, std::move(table), query);
      return;
    }
    TableWrite& write = write_for(std::move(table), mode_of(destination));
    const std::vector<std::string> fixed = fixed_values(context_, write.table(), destination);
    std::vector<Slot> slots = slots_for(write.layout().columns);
    for (const hms::FieldSchema& key : write.table().partitionKeys | std::views::drop(fixed.size()))
      slots.push_back({{key.name, stored_type(key.type)}, slots.size(), true});
    Plan plan = plan_slots(destination, write.table(), query, slots);
    if (destination.if_not_exists && write.find(fixed)) return;
    add_rows(write, fixed, std::move(plan), std::move(slots));
  }

  void add_directory(const ast::Destination& destination, const ast::Query& query) {
    Plan plan = plan_branch(query, {});
    std::vector<Field> columns;
    columns.reserve(plan.columns.size());
    for (const Field& column : plan.columns) {
      columns.push_back({absl::StrCat("_col", columns.size()),
                         column.type.kind == Kind::kVoid ? Kind::kString : column.type});
    }
    QuerySettings settings = context_.settings;
    settings.default_format = "TextFile";
    hms::Table table;
    table.dbName = context_.catalog.database();
    table.tableName = "directory";
    table.sd = new_storage(destination.storage, columns, settings);
    Layout layout = layout_of(table, table.sd, settings, context_.environment.zone, context_.files);

    const std::string target =
        given_location(context_, destination.directory, destination.is_local);
    check_may_clear(context_, {{target}});
    Delivery& delivery =
        directories_.emplace_back(publication_.stage(target, target, {table.dbName}));
    delivery.replaces = true;
    work_.emplace_back([this, &delivery, plan = std::move(plan), layout = std::move(layout)] {
      FileSeries(context_.files, policy_, layout, delivery, "")
          .write_all(*converted_rows(context_, plan, slots_for(layout.columns)));
    });
  }

  void run() {
    for (const auto& step : work_) step();
    if (!handler_inserts_.empty()) locks_.confirm();
    insert_through_handlers(context_, handler_inserts_, [this] {
      if (!writes_.empty() || !directories_.empty())
        commit(context_, publication_, locks_, writes_, directories_);
    });
  }

 private:
  void add_handler_table(const ast::Destination& destination, hms::Table table,
                         const ast::Query& query) {
    std::unique_ptr<Handler> handler = find_handler(context_, table);
    partition_values(context_, table, destination.partition);  // It refuses any.
    std::vector<Slot> slots = slots_for(table_columns(context_, table));
    Plan plan = plan_slots(destination, table, query, slots);
    handler_inserts_.push_back({std::move(table), std::move(handler), destination.overwrites,
                                std::move(plan), std::move(slots)});
  }

  /// Also tells each slot which of the query's columns it takes.
  Plan plan_slots(const ast::Destination& destination, const hms::Table& table,
                  const ast::Query& query, std::vector<Slot>& slots) {
    if (!destination.columns.empty()) follow_column_list(slots, destination);
    follow_constraints(context_, table, slots);

    std::vector<Type> types(destination.columns.empty() ? slots.size()
                                                        : destination.columns.size());
    for (const Slot& slot : slots) {
      if (slot.source) types[*slot.source] = slot.field.type;
    }
    Plan plan = plan_branch(query, types);
    if (plan.columns.size() != types.size()) {
      refuse(destination, "Cannot insert into ", full_name(table), ": it takes ", types.size(),
             " columns, but the query has ", plan.columns.size());
    }
    return plan;
  }

  /// Branches share one, so that each partition is added and counted once.
  TableWrite& write_for(hms::Table table, WriteMode mode) {
    for (TableWrite& write : writes_) {
      if (write.mode() == mode && full_name(write.table()) == full_name(table)) return write;
    }
    return writes_.emplace_back(context_, publication_, std::move(table), mode);
  }

  Plan plan_branch(const ast::Query& query, const std::vector<Type>& targets) {
    return kept_ ? plan_sharing(context_, query, targets, *kept_)
                 : plan_query(context_, query, targets);
  }

  void add_rows(TableWrite& write, const std::vector<std::string>& fixed, Plan plan,
                std::vector<Slot> slots) {
    work_.emplace_back([this, &write, fixed, plan = std::move(plan), slots = std::move(slots)] {
      if (fixed.size() == write.table().partitionKeys.size()) {
        write.part(fixed);  // It is written even if there are no rows.
      } else {
        write.expect_many_parts();
      }
      Router(context_, policy_, write, fixed).write_all(*converted_rows(context_, plan, slots));
      context_.notify("Loading data to table " + full_name(write.table()));
    });
  }

  Context& context_;
  WriteLocks locks_;
  Publication publication_;
  FilePolicy policy_;
  std::deque<TableWrite> writes_;
  std::deque<Delivery> directories_;
  std::vector<std::function<void()>> work_;
  std::vector<HandlerInsert> handler_inserts_;
  std::optional<KeptSources> kept_;
};

}  // namespace

void run_insert(Context& context, const ast::Insert& insert) {
  std::vector<Target> targets;
  for (const auto& branch : insert.branches)
    std::ranges::move(lock_targets(context, branch.destination), std::back_inserter(targets));
  Insertion insertion(context, std::move(targets));
  if (insert.branches.size() > 1 && has_unsteady_source(context, insert.branches.front().query))
    insertion.share_source();
  for (const auto& [destination, query] : insert.branches) {
    if (destination.table) {
      insertion.add_table(destination, context.catalog.table(*destination.table), query);
    } else {
      insertion.add_directory(destination, query);
    }
  }
  insertion.run();
}

}  // namespace skep::query
