#include "catalog/tables_drop.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "catalog/announce.h"
#include "catalog/left_behind.h"
#include "catalog/tables.h"
#include "catalog/views.h"
#include "model/location.h"
#include "store/views.h"
#include "store/write_ids.h"

namespace skep::catalog {

bool discards_files(const store::TableOutline& table, const DropOptions& options) {
  return options.delete_data && !table.is_view() && owns_files(table.parameters);
}

bool purges(const store::TableOutline& table, const DropOptions& options) {
  return options.purge || skips_trash(table.parameters);
}

std::vector<std::string> directories_to_discard(const Snapshot& snapshot,
                                                const store::TableOutline& table,
                                                const DropOptions& options) {
  if (!discards_files(table, options)) return {};
  if (table.keys.empty()) return {table.location};
  const std::string own = canonical_location(table.location);
  std::map<std::string, std::string> locations = {{own, table.location}};
  const auto add = [&](const std::string& location) {
    if (location.empty() || is_within(table.location, location)) return;
    std::string canonical = canonical_location(location);
    if (!is_within(own, canonical)) locations.try_emplace(std::move(canonical), location);
  };
  if (is_within(table.location, base_location(table))) {
    std::ranges::for_each(store::locations_outside_base(snapshot, table.id), add);
  } else {
    store::scan_partitions(snapshot, table.id, "", [&](const store::PartitionRecord& partition) {
      add(partition.location(table));
      return true;
    });
  }
  const auto spelled = std::views::values(locations);
  return {spelled.begin(), spelled.end()};
}

std::string files_location(const store::TableOutline& table,
                           const store::PartitionRecord& partition) {
  if (is_true(partition.parameters, "is_archived")) {
    const std::string original =
        canonical_location(parameter(partition.parameters, "original_location"));
    const auto relative = relative_location(canonical_location(table.location), original);
    if (relative && !relative->empty() && !is_in_trash(original))
      return child_location(table.location, *relative);
  }
  return partition.location(table);
}

store::TrashEntry trash_entry_for(const store::TableOutline& table) {
  return {.kind = std::string(store::trash_kind::kTable),
          .database_id = table.database_id,
          .table_id = table.id,
          .catalog = table.name.database.catalog,
          .database = table.name.database.name,
          .table = table.name.name};
}

void look_ahead_to_drop(const Snapshot& snapshot, const store::TableOutline& table,
                        const DropOptions& options) {
  store::views_reading(snapshot, table.id);
  store::find_write_counter(snapshot, table.name);
  directories_to_discard(snapshot, table, options);
}

void drop_table(const Context& context, Transaction& transaction, Disposal& disposal,
                const store::TableOutline& table, const DropOptions& options) {
  const std::vector<std::string> locations = directories_to_discard(transaction, table, options);
  const bool purge = purges(table, options);
  const store::TrashEntry entry = disposal.open_entry(transaction, trash_entry_for(table), purge);
  if (locations.empty() && !table.is_view()) {
    leave_files(transaction, table);
    note_staying_files(transaction, entry.id, table.location);
  }
  const bool has_write_ids = store::find_write_counter(transaction, table.name).has_value();
  store::move_table_to_trash(transaction, table, entry.id);
  Announcer(context, transaction).about_table(event::kDropTable, table);
  const auto user_of = [&](const std::string& location) {
    return other_user(context, transaction, disposal.directory(location));
  };
  std::vector<Disposal::Item> items;
  transaction.sql.for_each_foreseen(locations, user_of, [&](const std::string& location) {
    items.push_back({location, user_of(location), purge});
  });
  bool files_stay = locations.empty();
  for (const Disposal::Item& item : items) {
    files_stay = files_stay || item.other_user.has_value();
    disposal.discard(transaction, entry.id, item);
  }
  if (has_write_ids) store::hand_down_write_ids(transaction, {table.name, table.id}, files_stay);
}

void Tables::drop(const Caller& caller, const TableName& name, const DropOptions& options) const {
  retry([&] {
    Disposal disposal(context_, caller);
    disposal.inspect(context_.store.read([&](const Snapshot& snapshot) {
      return directories_to_discard(snapshot, store::require_table(snapshot, name), options);
    }));
    context_.store.write([&](Transaction& transaction) {
      const store::TableOutline table = store::require_table(transaction, name);
      transaction.sql.foresee([&] { look_ahead_to_drop(transaction, table, options); });
      check_no_view_reads(transaction, table);
      drop_table(context_, transaction, disposal, table, options);
    });
    disposal.finish();
  });
}

}  // namespace skep::catalog
