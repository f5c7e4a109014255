#include <algorithm>

#include "model/accuracy.h"
#include "query/context/reach.h"
#include "query/ddl/alter.h"
#include "query/ddl/constraints.h"
#include "query/ddl/statements.h"
#include "query/handlers/handler.h"
#include "query/value/numbers.h"
#include "query/write/write.h"

namespace skep::query::ddl {
namespace {

namespace alter = ast::alter;

template <class Action>
concept EditsStorage = requires(const Edit& target, const Action& action) { edit(target, action); };

/// Runs one action on one table.
class Alteration {
 public:
  Alteration(Context& context, const ast::AlterTable& statement, const hms::Table& table)
      : context_(context),
        client_(context.catalog.client()),
        statement_(statement),
        spec_(statement.subject.partition),
        table_(table) {}

  void operator()(const alter::Rename& rename) const {
    hms::Table after = table_;
    after.dbName =
        context_.catalog.require_database(context_.catalog.database_of(rename.name)).name;
    after.tableName = rename.name.table;
    check_own_directories(context_, table_);
    if (owns_files(table_.parameters) && !is_temporary(table_)) {
      hms::Table moved = after;
      moved.sd.location.clear();
      check_new_directory(context_, moved);
    }
    store(std::move(after));
  }

  void operator()(const alter::SetProperties& set) const {
    hms::Table after = table_;
    for (const auto& [key, value] : set.properties) doubt_rows(after.parameters, key);
    set_properties(after, set.properties);
    store(std::move(after));
  }

  void operator()(const alter::UnsetProperties& unset) const {
    hms::Table after = table_;
    for (const std::string& key : unset.keys) {
      if (!table_.parameters.contains(key) && !unset.if_exists)
        fail(ErrorKind::kNoSuchObject, "Table ", full_name(table_), " has no property ", key);
      after.parameters.erase(key);
      doubt_rows(after.parameters, key);
    }
    set_properties(after, {});
    store(std::move(after));
  }

  void operator()(const alter::SetOwner& set) const {
    hms::Table after = table_;
    after.__set_owner(set.owner.name);
    after.__set_ownerType(principal_type(set.owner.sort));
    store(std::move(after));
  }

  void operator()(const alter::SetStatistics& set) const {
    if (!set.column.empty()) {
      set_column_statistics(context_, table_, spec_, set);
      return;
    }
    for (const auto& [key, value] : set.values) {
      if (key != kRowCount && key != kRawSize)
        fail(ErrorKind::kInvalidInput, "Only numRows and rawDataSize can be set, not ", key);
      if (!read_integer(value, Kind::kBigint))
        fail(ErrorKind::kInvalidInput, key, " is '", value, "', which is not a bigint");
    }
    change([&](const Edit& target) {
      put_all(target.parameters, set.values);
      target.parameters.erase(kAccuracy);
    });
  }

  void operator()(const alter::Touch& /*touch*/) const {
    change([](const Edit& /*target*/) {});
  }

  template <EditsStorage Action>
  void operator()(const Action& action) const {
    change([&](const Edit& target) { edit(target, action); });
  }

  void operator()(const alter::SetLocation& set) const {
    if (!spec_.empty()) require_partition(context_, table_, spec_);
    change([&](const Edit& target) { edit(target, set); });
  }

  void operator()(const alter::ChangeColumn& column) const {
    hms::Table changed = table_;
    changed.sd.cols = {stored_definition(column.column)};
    const auto constraints = stored_constraints(context_, changed, column.constraints);
    change([&](const Edit& target) { edit(target, column); });
    if (!column.constraints.empty()) client_.add_constraints(constraints);
  }

  void operator()(const alter::ChangeKey& change) const {
    hms::Table after = table_;
    after.partitionKeys = changed_keys(context_, table_, change.key);
    store(std::move(after));
  }

  void operator()(const alter::AddConstraint& add) const {
    client_.add_constraints(stored_constraints(context_, table_, {&add.constraint, 1}));
  }

  void operator()(const alter::DropConstraint& drop) const {
    if (is_temporary(table_))
      fail(ErrorKind::kNoSuchObject, "A temporary table has no constraints");
    client_.drop_constraint(table_.dbName, table_.tableName, drop.name);
  }

  void operator()(const alter::AddPartitions& add) const { add_partitions(context_, table_, add); }

  void operator()(const alter::DropPartitions& drop) const {
    drop_partitions(context_, table_, drop);
  }

