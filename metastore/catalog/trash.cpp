#include "catalog/trash.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/clock.h"
#include "catalog/announce.h"
#include "catalog/definitions.h"
#include "catalog/disposal.h"
#include "catalog/moves.h"
#include "catalog/sharing.h"
#include "catalog/tables_drop.h"
#include "model/location.h"
#include "model/selector.h"
#include "store/catalogs.h"
#include "warehouse/acting_user.h"

namespace skep::catalog {
namespace {

using store::TrashDirectory;
using store::TrashEntry;
namespace kind = store::trash_kind;

/// One attempt at bringing back an entry's directories and then its object.
class Restoration {
 public:
  Restoration(const Context& context, TrashEntry entry)
      : Restoration(context, std::move(entry), "",
                    [&context](const Snapshot& snapshot, const Directory& target) {
                      return other_user(context, snapshot, target);
                    }) {}

  /// For a partition, whose directory goes to a `place` that follows its table.
  Restoration(const Context& context, TrashEntry entry, std::string place, UserSearch find_user)
      : context_(context),
        entry_(std::move(entry)),
        place_(std::move(place)),
        find_user_(std::move(find_user)) {}

  using Check = std::function<void(const Snapshot&)>;

  /// `check` throws if the object cannot come back; `restore` brings it back.
  Trash::Outcome run(const Check& check, const std::function<void(Transaction&)>& restore) {
    const ActingUser acting(entry_.dropped_by);  // The files go back as they came.
    for (const TrashDirectory& directory : context_.store.read([&](const Snapshot& snapshot) {
           check(snapshot);
           return store::trash_directories(snapshot, entry_.id);
         })) {
      plan(directory);
    }
    // A directory that holds another, under whatever spelling, must be back first.
    std::ranges::sort(returns_, {},
                      [](const auto& planned) { return planned.second.identities.back(); });
    Moves moves(context_);
    context_.store.write([&](Transaction& transaction) {
      recheck(transaction, check);
      for (const auto& [kept, target] : returns_) {
        refuse_if_taken(transaction, target);
        moves.add_tentative(transaction, {kept.location, {kept.location}}, target);
      }
    });
    moves.commit([&](Transaction& transaction) {
      recheck(transaction, check);
      restore(transaction);
      for (const auto& [kept, target] : returns_) {
        store::delete_trash_directory(transaction, kept);
        store::insert_trash_directory(transaction, {kept.trash_id, kept.id, kept.origin, ""});
      }
      store::delete_claims_of(transaction, entry_.id);
      store::delete_trash_entry(transaction, entry_.id);
    });
    return {entry_, problem_};
  }

 private:
  void plan(const TrashDirectory& directory) {
    const std::string& place = place_.empty() ? directory.origin : place_;
    const Directory resolved = DirectoryResolver(context_.warehouse).resolve(place);
    context_.store.read([&](const Snapshot& snapshot) { wait_for_moves(snapshot, resolved); });
    if (!directory.location.empty() && context_.warehouse.exists(directory.location)) {
      plan_return(directory, place);
    } else if (context_.warehouse.can_reach(place) && !context_.warehouse.exists(place)) {
      plan_return_with_last_user(directory);
    }
  }

  /// The files stayed for another user, and went to the trash with it.
  void plan_return_with_last_user(const TrashDirectory& directory) {
    if (trashed_later_.empty()) {
      for (const TrashDirectory& other : context_.store.read([&](const Snapshot& snapshot) {
             return store::directories_trashed_after(snapshot, entry_.id);
           })) {
        trashed_later_.emplace(context_.warehouse.usual_name(other.origin), other);
      }
    }
    const TrashDirectory* first = nullptr;
    const std::string origin = context_.warehouse.usual_name(directory.origin);
    for (std::optional<std::string_view> at = origin; at; at = parent_location(*at)) {
      const auto holder = trashed_later_.find(*at);
      if (holder != trashed_later_.end() && (first == nullptr || holder->second.id < first->id))
        first = &holder->second;
    }
    if (first == nullptr) {
      problem_ = absl::StrCat("is back, but its files at ", directory.origin, " are gone");
    } else {
      plan_return(*first, first->origin);
    }
  }

