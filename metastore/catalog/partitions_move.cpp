#include <skep/partition_name.h>

#include <algorithm>

#include "base/text.h"
#include "catalog/announce.h"
#include "catalog/definitions.h"
#include "catalog/left_behind.h"
#include "catalog/moves.h"
#include "catalog/partition_rows.h"
#include "catalog/partitions.h"
#include "catalog/sharing.h"
#include "model/location.h"
#include "store/grants.h"
#include "store/selection.h"

namespace skep::catalog {
namespace {

using store::PartitionRecord;
using store::TableOutline;

/// Takes partitions to another name or another table, and their directories to the default places
/// there. Renaming and exchanging differ only in their checks and in what becomes of each row.
class Relocation {
 public:
  struct Item {
    [[nodiscard]] bool changes_place() const { return to.location != from.location; }

    PartitionRecord partition;
    std::string new_name;
    bool moves_files = true;
    Directory from;
    Directory to;
  };

  using Check = std::function<void(const Snapshot&)>;
  using Change = std::function<void(Transaction&, PartitionRecord&)>;

  Relocation(const Context& context, TableOutline source, TableOutline target,
             std::vector<Item> items)
      : context_(context),
        source_(std::move(source)),
        target_(std::move(target)),
        items_(std::move(items)) {}

  /// `check` throws if a new name is taken, and is foreseen. Emptied parents go too if `prunes`.
  void run(const Check& check, const Change& change, bool prunes) {
    resolve();
    check_directories(check);
    Moves moves(context_);
    context_.store.write([&](Transaction& transaction) {
      recheck(transaction, check);
      const auto check_unshared = [&](const Item& item) {
        if (!item.changes_place()) return;
        refuse_if_shared(item.from, other_user(context_, transaction, item.from, source_,
                                               source_base_, item.partition));
        refuse_if_shared(item.to, user_within(transaction, item.to));
      };
      transaction.sql.for_each_foreseen(items_, check_unshared, check_unshared);
      for (const Item& item : items_) {
        if (!item.changes_place()) continue;
        moves.add_tentative(transaction, item.from, item.to, prunes ? source_.location : "");
      }
    });
    moves.commit(
        [&](Transaction& transaction) {
          transaction.sql.foresee(
              [&] { store::has_claims(transaction, store::ClaimKind::kLeftBehind); });
          recheck(transaction, check);
          apply(transaction, change);
        },
        [&] { resolve(); });
  }

 private:
  void resolve() {
    DirectoryResolver resolver(context_.warehouse);
    source_base_ = resolver.resolve(base_location(source_));
    target_base_ = resolver.resolve(base_location(target_));
    for (Item& item : items_) {
      item.from = resolver.resolve(item.partition.location(source_));
      item.to = item.moves_files ? resolver.resolve(child_location(target_.location, item.new_name))
                                 : item.from;
    }
  }

  void check_directories(const Check& check) {
    for (const Item& item : items_) {
      if (!item.changes_place()) continue;
      check_can_move(context_, target_.name, item.from, item.to,
                     [&](const Snapshot& snapshot) { recheck(snapshot, check); });
    }
  }

  void recheck(const Snapshot& snapshot, const Check& check) {
    snapshot.sql.foresee([&] {
      store::find_table(snapshot, source_.id);
      store::find_table(snapshot, target_.id);
      for (const Item& item : items_)
        store::find_partition(snapshot, source_.id, item.partition.name);
      check(snapshot);
    });
    source_ = require_same_table(snapshot, source_);
    target_ = require_same_table(snapshot, target_);
    for (Item& item : items_)
      item.partition = require_same_partition(snapshot, source_.id, item.partition);
    check(snapshot);
  }

  void apply(Transaction& transaction, const Change& change) const {
    store::PartitionWriter from(transaction, source_);
    store::PartitionWriter to(transaction, target_);
    std::vector<PartitionRecord> before;
    std::vector<PartitionRecord> after;
    std::vector<PartitionRecord> moving;
    for (const Item& item : items_) {
      if (item.moves_files) moving.push_back(item.partition);
    }
    leave_files(transaction, source_, moving);
    for (const Item& item : items_) {
      from.remove(item.partition);
      PartitionRecord partition = item.partition;
      partition.name = item.new_name;
      partition.set_location(target_, item.to.location);
      change(transaction, partition);
      to.insert(partition);
      claim_partition(transaction, target_, target_base_, partition, item.to);
      before.push_back(item.partition);
      after.push_back(std::move(partition));
    }
    from.finish();
    to.finish();
    Announcer announce(context_, transaction);
    if (source_.id == target_.id) {
      announce.partition_altered(source_, before.front(), after.front());
    } else {
      announce.about_partitions(event::kAddPartition, target_, std::move(after));
      announce.about_partitions(event::kDropPartition, source_, std::move(before));
    }
  }

