#include "catalog/sharing.h"

#include <set>
#include "model/location.h"

namespace skep::catalog {
namespace {

using store::Claim;
using store::claim_path;
using store::ClaimKind;
using store::relative_claim_path;

bool any_claim(const Claim& /*claim*/) { return true; }

/// A table's former location counts only while some of its partitions are still there.
store::ClaimTest in_use(const Snapshot& snapshot, store::ClaimTest test) {
  return [&snapshot, test = std::move(test)](const Claim& claim) {
    return test(claim) &&
           (claim.location.empty() || store::has_partitions_under_base(snapshot, claim.table_id));
  };
}

std::optional<std::string_view> relative_to(const Directory& base, std::string_view identity) {
  for (const std::string& base_identity : base.identities) {
    if (auto relative = relative_location(base_identity, identity)) return relative;
  }
  return std::nullopt;
}

OtherUser partition_user(const store::TableOutline& table,
                         const store::PartitionRecord& partition) {
  return {absl::StrCat("partition ", partition.name, " of table ", table.name.text()),
          partition.id};
}

OtherUser describe(const Snapshot& snapshot, const Claim& claim) {
  if (claim.kind == ClaimKind::kDatabase) {
    const auto database = store::find_database(snapshot, claim.owner_id);
    return {"database " + (database ? database->definition.name : "")};
  }
  // Naming the partition would take a scan of the table, and a drop may ask a million times.
  const auto table = store::find_table(snapshot, claim.table_id);
  return {absl::StrCat(claim.owner_id == claim.table_id ? "" : "a partition of ", "table ",
                       table ? table->name.text() : ""),
          claim.owner_id};
}

std::optional<OtherUser> find_user(const Context& context, const Snapshot& snapshot,
                                   const Directory& directory,
                                   const store::ClaimTest& counts_within,
                                   const store::ClaimTest& counts_above) {
  for (const std::string& identity : directory.identities) {
    for (const auto& [description, place] : context.reserved_places) {
      for (const std::string& reserved : place.identities) {
        if (is_within(identity, reserved)) return OtherUser{description};
      }
    }
    const auto claim =
        find_claim_within(snapshot, ClaimKind::kDatabase, claim_path(identity), any_claim);
    if (claim) return describe(snapshot, *claim);
  }
  for (const std::string& identity : directory.identities) {
    const std::string path = claim_path(identity);
    auto claim =
        find_claim_within(snapshot, ClaimKind::kData, path, in_use(snapshot, counts_within));
    if (!claim)
      claim = find_claim_above(snapshot, ClaimKind::kData, path, in_use(snapshot, counts_above));
    if (claim) return describe(snapshot, *claim);
  }
  return std::nullopt;
}

/// A partition at its default place that is, holds or lies in `relative`. Its name is its path.
std::optional<store::PartitionRecord> sibling_at_default_place(const Snapshot& snapshot,
                                                               const store::TableOutline& table,
                                                               std::string_view relative,
                                                               std::int64_t own_id) {
  const auto counts = [&](const store::PartitionRecord& sibling) {
    return !sibling.path && sibling.id != own_id;
  };
  const std::string inside = absl::StrCat(relative, "/");
  for (size_t end = inside.find('/'); end != std::string::npos; end = inside.find('/', end + 1)) {
    auto sibling = store::find_partition(snapshot, table.id, relative.substr(0, end));
    if (sibling && counts(*sibling)) return sibling;
  }
  std::optional<store::PartitionRecord> found;
  store::scan_partitions(snapshot, table.id, inside, [&](const store::PartitionRecord& sibling) {
    if (!sibling.name.starts_with(inside)) return false;
    if (counts(sibling)) found = sibling;
    return !found;
  });
  return found;
}

std::optional<OtherUser> find_sibling(const Snapshot& snapshot, const Directory& directory,
                                      const store::TableOutline& table, const Directory& base,
                                      const store::PartitionRecord& partition,
                                      const store::ClaimTest& of_another) {
  for (const std::string& identity : directory.identities) {
    const auto relative = relative_to(base, identity);
    if (!relative) continue;
    const auto claim = find_overlapping_claim(snapshot, ClaimKind::kData,
                                              relative_claim_path(table.id, *relative), of_another);
    if (claim) return describe(snapshot, *claim);
    if (*relative == partition.name) continue;
    const auto sibling = sibling_at_default_place(snapshot, table, *relative, partition.id);
    if (sibling) return partition_user(table, *sibling);
  }
  return std::nullopt;
}

}  // namespace

std::string data_location(const store::TableOutline& table) {
  return table.is_view() ? "" : table.location;
}

std::string base_location(const store::TableOutline& table) {
  if (table.is_view() || table.keys.empty()) return "";
  return table.partition_base.ends_with(':') ? table.partition_base + "/" : table.partition_base;
}

void claim_directory(Transaction& transaction, const Directory& directory, Claim claim) {
  if (claim.kind == ClaimKind::kData || claim.kind == ClaimKind::kDatabase)
    refuse_if_in_trash(directory);
  for (const std::string& identity : directory.identities) {
    claim.path = claim_path(identity);
    store::insert_claim(transaction, claim);
  }
}

void claim_partition(Transaction& transaction, const store::TableOutline& table,
                     const Directory& base, const store::PartitionRecord& partition,
                     const Directory& directory) {
  refuse_if_in_trash(directory);
  const bool follows_base = is_within(base.location, directory.location);
  std::set<std::string> paths;
  for (const std::string& identity : directory.identities) {
    const auto relative = follows_base ? relative_to(base, identity) : std::nullopt;
    if (relative == partition.name) continue;
    paths.insert(relative ? relative_claim_path(table.id, *relative) : claim_path(identity));
  }
  for (const std::string& path : paths)
    store::insert_new_claim(transaction,
                            {.path = path, .owner_id = partition.id, .table_id = table.id});
}

std::optional<OtherUser> other_user(const Context& context, const Snapshot& snapshot,
                                    const Directory& directory, std::int64_t table_id) {
  const auto of_another = [&](const Claim& claim) { return claim.table_id != table_id; };
  return snapshot.sql.at_once(
      [&] { return find_user(context, snapshot, directory, of_another, of_another); });
}

std::optional<OtherUser> other_user(const Context& context, const Snapshot& snapshot,
                                    const Directory& directory, const store::TableOutline& table,
                                    const Directory& base,
                                    const store::PartitionRecord& partition) {
  const auto of_another = [&](const Claim& claim) { return claim.owner_id != partition.id; };
  const auto nor_its_table = [&](const Claim& claim) {
    return of_another(claim) && claim.owner_id != table.id;
  };
  return snapshot.sql.at_once([&] {
    auto user = find_user(context, snapshot, directory, of_another, nor_its_table);
    return user ? user : find_sibling(snapshot, directory, table, base, partition, of_another);
  });
}

std::optional<OtherUser> user_within(const Snapshot& snapshot, const Directory& directory) {
  for (const std::string& identity : directory.identities) {
    const auto claim = find_claim_within(snapshot, ClaimKind::kData, claim_path(identity),
                                         in_use(snapshot, any_claim));
    if (claim) return describe(snapshot, *claim);
  }
  return std::nullopt;
}

void refuse_if_shared(const Directory& directory, const std::optional<OtherUser>& user) {
  if (!user) return;
  fail(ErrorKind::kInvalidOperation, "The directory ", directory.location, " is shared with ",
       user->description, ", so its files cannot be moved");
}

void wait_for_moves(const Snapshot& snapshot, const Directory& directory, std::int64_t lease) {
  const auto of_another = [&](const Claim& claim) { return claim.owner_id != lease; };
  const auto is_reserved = [&](const std::string& identity) {
    return find_overlapping_claim(snapshot, ClaimKind::kMove, claim_path(identity), of_another)
        .has_value();
  };
  if (snapshot.sql.at_once([&] { return std::ranges::any_of(directory.identities, is_reserved); }))
    throw Interference(directory.location);
}

}  // namespace skep::catalog
