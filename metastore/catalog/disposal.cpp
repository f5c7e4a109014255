#include "catalog/disposal.h"

#include <algorithm>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "catalog/left_behind.h"
#include "model/location.h"
#include "warehouse/in_parallel.h"

namespace skep::catalog {
namespace {

using store::Claim;
using store::claim_path;
using store::ClaimKind;

/// Trino will not drop a schema whose directory holds any file, so the trash keeps out of them.
bool is_in_a_database(const Snapshot& snapshot, const std::string& location) {
  const auto is_not_default = [&](const Claim& claim) {
    const auto database = store::find_database(snapshot, claim.owner_id);
    return database && database->definition.name != kDefaultDatabase;
  };
  return find_claim_above(snapshot, ClaimKind::kDatabase, claim_path(location), is_not_default)
      .has_value();
}

std::string_view last_component(std::string_view location) {
  constexpr size_t kMostBytes = 100;
  return utf8_prefix(location.substr(location.rfind('/') + 1), kMostBytes);
}

}  // namespace

void Disposal::inspect(const std::vector<std::string>& locations) {
  std::vector<Facts*> added;
  for (const std::string& location : locations) {
    if (location.empty() || facts_.contains(location)) continue;
    added.push_back(&facts_.emplace(location, Facts{resolver_.resolve(location)}).first->second);
  }
  in_parallel(added.size(), directories_at_once(locations), [&](size_t i) {
    Facts& found = *added[i];
    found.exists = context_.warehouse.exists(found.directory.location);
    found.is_removable = found.exists && context_.warehouse.is_removable(found.directory.location);
  });
  for (Facts* found : added) {
    if (found->exists) found->trash = trash_for(found->directory);
  }
}

const std::string& Disposal::trash_for(const Directory& directory) {
  const auto [known, is_new] =
      trash_by_parent_.emplace(parent_location(directory.location).value_or(""), "");
  if (!is_new) return known->second;
  for (const std::string& candidate : context_.warehouse.trash_candidates(directory)) {
    const auto is_ruled_out = [&](const Snapshot& snapshot) {
      return is_in_a_database(snapshot, candidate);
    };
    if (context_.store.read(is_ruled_out)) continue;
    known->second = context_.warehouse.prepare_trash(candidate);
    if (!known->second.empty()) break;
    // It throws if the storage has gone away, which says nothing about a place for the trash.
    std::ignore = context_.warehouse.exists(directory.location);
  }
  return known->second;
}

const Disposal::Facts& Disposal::facts(const std::string& location) const {
  const auto found = facts_.find(location);
  if (found == facts_.end()) throw Interference(location);
  return found->second;
}

const Directory& Disposal::directory(const std::string& location) const {
  return facts(location).directory;
}

std::string Disposal::place_in_trash(const std::string& location, const Moves& moves) const {
  const std::string& trash = facts(location).trash;
  return trash.empty()
             ? ""
             : absl::StrCat(trash, "/", last_component(location), ".", moves.unique_suffix());
}

store::TrashEntry Disposal::open_entry(Transaction& transaction, store::TrashEntry entry,
                                       bool purge) const {
  entry.id = transaction.next_id();
  entry.dropped_by = caller_.user;
  entry.dropped_at = now_millis();
  entry.expires_at = purge ? 0 : entry.dropped_at + context_.settings.trash_retention.count();
  store::insert_trash_entry(transaction, entry);
  return entry;
}

bool Disposal::is_scheduled(const Directory& directory) const {
  for (const std::string& identity : directory.identities) {
    for (std::optional<std::string_view> at = identity; at; at = parent_location(*at)) {
      if (scheduled_.contains(*at)) return true;
    }
  }
  return false;
}

void Disposal::discard(Transaction& transaction, std::int64_t entry_id, const Item& item) {
  const Directory& place = directory(item.location);
  released_.push_back(&place);
  if (is_scheduled(place)) return;
  if (!item.other_user) {
    schedule(transaction, entry_id, item);
    return;
  }
  const std::int64_t id = note_staying_files(transaction, entry_id, item.location);
  if (item.other_user->id != 0) {
    claim_directory(transaction, place,
                    {.kind = ClaimKind::kLeftBehind,
                     .owner_id = id,
                     .table_id = entry_id,
                     .location = item.location});
    has_left_behind_ = true;
  }
}

bool Disposal::adopt_left_behind(Transaction& transaction, const Directory& directory) {
  if (!has_left_behind_) has_left_behind_ = has_claims(transaction, ClaimKind::kLeftBehind);
  if (!*has_left_behind_) return false;
  bool is_wanted_back = false;
  for (const std::string& identity : directory.identities) {
    for (const Claim& left :
         left_behind(transaction, store::find_claim_within, claim_path(identity))) {
      is_wanted_back = is_wanted_back || is_restorable(transaction, left.table_id);
      forget(transaction, left);
    }
  }
  return is_wanted_back;
}

void Disposal::schedule(Transaction& transaction, std::int64_t entry_id, const Item& item) {
  const Facts& found = facts(item.location);
  const bool is_wanted_back = adopt_left_behind(transaction, found.directory);
  // One object's PURGE must not take the files that another was dropped with, to be kept.
  const bool purge = item.purge && !is_wanted_back;
  if (!found.exists) {
    moves_.wait_for_others(transaction, found.directory);  // A rename may have it for the moment.
    return;
  }
  if (!found.is_removable) {
    fail(ErrorKind::kFailed, "Nothing was dropped, because Skep may not write to ", item.location,
         " or to its parent");
  }
  if (!purge && found.trash.empty()) {
    log::warning(absl::StrCat("there is no place for a trash on the file system of ", item.location,
                              "; the files stay where they are"));
    return;
  }
  std::string target;
  if (!purge) {
    if (item.purge) entry_id = open_entry_for_files(transaction);
    target = place_in_trash(item.location, moves_);
    store::insert_trash_directory(transaction,
                                  {entry_id, transaction.next_id(), item.location, target});
  }
  moves_.add_decided(transaction, found.directory, target, item.prune_below);
  scheduled_.insert(found.directory.identities.begin(), found.directory.identities.end());
}

void Disposal::finish(const UserSearch& remaining_user) {
  moves_.finish();
  if (!has_left_behind_.value_or(false)) return;
  std::vector<std::string> paths;
  for (const Directory* place : released_) {
    if (is_scheduled(*place))
      std::ranges::transform(place->identities, std::back_inserter(paths), claim_path);
  }
  std::vector<Claim> waiting;
  const auto find_waiting = [&](const Snapshot& snapshot) {
    const auto above = [&](const std::string& path) {
      return left_behind(snapshot, store::find_claim_above, path);
    };
    snapshot.sql.for_each_foreseen(paths, above, [&](const std::string& path) {
      std::ranges::move(above(path), std::back_inserter(waiting));
    });
  };
  try {  // The drop is committed, so its caller must hear of success.
    context_.store.read(find_waiting);
    if (waiting.empty()) return;
    retry([&] { Disposal(context_, caller_).collect_left_behind(waiting, remaining_user); });
  } catch (const Error& error) {
    log::warning(absl::StrCat("files left by an earlier drop stay where they are: ", error.what()));
  }
}

void Disposal::collect_left_behind(const std::vector<Claim>& claims,
                                   const UserSearch& remaining_user) {
  for (const Claim& claim : claims) inspect({claim.location});
  context_.store.write([&](Transaction& transaction) {
    for (const Claim& claim : claims) {
      const Directory& place = directory(claim.location);
      if (store::claims_of(transaction, claim.table_id, claim.owner_id).empty() ||
          (remaining_user ? remaining_user(transaction, place)
                          : other_user(context_, transaction, place))) {
        continue;
      }
      schedule(transaction, entry_for_left_behind(transaction, claim), {claim.location});
    }
  });
  moves_.finish();
}

std::int64_t Disposal::entry_for_left_behind(Transaction& transaction, const Claim& claim) const {
  if (!is_restorable(transaction, claim.table_id)) return open_entry_for_files(transaction);
  store::set_trash_expiry(transaction, claim.table_id,
                          now_millis() + context_.settings.trash_retention.count());
  store::delete_trash_directory(transaction, {.trash_id = claim.table_id, .id = claim.owner_id});
  return claim.table_id;
}

std::int64_t Disposal::open_entry_for_files(Transaction& transaction) const {
  return open_entry(transaction, {.kind = std::string(store::trash_kind::kFiles)}, /*purge=*/false)
      .id;
}

bool is_restorable(const Snapshot& snapshot, std::int64_t entry_id) {
  const auto entry = store::find_trash_entry(snapshot, entry_id);
  return entry && entry->expires_at > now_millis();
}

std::int64_t note_staying_files(Transaction& transaction, std::int64_t entry_id,
                                const std::string& location) {
  const std::int64_t id = transaction.next_id();
  store::insert_trash_directory(transaction, {entry_id, id, location, ""});
  return id;
}

}  // namespace skep::catalog