  void operator()(const alter::RenamePartition& rename) const {
    rename_partition(context_, table_, spec_, rename.partition);
  }

  void operator()(const alter::ExchangePartitions& exchange) const {
    exchange_partitions(context_, table_, exchange);
  }

  void operator()(const alter::Concatenate& /*concatenate*/) const {
    if (spec_.empty() && !table_.partitionKeys.empty()) {
      fail(ErrorKind::kInvalidInput, "Table ", full_name(table_),
           " is partitioned, so CONCATENATE needs a PARTITION clause");
    }
    std::vector<hms::Partition> partitions;
    if (!spec_.empty()) partitions = require_partitions(context_, table_, spec_);
    if (spec_.empty() || !partitions.empty()) concatenate(context_, table_, partitions);
  }

 private:
  /// For when a property changes that decides which lines are rows, or says how many there are.
  void doubt_rows(Parameters& parameters, const std::string& key) const {
    if (key == kRowCount || key == kRawSize) parameters.erase(kAccuracy);
    if (!key.starts_with("skip.")) return;
    forget_rows(parameters);
    if (table_.partitionKeys.empty()) return;
    std::vector<hms::Partition> partitions = require_partitions(context_, table_, {});
    for (hms::Partition& partition : partitions) forget_rows(partition.parameters);
    client_.alter_partitions(std::move(partitions), {.keep_statistics = true});
  }

  void stamp(Parameters& parameters) const {
    parameters["last_modified_by"] = context_.environment.user;
    parameters["last_modified_time"] = absl::StrCat(Moment::of(context_.environment.now).seconds);
    parameters.erase(kLastDdlTime);
  }

  void store(hms::Table after) const {
    find_handler(context_, after);  // It checks the mapping.
    stamp(after.parameters);
    context_.catalog.alter_table(table_, std::move(after),
                                 {.cascade = statement_.cascades, .keep_statistics = true});
  }

  /// Of the table, or of the partitions that the statement selects.
  void change(const std::function<void(const Edit&)>& apply) const {
    if (spec_.empty()) {
      hms::Table after = table_;
      apply({context_, table_, after.sd, after.parameters, statement_.cascades,
             table_.partitionKeys.empty()});
      store(std::move(after));
      return;
    }
    std::vector<hms::Partition> partitions = require_partitions(context_, table_, spec_);
    for (hms::Partition& partition : partitions) {
      apply({context_, table_, partition.sd, partition.parameters, statement_.cascades});
      stamp(partition.parameters);
    }
    client_.alter_partitions(std::move(partitions), {.keep_statistics = true});
  }

  Context& context_;
  Client& client_;
  const ast::AlterTable& statement_;
  const ast::PartitionSpec& spec_;
  const hms::Table& table_;
};

/// Where another system keeps the table's definition, only the catalog's own part can change.
void check_native(const hms::Table& table, const alter::Action& action) {
  if (std::holds_alternative<alter::SetProperties>(action) ||
      std::holds_alternative<alter::UnsetProperties>(action) ||
      std::holds_alternative<alter::SetOwner>(action))
    return;
  if (is_iceberg(table.parameters) || table.tableType == table_type::kMaterializedView) {
    fail(ErrorKind::kUnsupported, "Altering ", full_name(table),
         " is not supported: it is an Iceberg table or a materialized view");
  }
  if (table.parameters.contains(kStorageHandler) &&
      !std::holds_alternative<alter::SetColumns>(action) &&
      !std::holds_alternative<alter::SetSerde>(action)) {
    fail(ErrorKind::kInvalidOperation, "Table ", full_name(table),
         " has a storage handler, so only its columns, properties and owner can change");
  }
}

}  // namespace

void run(Context& context, const ast::AlterTable& alter) {
  // CONCATENATE takes its own locks, and a new partition is in no writer's way.
  const bool needs_lock = !std::holds_alternative<alter::Concatenate>(alter.action) &&
                          !std::holds_alternative<alter::AddPartitions>(alter.action);
  const WriteLocks locks =
      needs_lock ? lock_table(context, alter.subject.table) : WriteLocks(context, {});
  const hms::Table table = context.catalog.table(alter.subject.table);
  if (is_view(table) != alter.is_view) {
    fail_at(alter.subject.table.place, ErrorKind::kInvalidOperation, full_name(table),
            alter.is_view ? " is a table; use ALTER TABLE" : " is a view; use ALTER VIEW");
  }
  check_native(table, alter.action);
  std::visit(Alteration(context, alter, table), alter.action);
}

}  // namespace skep::query::ddl
