#include "catalog/left_behind.h"

#include "model/location.h"

namespace skep::catalog {
namespace {

using store::Claim;
using store::ClaimKind;

void forget_around(Transaction& transaction, std::string_view path) {
  for (const Claim& left : left_behind(transaction, store::find_overlapping_claim, path))
    forget(transaction, left);
}

}  // namespace

std::vector<Claim> left_behind(const Snapshot& snapshot, ClaimSearch search,
                               std::string_view path) {
  return snapshot.sql.at_once([&] {
    std::vector<Claim> claims;
    search(snapshot, ClaimKind::kLeftBehind, path, [&](const Claim& claim) {
      claims.push_back(claim);
      return false;
    });
    return claims;
  });
}

void forget(Transaction& transaction, const Claim& left) {
  store::delete_claims_of(transaction, left.table_id, left.owner_id);
}

void leave_files(Transaction& transaction, const store::TableOutline& table) {
  if (!has_claims(transaction, ClaimKind::kLeftBehind)) return;
  for (const std::string& path : store::absolute_claim_paths(transaction, table.id))
    forget_around(transaction, path);
}

void leave_files(Transaction& transaction, const store::TableOutline& table,
                 std::span<const store::PartitionRecord> partitions) {
  if (table.is_view() || !has_claims(transaction, ClaimKind::kLeftBehind)) return;
  for (const store::PartitionRecord& partition : partitions) {
    forget_around(transaction, store::claim_path(canonical_location(partition.location(table))));
    for (const Claim& claim : store::claims_of(transaction, table.id, partition.id))
      forget_around(transaction, claim.path);
  }
}

}  // namespace skep::catalog