  const Context& context_;
  TableOutline source_;
  TableOutline target_;
  std::vector<Item> items_;
  Directory source_base_;
  Directory target_base_;
};

TableOutline table_to_exchange(const Snapshot& snapshot, const TableName& name,
                               std::string_view role) {
  auto table = store::find_table(snapshot, name);
  if (!table) fail(ErrorKind::kFailed, "The ", role, " table ", name.text(), " not found");
  if (table->is_view()) fail(ErrorKind::kFailed, "The ", role, " ", name.text(), " is a view");
  // Its files are numbered by their table's write ids, which mean nothing in another.
  if (is_transactional(table->parameters))
    fail(ErrorKind::kFailed, "The ", role, " table ", name.text(),
         " is transactional, so its partitions cannot be exchanged");
  return std::move(*table);
}

bool have_same_shape(const std::vector<hms::FieldSchema>& left,
                     const std::vector<hms::FieldSchema>& right) {
  return std::ranges::equal(left, right, [](const auto& one, const auto& other) {
    return one.name == other.name && one.type == other.type;
  });
}

/// The spec must give values for the leading keys and for no others. As in Hive, an empty value
/// is none, and a name that is no key is passed over.
Selector exchange_selector(const TableOutline& table,
                           const std::map<std::string, std::string>& spec) {
  Parameters by_key;
  for (const auto& [key, value] : spec) by_key[lower_case(key)] = value;
  std::vector<std::string> values;
  values.reserve(table.keys.size());
  for (const hms::FieldSchema& key : table.keys) values.emplace_back(parameter(by_key, key.name));
  while (!values.empty() && values.back().empty()) values.pop_back();
  if (values.empty() || std::ranges::any_of(values, &std::string::empty)) {
    fail(ErrorKind::kFailed,
         "The partitions to exchange must be given by values for the leading keys");
  }
  return {Selector::PartialValues{std::move(values)}};
}

void require_directory(const Context& context, const TableOutline& table,
                       const PartitionRecord& partition) {
  const std::string location = partition.location(table);
  if (context.warehouse.exists(location)) return;
  const Directory directory = DirectoryResolver(context.warehouse).resolve(location);
  context.store.read([&](const Snapshot& snapshot) {  // Another operation may have taken it.
    wait_for_moves(snapshot, directory);
    require_same_partition(snapshot, require_same_table(snapshot, table).id, partition);
  });
  fail(ErrorKind::kFailed, "The partition ", partition.name, " cannot be exchanged: ", location,
       " does not exist");
}

}  // namespace

void Partitions::rename(const Caller& caller, const TableName& table,
                        const std::vector<std::string>& values, hms::Partition partition) const {
  retry([&] {
    Relocation::Item item;
    const TableOutline outline = context_.store.read([&](const Snapshot& snapshot) {
      TableOutline found = store::require_table(snapshot, table);
      check_belongs_to(found, partition);
      item.new_name = new_partition_name(caller, found, partition.values);
      auto current = values.empty() ? std::nullopt
                                    : store::find_partition(snapshot, found.id,
                                                            partition_name(found.keys, values));
      if (!current) {
        fail(ErrorKind::kInvalidOperation,
             "Unable to rename partition because old partition does not exist");
      }
      item.partition = std::move(*current);
      return found;
    });
    normalize_partition(context_.warehouse, outline, partition);
    item.moves_files = !outline.is_view() && follows_its_name(outline.parameters);
    const auto check = [&](const Snapshot& snapshot) {
      if (!store::find_partition_id(snapshot, outline.id, item.new_name)) return;
      fail(ErrorKind::kInvalidOperation, "Partition already exists:", table.text(), ".",
           bracketed(partition.values));
    };
    const auto change = [&](Transaction& transaction, PartitionRecord& record) {
      store::LayoutWriter layouts(transaction, outline.id);
      record.parameters = partition.parameters;
      redefine(transaction, partition, layouts, record);
    };
    Relocation(context_, outline, outline, {item}).run(check, change, /*prunes=*/false);
  });
}

std::vector<hms::Partition> Partitions::exchange(
    const Caller& /*caller*/, const TableName& source, const TableName& target,
    const std::map<std::string, std::string>& spec) const {
  if (source.database.catalog != target.database.catalog) {
    fail(ErrorKind::kFailed, "You cannot move a partition across catalogs");
  }
  return retry([&] {
    std::vector<Relocation::Item> items;
    const auto [from, to] = context_.store.read([&](const Snapshot& snapshot) {
      std::pair tables(table_to_exchange(snapshot, source, "source"),
                       table_to_exchange(snapshot, target, "destination"));
      for (PartitionRecord& partition : store::selected_partitions(
               snapshot, tables.first, exchange_selector(tables.first, spec))) {
        if (context_.warehouse.usual_name(partition.location(tables.first)) !=
            context_.warehouse.usual_name(child_location(tables.first.location, partition.name))) {
          fail(ErrorKind::kFailed, "The partition ", partition.name,
               " has a location of its own, so it cannot be exchanged");
        }
        items.push_back({.partition = partition, .new_name = partition.name});
      }
      return tables;
    });
    if (items.empty())
      fail(ErrorKind::kFailed, "No partition is found with the given values for the table ",
           source.name);

    for (const Relocation::Item& item : items) require_directory(context_, from, item.partition);

    const auto check = [&](const Snapshot& snapshot) {
      if (!have_same_shape(from.keys, to.keys) ||
          !have_same_shape(store::read_columns(snapshot, from.id),
                           store::read_columns(snapshot, to.id))) {
        fail(ErrorKind::kFailed,
             "The tables have different schemas. Their partitions cannot be exchanged.");
      }
      for (const Relocation::Item& item : items) {
        if (!store::find_partition_id(snapshot, to.id, item.new_name)) continue;
        fail(ErrorKind::kFailed, "The partition ", item.new_name, " already exists in the table ",
             target.name);
      }
    };
    std::vector<hms::Partition> exchanged;
    const auto change = [&](Transaction& transaction, PartitionRecord& record) {
      exchanged.push_back(std::move(store::assemble_partitions(transaction, to, {record}).front()));
      record.layout = store::LayoutWriter(transaction, to.id).store(exchanged.back().sd);
      store::delete_partition_grants(transaction, from.id, std::span(&record.id, 1));
    };
    Relocation(context_, from, to, items).run(check, change, /*prunes=*/true);
    return exchanged;
  });
}

}  // namespace skep::catalog
