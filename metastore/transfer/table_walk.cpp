#include "transfer/table_walk.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include <future>
#include <span>
#include <utility>

#include "model/accuracy.h"

namespace skep::transfer {
namespace {

constexpr const char* kPurge = "external.table.purge";

Names slice(const Names& names, size_t first, size_t most) {
  const auto rest = std::span(names).subspan(std::min(first, names.size()));
  const auto some = rest.first(std::min(most, rest.size()));
  return {some.begin(), some.end()};
}

void add_names(std::set<std::string>& names, const std::vector<hms::FieldSchema>& columns) {
  for (const hms::FieldSchema& column : columns) names.insert(column.name);
}

std::vector<hms::ColumnStatistics> by_owner(const TableName& table,
                                            const std::vector<Statistic>& statistics) {
  std::vector<hms::ColumnStatistics> owners;
  std::map<std::string, size_t> positions;
  for (const Statistic& statistic : statistics) {
    const auto [position, is_new] = positions.try_emplace(statistic.partition, owners.size());
    if (is_new) {
      owners.emplace_back().__set_engine(statistic.engine);
      hms::ColumnStatisticsDesc& about = owners.back().statsDesc;
      about.__set_catName(table.database.catalog);
      about.dbName = table.database.name;
      about.tableName = table.name;
      about.isTblLevel = statistic.partition.empty();
      if (!about.isTblLevel) about.__set_partName(statistic.partition);
    }
    owners[position->second].statsObj.push_back(statistic.column);
  }
  return owners;
}

/// Hive and Skep read the type and the parameter differently, so if either says that the table is
/// external, both are made to. Returns whether that took a change.
bool make_plainly_external(hms::Table& table) {
  const bool has_type = table.tableType == table_type::kExternal;
  if (!has_type && (table.tableType != table_type::kManaged || !is_external(table.parameters)))
    return false;
  const bool has_parameter =
      absl::EqualsIgnoreCase(parameter(table.parameters, "EXTERNAL"), "true");
  table.tableType = table_type::kExternal;
  if (!has_parameter) table.parameters["EXTERNAL"] = "TRUE";
  return !has_type || !has_parameter;
}

}  // namespace

TableWalk::TableWalk(const Route& route, Pass& pass, Report& report)
    : route_(route),
      pass_(pass),
      report_(report),
      engines_(route.options.engines.begin(), route.options.engines.end()) {}

void TableWalk::include(const DatabaseName& database) {
  const auto names_on = [&](Peer& peer) {
    const Names names = peer.client().table_names(database.name);
    return std::set<std::string>(names.begin(), names.end());
  };
  const auto wanted = names_on(route_.source);
  const auto present = names_on(route_.destination);
  for (const std::string& name : wanted)
    entries_.push_back({{database, name}, present.contains(name)});
  pass_.list_extra(Kind::kTable, database.name + ".", wanted, present);
}

void TableWalk::run() {
  std::vector<TableName> names;
  std::ranges::transform(entries_, std::back_inserter(names), &Entry::name);
  TableReader reader(route_.source, std::move(names), engines_);
  std::vector<std::pair<Entry, TableReading>> materialized_views;  // They follow their sources.
  for (const Entry& entry : entries_) {
    show_progress(entry.name);
    const TableReading table = reader.next();
    pass_.attempt(Kind::kTable, entry.name.text(), [&] {
      if (table.state.get().definition.__isset.creationMetadata) {
        materialized_views.emplace_back(entry, table);
      } else {
        visit(entry, table);
      }
    });
    ++entries_done_;
  }
  std::ranges::stable_sort(materialized_views, {}, [](const auto& view) {
    return view.second.state.get().definition.createTime;
  });
  for (const auto& view : materialized_views)
    pass_.attempt(Kind::kTable, view.first.name.text(), [&] { visit(view.first, view.second); });
  visit_foreign_keys();
}

void TableWalk::show_progress(const TableName& table, size_t partitions_done, size_t partitions) {
  // A table of many batches takes longer than all the small ones, so it gets the bar to itself.
  const bool is_big = partitions > kBatchSize;
  const size_t done = is_big ? partitions_done : entries_done_;
  const size_t total = is_big ? partitions : entries_.size();
  report_.progress().show(
      pass_.copies() ? "copying" : "comparing",
      static_cast<double>(done) / static_cast<double>(total),
      absl::StrCat(done, " of ", total, is_big ? " partitions, " : " tables, ", table.text()));
}

void TableWalk::leave_behind(const TableName& table, std::string_view kind,
                             std::string_view reason) {
  if (!pass_.copies()) report_.not_copied(kind, table.text(), reason);
}

bool TableWalk::make_safe(TableState& table) {
  const TableName name = table.name();
  hms::Table& definition = table.definition;
  const bool is_from_hive_2 = route_.source.kind() == ServerKind::kHive2;
  if (definition.tableType == "INDEX_TABLE") {
    leave_behind(name, "index", "Skep keeps no indexes");
    return false;
  }
  if (is_from_hive_2 && is_transactional(definition.parameters)) {
    leave_behind(name, "table",
                 "Hive 2 numbers its files by transaction, so aborted rows could show; rewrite it "
                 "with CREATE TABLE AS");
    return false;
  }
  if (make_plainly_external(definition) && !pass_.copies())
    report_.note(
        absl::StrCat("table ", name.text(), " is EXTERNAL_TABLE with EXTERNAL=TRUE on the target"));
  if (is_from_hive_2 && is_external(definition.parameters) &&
      is_true(definition.parameters, kPurge)) {
    definition.parameters.erase(kPurge);
    leave_behind(name, absl::StrCat("parameter ", kPurge, " of table"),
                 "Hive 2 ignores it, and with it a drop in Skep would take the files");
  }
  if (!table.open_write_ids.empty()) {
    leave_behind(name, "open writes to table",
                 absl::StrCat("write ids ", absl::StrJoin(table.open_write_ids, ", "),
                              " never become visible on the target, even if they commit"));
  }
  return true;
}

void TableWalk::visit(const Entry& entry, const TableReading& source) {
  const TableName& name = entry.name;
  TableState wanted = source.state.get();
  if (!make_safe(wanted)) return;
  // Skep stores this parameter of a transactional table, but does not show it.
  if (!pass_.copies())
    hide_doubtful_accuracy(wanted.definition.parameters, wanted.definition.parameters);
  std::optional<TableState> present;
  if (entry.is_on_target) present = route_.destination.table(name.database.name, name.name);
  if (!pass_.settle(Kind::kTable, name.text(), wanted, present ? &*present : nullptr)) return;
  if (present && !is_copy(wanted.definition, present->definition, route_.direction)) {
    leave_behind(name, "contents of table", "the target has another table of this name");
    return;
  }
  copies_.insert(name.text());
  visit_constraints(name, source.constraints.get());
  bool has_statistics = false;
  for (const auto& [engine, statistics] : source.statistics) {
    has_statistics = has_statistics || !statistics.get().empty();
    settle_statistics(wanted, {}, wanted.column_names(), engine, statistics.get());
  }
  if (pass_.copies() && (has_statistics || wanted.definition.parameters.contains(kAccuracy)))
    pass_.target().restore_accuracy(wanted);
  if (!wanted.definition.partitionKeys.empty()) visit_partitions(wanted);
}

void TableWalk::visit_constraints(const TableName& table, const Named<ConstraintColumns>& wanted) {
  const Named<ConstraintColumns> present = route_.destination.constraints(table);
  for (const auto& [name, constraint] : wanted) {
    const ConstraintColumns* other = Pass::find(present, name);
    if (constraint.front().kind != ConstraintColumn::Kind::kForeignKey) {
      pass_.settle(Kind::kConstraint, name, constraint, other);
      continue;
    }
    wanted_foreign_keys_[name] = constraint;
    if (other != nullptr) present_constraints_[name] = *other;
  }
  pass_.list_extra(Kind::kConstraint, "", wanted, present);
}

void TableWalk::visit_foreign_keys() {
  for (const auto& entry : wanted_foreign_keys_) {
    const std::string& name = entry.first;
    const TableName parent = entry.second.front().parent_name();
    const ConstraintColumns* present = Pass::find(present_constraints_, name);
    pass_.attempt(Kind::kConstraint, name, [&] {
      // A parent outside the pattern may have come with an earlier run.
      if (pass_.copies() && present == nullptr && !has_copy(parent)) {
        const auto parent_on = [&](Peer& peer) {
          return peer.client().get_table(parent.database.name, parent.name);
        };
        if (!route_.destination.client().table_exists(parent.database.name, parent.name) ||
            !is_copy(parent_on(route_.source), parent_on(route_.destination), route_.direction)) {
          fail(ErrorKind::kNoSuchObject, "its parent ", parent.text(), " has not been copied");
        }
      }
      pass_.settle(Kind::kConstraint, name, entry.second, present);
    });
  }
}

void TableWalk::visit_partitions(const TableState& table) {
  const TableName name = table.name();
  const Names wanted = route_.source.partition_names(name);
  const Names present = route_.destination.partition_names(name);
  // Most of the time is the source's, so it reads the next batch while this one is dealt with.
  std::optional<Peer> reader;
  if (wanted.size() > kBatchSize) reader = route_.source.another();
  const auto read_from = [&](size_t first) {
    return std::async(reader ? std::launch::async : std::launch::deferred, [&, first] {
      return (reader ? *reader : route_.source)
          .partitions(table.definition, slice(wanted, first, kBatchSize));
    });
  };
  auto next = read_from(0);
  for (size_t done = 0; done < wanted.size(); done += kBatchSize) {
    show_progress(name, done, wanted.size());
    next.wait();
    auto batch = std::exchange(next, read_from(done + kBatchSize));
    const Names on_source = slice(wanted, done, kBatchSize);
    Names on_target;
    std::ranges::copy_if(on_source, std::back_inserter(on_target), [&](const std::string& each) {
      return std::ranges::binary_search(present, each);
    });
    pass_.attempt(Kind::kPartition,
                  absl::StrCat(name.text(), " ", on_source.front(), " to ", on_source.back()),
                  [&] { visit_batch(table, batch.get(), on_source, on_target); });
  }
  if (pass_.copies()) return;
  for (const std::string& each : present) {
    if (!std::ranges::binary_search(wanted, each))
      report_.extra(Kind::kPartition, absl::StrCat(name.text(), " ", each));
  }
}

void TableWalk::visit_batch(const TableState& table, Named<hms::Partition> wanted,
                            const Names& on_source, const Names& on_target) {
  const hms::Table& definition = table.definition;
  Named<hms::Partition> present;
  if (pass_.copies()) {
    for (const std::string& name : on_target) present.try_emplace(name);  // Names will do.
  } else {
    present = route_.destination.partitions(definition, on_target);
    for (auto& [name, partition] : wanted)
      hide_doubtful_accuracy(definition.parameters, partition.parameters);
  }
  pass_.settle_batches(Kind::kPartition, table.name().text() + " ", wanted, present, kBatchSize,
                       [&](const auto& batch) { pass_.target().add(table, batch); });

  // A partition may still have columns that its table has lost.
  std::set<std::string> columns;
  add_names(columns, definition.sd.cols);
  bool claims_accuracy = false;
  for (const auto& [name, partition] : wanted) {
    if (partition.sd.cols != definition.sd.cols) add_names(columns, partition.sd.cols);
    claims_accuracy = claims_accuracy || partition.parameters.contains(kAccuracy);
  }
  const bool has_statistics = visit_statistics(table, on_source, columns);
  if (pass_.copies() && (has_statistics || claims_accuracy))
    pass_.target().restore_accuracy(table, wanted);
}

bool TableWalk::visit_statistics(const TableState& table, const Names& partitions,
                                 const std::set<std::string>& columns) {
  constexpr size_t kColumnsAtOnce = 20;  // Or a wide table's batch would be huge.
  const TableName name = table.name();
  const Names all(columns.begin(), columns.end());
  const size_t step = kColumnsAtOnce * kBatchSize / partitions.size();
  bool has_any = false;
  for (const std::string& engine : engines_) {
    for (size_t done = 0; done < all.size(); done += step) {
      const Names some = slice(all, done, step);
      const auto wanted = route_.source.statistics(name, partitions, some, engine);
      has_any = has_any || !wanted.empty();
      settle_statistics(table, partitions, some, engine, wanted);
    }
  }
  return has_any;
}

void TableWalk::settle_statistics(const TableState& table, const Names& partitions,
                                  const Names& columns, const std::string& engine,
                                  const Named<Statistic>& wanted) {
  if (wanted.empty() && pass_.copies()) return;
  const TableName name = table.name();
  const std::string prefix = name.text() + " ";
  const auto present = route_.destination.statistics(name, partitions, columns, engine);
  pass_.settle_batches(
      Kind::kStatistic, prefix, wanted, present, kBatchSize,
      [&](const auto& batch) { pass_.target().add(table, by_owner(name, batch)); });
  pass_.list_extra(Kind::kStatistic, prefix, wanted, present);
}

}  // namespace skep::transfer