  void plan_return(const TrashDirectory& kept, const std::string& place) {
    if (!planned_.insert(kept.id).second) return;
    const Directory target = DirectoryResolver(context_.warehouse).resolve(place);
    context_.store.read([&](const Snapshot& snapshot) { refuse_if_taken(snapshot, target); });
    if (!context_.warehouse.may_hold_files(place)) context_.warehouse.remove_if_no_files(place);
    if (context_.warehouse.exists(place)) {
      fail(ErrorKind::kInvalidOperation, place,
           " holds other files now; move them away, then undrop ", entry_.label());
    }
    returns_.emplace_back(kept, target);
  }

  /// An older user around the place had it before too, and was dropped and brought back itself.
  void refuse_if_taken(const Snapshot& snapshot, const Directory& target) const {
    auto user = user_within(snapshot, target);
    if (!user) {
      user = find_user_(snapshot, target);
      if (!user || user->id < entry_.id) return;
    }
    fail(ErrorKind::kInvalidOperation, target.location, " is in use by ", user->description,
         "; drop that or give it another location, then undrop ", entry_.label());
  }

  void recheck(const Snapshot& snapshot, const Check& check) const {
    if (!is_restorable(snapshot, entry_.id)) throw Interference(entry_.label());
    for (const auto& [kept, target] : returns_) {
      if (!is_restorable(snapshot, kept.trash_id))
        fail(ErrorKind::kNoSuchObject, "The files of ", entry_.label(), " have expired");
    }
    check(snapshot);
  }

