#pragma once

#include <string_view>
#include <vector>

#include "catalog/context.h"
#include "store/claims.h"
#include "store/partitions.h"

// Directories that a drop left because they were shared. They wait for their last user's drop, and
// are forgotten, and so kept for good, as soon as any user goes away without discarding its files.
namespace skep::catalog {

using ClaimSearch = decltype(&store::find_claim_within);

/// All that `search` finds from a claim path.
std::vector<store::Claim> left_behind(const Snapshot& snapshot, ClaimSearch search,
                                      std::string_view path);

void forget(Transaction& transaction, const store::Claim& left);

/// Call before a table or partition stops using its directories in any way but by discarding them.
void leave_files(Transaction& transaction, const store::TableOutline& table);
void leave_files(Transaction& transaction, const store::TableOutline& table,
                 std::span<const store::PartitionRecord> partitions);

}  // namespace skep::catalog
