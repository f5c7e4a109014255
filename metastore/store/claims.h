#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/transaction.h"

// An index from directories to whoever uses them.
namespace skep::store {

/// The numbers are stored.
enum class ClaimKind : std::uint8_t {
  kData = 1,        ///< By a table, or by a partition that the table's claim does not cover.
  kDatabase = 2,    ///< By a database.
  kMove = 3,        ///< By a move under way; the owner is its lease.
  kLeftBehind = 4,  ///< By a dropped directory that stayed because it was shared.
};

struct Claim {
  ClaimKind kind = ClaimKind::kData;
  std::string path;  ///< From `claim_path`.
  std::int64_t owner_id = 0;
  /// What the owner belongs to: its table, for `kLeftBehind` its trash entry, and otherwise 0.
  std::int64_t table_id = 0;
  /// For `kLeftBehind`, and for a table's claim on a former location. For `kMove` it holds the user
  /// on whose behalf the files move.
  std::string location;
};

/// The key for a canonical location. It ends in '/', so what lies inside has it as a prefix. A very
/// long one is cut to an ancestor, which can only make a directory seem shared when it is not.
std::string claim_path(std::string_view canonical);

/// A partition under its table's base is claimed by a path relative to the table, so that neither
/// renaming the table nor dropping it rewrites the claim.
std::string relative_claim_path(std::int64_t table_id, std::string_view relative);

/// Of the claims of a table and its partitions, each once, without the relative ones.
std::vector<std::string> absolute_claim_paths(const Snapshot& snapshot, std::int64_t table_id);

void move_claims_to_trash(Transaction& transaction, std::int64_t table_id, std::int64_t trash_id);

/// Does nothing if the owner has that claim already.
void insert_claim(Transaction& transaction, const Claim& claim);
/// The owner must not have it yet. Many of these make one statement.
void insert_new_claim(Transaction& transaction, const Claim& claim);
void delete_claims_of(Transaction& transaction, std::int64_t table_id, std::int64_t owner_id);
void delete_claims_of(Transaction& transaction, std::int64_t table_id,
                      std::span<const std::int64_t> owner_ids);
void delete_claims_of(Transaction& transaction, std::int64_t table_id);

/// Those of a table and its partitions, or with `owner_id` of that owner alone.
std::vector<Claim> claims_of(const Snapshot& snapshot, std::int64_t table_id,
                             std::optional<std::int64_t> owner_id = std::nullopt);

bool has_claims(const Snapshot& snapshot, ClaimKind kind);

using ClaimTest = std::function<bool(const Claim&)>;

/// The first live claim that passes the test: on `path` or inside it; strictly above it; or either.
std::optional<Claim> find_claim_within(const Snapshot& snapshot, ClaimKind kind,
                                       std::string_view path, const ClaimTest& test);
std::optional<Claim> find_claim_above(const Snapshot& snapshot, ClaimKind kind,
                                      std::string_view path, const ClaimTest& test);
std::optional<Claim> find_overlapping_claim(const Snapshot& snapshot, ClaimKind kind,
                                            std::string_view path, const ClaimTest& test);

}  // namespace skep::store
