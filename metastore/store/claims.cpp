#include "store/claims.h"

#include <absl/strings/str_cat.h>

namespace skep::store {
namespace {

constexpr size_t kMaxPathBytes = 2400;

constexpr sql::Text kSelect = "SELECT kind, path, owner_id, table_id, location FROM skep_claims";
constexpr sql::Text kLiveOfKind = " WHERE trash_id = 0 AND kind = ?";
constexpr sql::Text kAbsoluteOfTable = " WHERE table_id = ? AND path NOT LIKE ?";

Claim read_row(const sql::Cursor& row) {
  return {static_cast<ClaimKind>(row.integer(0)), row.string(1), row.integer(2), row.integer(3),
          row.string(4)};
}

std::optional<std::string_view> location_of(const Claim& claim) {
  return claim.location.empty() ? std::nullopt : std::optional<std::string_view>(claim.location);
}

/// Nearly always one of the first few passes, though a million partitions may share a directory.
template <sql::Text kCondition>
std::optional<Claim> first_passing(const Snapshot& snapshot, const ClaimTest& test,
                                   const auto&... args) {
  for (std::int64_t most = 8;; most *= 8) {
    const auto rows =
        snapshot.sql.query<kSelect + kLiveOfKind + kCondition + sql::Text(" LIMIT ?")>(args...,
                                                                                       most);
    std::int64_t count = 0;
    for (; rows->next(); ++count) {
      if (Claim claim = read_row(*rows); test(claim)) return claim;
    }
    if (count < most) return std::nullopt;
  }
}

}  // namespace

std::string claim_path(std::string_view canonical) {
  std::string path(canonical);
  if (!path.ends_with('/')) path += '/';
  path.resize(path.rfind('/', kMaxPathBytes - 1) + 1);
  return path;
}

std::string relative_claim_path(std::int64_t table_id, std::string_view relative) {
  return claim_path(absl::StrCat("table:", table_id, "/", relative));
}

void insert_claim(Transaction& transaction, const Claim& claim) {
  // One statement, which can wait for the commit.
  transaction.sql.execute<
      "INSERT INTO skep_claims SELECT 0, ?, ?, ?, ?, ? FROM skep_state WHERE NOT EXISTS (SELECT 1 "
      "FROM"
      " skep_claims WHERE trash_id = 0 AND kind = ? AND path = ? AND owner_id = ?)">(
      claim.kind, claim.path, claim.owner_id, claim.table_id, location_of(claim), claim.kind,
      claim.path, claim.owner_id);
}

void insert_new_claim(Transaction& transaction, const Claim& claim) {
  transaction.sql.execute<"INSERT INTO skep_claims VALUES (0, ?, ?, ?, ?, ?)">(
      claim.kind, claim.path, claim.owner_id, claim.table_id, location_of(claim));
}

std::vector<std::string> absolute_claim_paths(const Snapshot& snapshot, std::int64_t table_id) {
  const std::string relative = relative_claim_path(table_id, "") + "%";
  return sql::strings(
      snapshot.sql.query<sql::Text("SELECT DISTINCT path FROM skep_claims") + kAbsoluteOfTable>(
          table_id, relative));
}

void move_claims_to_trash(Transaction& transaction, std::int64_t table_id, std::int64_t trash_id) {
  // Relative claims may stay: there can be millions, and only their own table looks for them.
  transaction.sql.execute<sql::Text("UPDATE skep_claims SET trash_id = ?") + kAbsoluteOfTable>(
      trash_id, table_id, relative_claim_path(table_id, "") + "%");
}

void delete_claims_of(Transaction& transaction, std::int64_t table_id) {
  transaction.sql.execute<"DELETE FROM skep_claims WHERE table_id = ?">(table_id);
}

void delete_claims_of(Transaction& transaction, std::int64_t table_id, std::int64_t owner_id) {
  delete_claims_of(transaction, table_id, std::span<const std::int64_t>(&owner_id, 1));
}

void delete_claims_of(Transaction& transaction, std::int64_t table_id,
                      std::span<const std::int64_t> owner_ids) {
  transaction.sql.execute_each<"DELETE FROM skep_claims WHERE table_id = ? AND owner_id">(owner_ids,
                                                                                          table_id);
}

std::vector<Claim> claims_of(const Snapshot& snapshot, std::int64_t table_id,
                             std::optional<std::int64_t> owner_id) {
  constexpr auto kOfTable = kSelect + sql::Text(" WHERE table_id = ?");
  const auto rows =
      owner_id ? snapshot.sql.query<kOfTable + sql::Text(" AND owner_id = ?")>(table_id, owner_id)
               : snapshot.sql.query<kOfTable>(table_id);
  std::vector<Claim> claims;
  while (rows->next()) claims.push_back(read_row(*rows));
  return claims;
}

bool has_claims(const Snapshot& snapshot, ClaimKind kind) {
  return snapshot.sql.exists<kSelect + kLiveOfKind>(kind);
}

std::optional<Claim> find_claim_within(const Snapshot& snapshot, ClaimKind kind,
                                       std::string_view path, const ClaimTest& test) {
  std::string end(path);
  ++end.back();
  return first_passing<" AND path >= ? AND path < ?">(snapshot, test, kind, path, end);
}

std::optional<Claim> find_claim_above(const Snapshot& snapshot, ClaimKind kind,
                                      std::string_view path, const ClaimTest& test) {
  std::vector<std::string_view> ancestors;
  for (size_t slash = path.find('/'); slash + 1 < path.size(); slash = path.find('/', slash + 1))
    ancestors.push_back(path.substr(0, slash + 1));
  // One query for all, unless they have so many claims that it is cut short.
  constexpr size_t kLimit = 32;
  std::vector<Claim> claims;
  snapshot.sql
      .query_each<kSelect + kLiveOfKind + sql::Text(" AND path"), " ORDER BY path LIMIT 32">(
          std::span<const std::string_view>(ancestors),
          [&](const sql::Cursor& row) { claims.push_back(read_row(row)); }, kind);
  if (const auto found = std::ranges::find_if(claims, test); found != claims.end()) return *found;
  if (claims.size() < kLimit) return std::nullopt;
  for (const std::string_view ancestor : ancestors) {
    if (auto claim = first_passing<" AND path = ?">(snapshot, test, kind, ancestor)) return claim;
  }
  return std::nullopt;
}

std::optional<Claim> find_overlapping_claim(const Snapshot& snapshot, ClaimKind kind,
                                            std::string_view path, const ClaimTest& test) {
  auto claim = find_claim_above(snapshot, kind, path, test);
  return claim ? claim : find_claim_within(snapshot, kind, path, test);
}

}  // namespace skep::store
