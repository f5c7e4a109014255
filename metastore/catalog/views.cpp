#include "catalog/views.h"

#include <absl/strings/str_join.h>

#include "base/clock.h"
#include "catalog/announce.h"
#include "catalog/txns.h"
#include "model/pattern.h"
#include "model/valid_lists.h"
#include "store/views.h"
#include "store/write_ids.h"

namespace skep::catalog {
namespace {}  // namespace

std::vector<hms::Table> MaterializedViews::for_rewriting(
    const DatabaseName& database_pattern) const {
  const Pattern pattern = Pattern::for_names(database_pattern.name);
  std::vector<hms::Table> views;
  context_.store.read([&](const Snapshot& snapshot) {
    for (const std::string& name :
         pattern.keep_matching(store::database_names(snapshot, database_pattern.catalog))) {
      const auto database =
          store::require_database(snapshot, DatabaseName(name, database_pattern.catalog));
      for (const std::string& view :
           store::table_names(snapshot, database.id, table_type::kMaterializedView)) {
        hms::Table definition = with_sources(
            snapshot, store::require_whole_table(snapshot, {database.name(), view}).second);
        if (definition.rewriteEnabled) views.push_back(std::move(definition));
      }
    }
  });
  return views;
}

hms::Materialization MaterializedViews::invalidation(const hms::CreationMetadata& metadata) const {
  const auto seen = parse_view_snapshot(metadata.validTxnList);
  const std::vector<TableName> sources = source_names(metadata, metadata.catName);
  hms::Materialization answer;
  answer.sourceTablesUpdateDeleteModified =
      sources.empty() || context_.store.read([&](const Snapshot& snapshot) {
        const auto view =
            store::find_table(snapshot, {metadata.dbName, metadata.tblName, metadata.catName});
        return std::ranges::any_of(sources, [&](const TableName& source) {
          // It may have been renamed, or replaced by another table of its name.
          const auto table = store::find_table(snapshot, source);
          if (!table || (view && std::ranges::count(store::views_reading(snapshot, table->id),
                                                    view->id) == 0))
            return true;
          const auto counter = store::find_write_counter(snapshot, source);
          return !seen.contains(source.text()) ||
                 (counter &&
                  counter->last_changing_write_id >= seen.at(source.text()).first_unseen());
        });
      });
  return answer;
}

void MaterializedViews::record_rebuild(const Caller& /*caller*/, const TableName& view,
                                       const hms::CreationMetadata& metadata) const {
  context_.store.write([&](Transaction& transaction) {
    const store::TableOutline outline = store::require_table(transaction, view);
    hms::Table definition = store::read_definition(transaction, outline);
    if (!definition.__isset.creationMetadata)
      fail(ErrorKind::kInvalidOperation, view.text(), " is not a materialized view");
    // A rebuild changes how fresh the view is, not what it reads.
    definition.creationMetadata.__set_validTxnList(metadata.validTxnList);
    definition.creationMetadata.__set_materializationTime(now_millis());
    store::update_table(transaction, outline, {view, outline.database_id, outline.partition_base},
                        definition);
    store::reset_changed_rows(transaction, outline.id);
    Announcer(context_, transaction).table_altered(view, store::require_table(transaction, view));
  });
}

void MaterializedViews::count_changed_rows(
    const Caller& /*caller*/, const hms::UpdateTransactionalStatsRequest& changes) const {
  context_.store.write([&](Transaction& transaction) {
    store::add_changed_rows(transaction, {changes.tableId, changes.insertCount,
                                          changes.updatedCount, changes.deletedCount});
  });
}

bool MaterializedViews::claim_rebuild(const Caller& /*caller*/, const TableName& view,
                                      std::int64_t txn_id) const {
  return context_.store.write([&](Transaction& transaction) {
    abort_silent_txns(context_, transaction);
    renew_txn(context_, transaction, txn_id);
    const std::int64_t view_id = store::require_table(transaction, view).id;
    const auto rebuilder = store::find_rebuilder(transaction, view_id);
    if (!rebuilder) store::insert_rebuilder(transaction, view_id, txn_id);
    return rebuilder.value_or(txn_id) == txn_id;
  });
}

bool MaterializedViews::renew_rebuild(const Caller& /*caller*/, const TableName& view,
                                      std::int64_t txn_id) const {
  return context_.store.write([&](Transaction& transaction) {
    abort_silent_txns(context_, transaction);
    const auto outline = store::find_table(transaction, view);
    if (!outline || store::find_rebuilder(transaction, outline->id) != txn_id) return false;
    renew_txn(context_, transaction, txn_id);
    return true;
  });
}

void link_sources(Transaction& transaction, const store::TableOutline& view,
                  const hms::CreationMetadata& metadata) {
  std::set<std::int64_t> ids;
  for (const TableName& name : source_names(metadata, view.name.database.catalog)) {
    if (const auto source = store::find_table(transaction, name)) ids.insert(source->id);
  }
  for (const std::int64_t id : ids) store::insert_source(transaction, view.id, id);
}

hms::Table with_sources(const Snapshot& snapshot, hms::Table definition) {
  if (!definition.__isset.creationMetadata) return definition;
  hms::CreationMetadata& metadata = definition.creationMetadata;
  metadata.catName = definition.catName;
  metadata.dbName = definition.dbName;
  metadata.tblName = definition.tableName;
  metadata.__isset.sourceTables = true;
  for (const store::ViewSource& source : store::sources_of(snapshot, definition.id)) {
    auto outline = store::find_table(snapshot, source.table_id);
    if (!outline) continue;
    hms::SourceTable& shown = metadata.sourceTables.emplace_back();
    shown.table = store::read_definition(snapshot, std::move(*outline));
    shown.insertedCount = source.inserted_rows;
    shown.updatedCount = source.updated_rows;
    shown.deletedCount = source.deleted_rows;
  }
  return definition;
}

void check_no_view_reads(const Snapshot& snapshot, const store::TableOutline& table,
                         bool drops_database) {
  std::vector<std::string> views;
  for (const std::int64_t id : store::views_reading(snapshot, table.id)) {
    const auto view = store::find_table(snapshot, id);
    if (view && id != table.id && (!drops_database || view->database_id != table.database_id))
      views.push_back(view->name.text());
  }
  if (views.empty()) return;
  fail(ErrorKind::kFailed, "Cannot drop table as it is used in the following materialized views [",
       absl::StrJoin(views, ", "), "]");
}

std::vector<TableName> source_names(const hms::CreationMetadata& metadata,
                                    std::string_view catalog) {
  std::vector<TableName> names;
  names.reserve(metadata.sourceTables.size() + metadata.tablesUsed.size());
  for (const hms::SourceTable& source : metadata.sourceTables)
    names.emplace_back(source.table.dbName, source.table.tableName, catalog);
  for (const std::string& name : metadata.tablesUsed)
    names.push_back(parse_full_name(name, catalog));
  return names;
}

}  // namespace skep::catalog
