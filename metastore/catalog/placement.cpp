#include "catalog/placement.h"

#include <algorithm>

#include "catalog/disposal.h"
#include "model/location.h"
#include "store/claims.h"

namespace skep::catalog {
namespace {

using store::Claim;
using store::ClaimKind;

class PlaceCheck {
 public:
  PlaceCheck(Rights& rights, const Place& place)
      : rights_(rights), snapshot_(rights.snapshot()), place_(place) {}

  bool run(const std::string& path) {
    const auto around = database_around(path);
    bool is_in_usable_table = false;
    store::find_overlapping_claim(snapshot_, ClaimKind::kData, path, [&](const Claim& claim) {
      if (check_table(claim.table_id, around) && path.starts_with(claim.path))
        is_in_usable_table = true;
      return false;
    });
    store::find_claim_within(snapshot_, ClaimKind::kDatabase, path, [&](const Claim& claim) {
      const auto database = store::find_database(snapshot_, claim.owner_id);
      if (database && database->id != place_.object_id && !rights_.allow(right(), *database))
        refuse("is or holds that of database " + database->definition.name);
      return false;
    });
    // A table around it vouches for no deletion: that table may be external, and anywhere.
    if (is_in_usable_table && !place_.is_managed) return true;
    if (!around) return !place_.is_managed;
    if (rights_.allow(Right::kCreate, *around) ||
        (!place_.is_managed && rights_.allow(Right::kUse, *around)))
      return true;
    refuse("is in that of database " + around->definition.name);
  }

 private:
  [[nodiscard]] Right right() const { return place_.is_managed ? Right::kDrop : Right::kUse; }

  [[noreturn]] void refuse(const std::string& reason) const {
    deny(rights_.caller(), absl::StrCat("use the location ", place_.location, ", which ", reason));
  }

  /// Returns whether the caller has the right to it. Someone else's external table keeps out only
  /// strangers who could have its files deleted.
  bool check_table(std::int64_t id, const std::optional<store::DatabaseRecord>& around) {
    const auto [known, is_new] = usable_tables_.try_emplace(id, true);
    const auto table =
        is_new && id != place_.object_id ? store::find_table(snapshot_, id) : std::nullopt;
    if (!table || rights_.allow(right(), *table)) return known->second;
    const bool is_stranger = !around || !rights_.allow(Right::kOwn, *around);
    if (is_managed(table->parameters) || (place_.is_managed && is_stranger))
      refuse("overlaps that of table " + table->name.text());
    return known->second = false;
  }

  /// The innermost, since `default` is around most others.
  std::optional<store::DatabaseRecord> database_around(const std::string& path) {
    std::vector<Claim> around;
    store::find_overlapping_claim(snapshot_, ClaimKind::kDatabase, path, [&](const Claim& claim) {
      if (path.starts_with(claim.path)) around.push_back(claim);
      return false;
    });
    if (around.empty()) return std::nullopt;
    const auto depth = [](const Claim& claim) { return claim.path.size(); };
    return store::find_database(snapshot_, std::ranges::max(around, {}, depth).owner_id);
  }

  Rights& rights_;
  const Snapshot& snapshot_;
  const Place& place_;
  std::map<std::int64_t, bool> usable_tables_;
};

}  // namespace

bool check_place(Rights& rights, const Place& place, const Directory& directory) {
  PlaceCheck check(rights, place);
  bool is_in_database = true;
  for (const std::string& identity : directory.identities)
    is_in_database = check.run(store::claim_path(identity)) && is_in_database;
  return is_in_database;
}

void refuse_files_left_by_others(Rights& rights, const Warehouse& warehouse,
                                 const std::vector<const Directory*>& directories) {
  for (const store::TrashDirectory& left : store::staying_directories(rights.snapshot())) {
    const std::string origin = warehouse.usual_name(left.origin);
    const auto overlaps = [&](const std::string& identity) {
      return is_within(identity, origin) || is_within(origin, identity);
    };
    for (const Directory* directory : directories) {
      if (origin.empty() || std::ranges::none_of(directory->identities, overlaps)) continue;
      const auto entry = store::find_trash_entry(rights.snapshot(), left.trash_id);
      if (is_restorable(rights.snapshot(), left.trash_id) &&
          entry->dropped_by != rights.caller().user)
        deny(rights.caller(), absl::StrCat("use the location ", directory->location,
                                           ", which has files of the dropped ", entry->label()));
    }
  }
}

}  // namespace skep::catalog
