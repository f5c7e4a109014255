#include "catalog/placement.h"

#include <algorithm>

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
    bool is_in_table = false;
    store::find_overlapping_claim(snapshot_, ClaimKind::kData, path, [&](const Claim& claim) {
      is_in_table = is_in_table || path.starts_with(claim.path);
      check_table(claim.table_id);
      return false;
    });
    store::find_claim_within(snapshot_, ClaimKind::kDatabase, path, [&](const Claim& claim) {
      const auto database = store::find_database(snapshot_, claim.owner_id);
      if (database && database->id != place_.object_id && !rights_.allow(right(), *database))
        refuse("is or holds that of database " + database->definition.name);
      return false;
    });
    // A table around it vouches for no deletion: that table may be external, and anywhere.
    if (is_in_table && !place_.is_managed) return true;
    return check_database_around(path) || !place_.is_managed;
  }

 private:
  [[nodiscard]] Right right() const { return place_.is_managed ? Right::kDrop : Right::kUse; }

  [[noreturn]] void refuse(const std::string& reason) const {
    deny(rights_.caller(), absl::StrCat("use the location ", place_.location, ", which ", reason));
  }

  void check_table(std::int64_t id) {
    if (id == place_.object_id || !checked_tables_.insert(id).second) return;
    const auto table = store::find_table(snapshot_, id);
    if (table && !rights_.allow(right(), *table))
      refuse("overlaps that of table " + table->name.text());
  }

  /// The innermost decides, since `default` is around most others. False if there is none.
  bool check_database_around(const std::string& path) {
    std::vector<Claim> around;
    store::find_overlapping_claim(snapshot_, ClaimKind::kDatabase, path, [&](const Claim& claim) {
      if (path.starts_with(claim.path)) around.push_back(claim);
      return false;
    });
    if (around.empty()) return false;
    const auto depth = [](const Claim& claim) { return claim.path.size(); };
    const auto database =
        store::find_database(snapshot_, std::ranges::max(around, {}, depth).owner_id);
    if (!database) return false;
    if (rights_.allow(Right::kCreate, *database) ||
        (!place_.is_managed && rights_.allow(Right::kUse, *database)))
      return true;
    refuse("is in that of database " + database->definition.name);
  }

  Rights& rights_;
  const Snapshot& snapshot_;
  const Place& place_;
  std::set<std::int64_t> checked_tables_;
};

}  // namespace

bool check_place(Rights& rights, const Place& place, const Directory& directory) {
  PlaceCheck check(rights, place);
  bool is_in_database = true;
  for (const std::string& identity : directory.identities)
    is_in_database = check.run(store::claim_path(identity)) && is_in_database;
  return is_in_database;
}

}  // namespace skep::catalog
