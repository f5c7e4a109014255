#include "catalog/announce.h"
#include "catalog/definitions.h"
#include "catalog/disposal.h"
#include "catalog/left_behind.h"
#include "catalog/tables.h"
#include "catalog/tables_drop.h"
#include "model/accuracy.h"
#include "store/selection.h"
#include "store/write_ids.h"

namespace skep::catalog {
namespace {

void reset_statistics(Transaction& transaction, std::int64_t owner_id, Parameters& parameters) {
  for (const char* key :
       {"numFiles", "numRows", "totalSize", "rawDataSize", "numFilesErasureCoded"}) {
    if (parameters.contains(key)) parameters[key] = "0";
  }
  store::delete_statistics(transaction, owner_id, "", "");
  set_counts_accurate(parameters, false);
  set_counts_accurate(parameters, true);
  parameters.erase(kLastDdlTime);
  stamp_ddl_time(parameters);
}

/// One attempt. The directories stay, with their owners and modes, and their contents go to the
/// trash. If any cannot, all are put back.
class Truncation {
 public:
  Truncation(const Context& context, const Caller& caller, const TableName& name,
             const Tables::Truncate& request)
      : context_(context),
        selector_(request.partitions),
        write_id_(request.write_id),
        table_{.name = name},
        disposal_(context, caller),
        moves_(context) {}

  void run(bool keeps_files) {
    context_.store.read([&](const Snapshot& snapshot) { plan(snapshot, keeps_files); });
    if (!keeps_files) {
      inspect();
      context_.store.write([&](Transaction& transaction) { reserve(transaction); });
    }
    moves_.commit([&](Transaction& transaction) { apply(transaction); });
  }

 private:
  struct Item {
    std::optional<store::PartitionRecord> partition;
    Directory directory;
    std::string in_trash;  ///< Empty if it has no files to move.
  };

  [[nodiscard]] static const std::string& real_location(const Item& item) {
    return item.directory.identities.back();
  }

  void plan(const Snapshot& snapshot, bool keeps_files) {
    table_ = store::require_table(snapshot, table_.name);
    if (table_.is_view())
      fail(ErrorKind::kInvalidOperation, table_.name.text(),
           " is a view, which has no rows to truncate");
    if (!keeps_files && is_iceberg(table_.parameters)) {
      fail(ErrorKind::kInvalidOperation, table_.name.text(),
           " is an Iceberg table, whose directory holds its metadata; truncate it through Iceberg");
    }
    if (!keeps_files && !owns_files(table_.parameters)) {
      fail(ErrorKind::kInvalidOperation, table_.name.text(),
           " is external, so its files stay; set external.table.purge=true to truncate it");
    }
    if (keeps_files && is_transactional(table_.parameters)) {
      fail(ErrorKind::kUnsupported,
           "Truncating by a new base directory is not supported; set "
           "hive.acid.truncate.usebase=false");
    }
    if (table_.keys.empty() && std::holds_alternative<Selector::All>(selector_.choice))
      items_.push_back({.directory = {table_.location}});
    for (store::PartitionRecord& partition :
         store::selected_partitions(snapshot, table_, selector_)) {
      const std::string location = partition.location(table_);
      items_.push_back({std::move(partition), {location}});
    }
  }

  void inspect() {
    DirectoryResolver resolver(context_.warehouse);
    base_ = resolver.resolve(base_location(table_));
    for (Item& item : items_) {
      item.directory = resolver.resolve(item.directory.location);
      if (!item.directory.location.empty() &&
          context_.warehouse.may_hold_files(real_location(item)))
        disposal_.inspect({real_location(item)});
    }
  }

  void reserve(Transaction& transaction) {
    recheck(transaction);
    for (Item& item : items_) {
      if (item.directory.location.empty()) continue;
      refuse_if_shared(
          item.directory,
          item.partition
              ? other_user(context_, transaction, item.directory, table_, base_, *item.partition)
              : other_user(context_, transaction, item.directory, table_.id));
      moves_.wait_for_others(transaction, item.directory);
      if (!disposal_.has_inspected(real_location(item))) continue;
      item.in_trash = disposal_.place_in_trash(real_location(item), moves_);
      if (item.in_trash.empty()) {
        fail(ErrorKind::kFailed,
             "Nothing was truncated, because there is no place for a trash on the file system of ",
             item.directory.location);
      }
      moves_.add_tentative_emptying(transaction, {real_location(item), item.directory.identities},
                                    item.in_trash);
      for (const std::string& identity : item.directory.identities) {
        if (!left_behind(transaction, store::find_overlapping_claim, store::claim_path(identity))
                 .empty())
          holds_files_of_dropped_ = true;
      }
    }
  }

  void recheck(const Snapshot& snapshot) {
    const bool owned_files = owns_files(table_.parameters);
    table_ = require_same_table(snapshot, table_);
    if (owns_files(table_.parameters) != owned_files)
      throw Interference("Table " + table_.name.text());
    for (Item& item : items_) {
      if (item.partition)
        item.partition = require_same_partition(snapshot, table_.id, *item.partition);
    }
  }

  void apply(Transaction& transaction) {
    recheck(transaction);
    record_in_trash(transaction);
    Announcer announce(context_, transaction);
    store::PartitionWriter writer(transaction, table_);
    for (const Item& item : items_) {
      if (item.partition) {
        store::PartitionRecord emptied = *item.partition;
        reset_statistics(transaction, emptied.id, emptied.parameters);
        writer.update(emptied);
        announce.partition_altered(table_, *item.partition, emptied, write_id_);
      } else {
        reset_statistics(transaction, table_.id, table_.parameters);
        store::update_table_parameters(transaction, table_);
        announce.table_altered(table_.name, table_, write_id_);
      }
    }
    writer.finish();
    store::note_rows_removed(transaction, table_.name);
  }

  void record_in_trash(Transaction& transaction) const {
    if (moves_.empty()) return;
    store::TrashEntry entry = trash_entry_for(table_);
    entry.kind = store::trash_kind::kFiles;
    entry.table_id = 0;
    entry =
        disposal_.open_entry(transaction, entry, purges(table_, {}) && !holds_files_of_dropped_);
    for (const Item& item : items_) {
      if (item.in_trash.empty()) continue;
      store::insert_trash_directory(
          transaction, {entry.id, transaction.next_id(), item.directory.location, item.in_trash});
    }
  }

  const Context& context_;
  const Selector& selector_;
  std::int64_t write_id_;
  store::TableOutline table_;
  Directory base_;
  std::vector<Item> items_;
  bool holds_files_of_dropped_ = false;
  Disposal disposal_;
  Moves moves_;
};

}  // namespace

void Tables::truncate(const Caller& caller, const TableName& name, const Truncate& request) const {
  retry([&] {
    Truncation(context_, caller, name, request)
        .run(is_true(request.call_context, "truncateSkipDataDeletion"));
  });
}

}  // namespace skep::catalog