  const Context& context_;
  TrashEntry entry_;
  std::string place_;
  UserSearch find_user_;
  std::vector<std::pair<TrashDirectory, Directory>> returns_;
  std::set<std::int64_t> planned_;
  std::map<std::string, TrashDirectory, std::less<>> trashed_later_;  ///< The first of each origin.
  std::string problem_;
};

TrashEntry latest(const Context& context, const TrashEntry& like, std::string_view label) {
  std::optional<TrashEntry> entry = context.store.read([&](const Snapshot& snapshot) {
    return store::latest_trash_entry(snapshot, now_millis(), like);
  });
  if (entry) return std::move(*entry);
  fail(ErrorKind::kNoSuchObject, "the trash holds no ", like.kind, " ", label,
       "; `skep trash` lists what it holds",
       like.kind == kind::kDatabase ? ", and a table is named DATABASE.TABLE" : "");
}

[[noreturn]] void name_is_taken(const TrashEntry& entry) {
  fail(ErrorKind::kAlreadyExists, "there is a ", entry.kind, " ", entry.label(),
       " again; rename or drop it first");
}

TrashEntry named(std::string_view entry_kind, const DatabaseName& database,
                 std::string table = "") {
  return {.kind = std::string(entry_kind),
          .catalog = database.catalog,
          .database = database.name,
          .table = std::move(table)};
}

std::vector<Trash::Item> with_directories(const Snapshot& snapshot,
                                          std::vector<TrashEntry> entries) {
  auto directories = store::trash_directories(snapshot, entries);
  std::vector<Trash::Item> items;
  items.reserve(entries.size());
  for (TrashEntry& entry : entries) {
    std::vector<TrashDirectory>& own = directories[entry.id];
    items.push_back({std::move(entry), std::move(own)});
  }
  return items;
}

Trash::Outcome restore_table(const Context& context, const TrashEntry& entry) {
  const TableName name(entry.database, entry.table, entry.catalog);
  const auto database_id = [&](const Snapshot& snapshot) {
    const auto database = store::find_database(snapshot, name.database);
    if (!database)
      fail(ErrorKind::kNoSuchObject, "there is no database ", entry.database,
           "; undrop or create it first");
    if (store::find_table(snapshot, name)) name_is_taken(entry);
    return database->id;
  };
  return Restoration(context, entry).run(database_id, [&](Transaction& transaction) {
    store::restore_table(transaction, entry.table_id, database_id(transaction), name);
    Announcer(context, transaction)
        .about_table(event::kCreateTable, store::require_table(transaction, name));
  });
}

/// The latest of each name, with a directory that holds another before it.
std::vector<TrashEntry> tables_dropped_with(const Context& context, const TrashEntry& database) {
  constexpr std::int64_t kLongestPauseMillis = 60'000;
  std::multimap<std::string, TrashEntry> by_origin;
  std::set<std::string> names;
  std::int64_t next_drop = database.dropped_at;
  for (const auto& [entry, directories] : context.store.read([&](const Snapshot& snapshot) {
         return with_directories(
             snapshot, store::dropped_tables_of(snapshot, now_millis(), database.database_id));
       })) {
    if (next_drop - entry.dropped_at > kLongestPauseMillis) break;
    next_drop = entry.dropped_at;
    if (!names.insert(entry.table).second) continue;
    by_origin.emplace(
        directories.empty() ? "" : context.warehouse.usual_name(directories.front().origin), entry);
  }
  const auto tables = std::views::values(by_origin);
  return {tables.begin(), tables.end()};
}

}  // namespace

std::vector<Trash::Item> Trash::list() const {
  return context_.store.read([](const Snapshot& snapshot) {
    return with_directories(snapshot, store::trash_entries(snapshot, now_millis()));
  });
}

std::vector<Trash::Outcome> Trash::undrop_database(const Caller& /*caller*/,
                                                   const DatabaseName& name) const {
  TrashEntry entry;
  std::vector<Outcome> outcomes = {retry([&] {
    entry = latest(context_, named(kind::kDatabase, name), name.name);
    return Restoration(context_, entry)
        .run(
            [&](const Snapshot& snapshot) {
              if (store::find_database(snapshot, name)) name_is_taken(entry);
              if (!store::find_catalog(snapshot, name.catalog))
                fail(ErrorKind::kNoSuchObject, "there is no catalog ", name.catalog,
                     "; create it first");
            },
            [&](Transaction& transaction) {
              store::set_database_trash_id(transaction, entry.database_id, name, 0);
              Announcer(context_, transaction)
                  .about_database(event::kCreateDatabase,
                                  {store::require_database(transaction, name).definition});
            });
  })};
  for (const TrashEntry& table : tables_dropped_with(context_, entry)) {
    try {
      outcomes.push_back(retry([&] { return restore_table(context_, table); }));
    } catch (const Error& error) {
      outcomes.push_back({table, absl::StrCat("is still in the trash: ", error.what())});
    }
  }
  return outcomes;
}

Trash::Outcome Trash::undrop_table(const Caller& /*caller*/, const TableName& name) const {
  return retry([&] {
    return restore_table(
        context_, latest(context_, named(kind::kTable, name.database, name.name), name.text()));
  });
}

Trash::Outcome Trash::undrop_partition(const Caller& /*caller*/, const TableName& table,
                                       const std::string& partition) const {
  return retry([&] {
    const auto outline = context_.store.read([&](const Snapshot& snapshot) {
      if (auto found = store::find_table(snapshot, table)) return std::move(*found);
      fail(ErrorKind::kNoSuchObject, "there is no table ", table.text(),
           "; undrop it first, or if it has been renamed, give its present name");
    });
    const std::string name =
        canonical_partition_name(outline.keys, with_lower_case_keys(partition));
    TrashEntry entry =
        latest(context_,
               {.kind = std::string(kind::kPartition), .table_id = outline.id, .partition = name},
               table.text() + "/" + name);
    entry.database = table.database.name;  // The table may have been renamed since.
    entry.table = table.name;
    const auto record = context_.store.read(
        [&](const Snapshot& snapshot) { return store::find_partition(snapshot, entry.id, name); });
    if (!record) throw Interference(entry.label());
    if (!values_from_name(outline.keys, name)) {
      fail(ErrorKind::kInvalidOperation, "the partition keys of ", table.text(),
           " have changed since the drop");
    }
    DirectoryResolver resolver(context_.warehouse);
    const Directory base = resolver.resolve(base_location(outline));
    const Directory directory =
        resolver.resolve(outline.is_view() ? "" : record->location(outline));
    const auto find_user = [&](const Snapshot& snapshot, const Directory& target) {
      return other_user(context_, snapshot, target, outline, base, *record);
    };
    return Restoration(context_, entry, outline.is_view() ? "" : files_location(outline, *record),
                       find_user)
        .run(
            [&](const Snapshot& snapshot) {
              require_same_table(snapshot, outline);
              if (store::find_partition_id(snapshot, outline.id, name)) name_is_taken(entry);
            },
            [&](Transaction& transaction) {
              store::release_dropped_partition(transaction, entry.id);
              store::PartitionWriter writer(transaction, outline);
              writer.insert(*record);
              writer.finish();
              claim_partition(transaction, outline, base, *record, directory);
              Announcer(context_, transaction)
                  .about_partitions(event::kAddPartition, require_same_table(transaction, outline),
                                    {*record});
            });
  });
}

}  // namespace skep::catalog
