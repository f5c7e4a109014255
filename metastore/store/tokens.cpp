#include "store/tokens.h"

#include <utility>

#include "base/digest.h"
#include "base/error.h"

namespace skep::store {
namespace {

bool has_master_key(const Snapshot& snapshot, std::int64_t id) {
  return snapshot.sql.exists<"SELECT 1 FROM skep_master_keys WHERE id = ?">(id);
}

}  // namespace

std::optional<IssuedToken> find_issued_token(const Snapshot& snapshot,
                                             std::string_view identifier) {
  const std::string key = digest(identifier);
  const auto row =
      snapshot.sql.query<"SELECT secret, expires_at FROM skep_delegation_tokens WHERE digest = ?">(
          key);
  if (!row->next()) return std::nullopt;
  return IssuedToken{row->string(0), row->integer(1)};
}

void put_issued_token(Transaction& transaction, std::string_view identifier,
                      const IssuedToken& token) {
  delete_issued_token(transaction, identifier);
  transaction.sql.execute<"INSERT INTO skep_delegation_tokens VALUES (?, ?, ?)">(
      digest(identifier), token.secret, token.expires_at);
}

void delete_issued_token(Transaction& transaction, std::string_view identifier) {
  transaction.sql.execute<"DELETE FROM skep_delegation_tokens WHERE digest = ?">(
      digest(identifier));
}

void delete_expired_tokens(Transaction& transaction, std::int64_t now) {
  transaction.sql.execute<"DELETE FROM skep_delegation_tokens WHERE expires_at <= ?">(now);
}

std::optional<std::string> find_kept_token(const Snapshot& snapshot, std::string_view identifier) {
  const std::string key = digest(identifier);
  const auto row = snapshot.sql.query<"SELECT token FROM skep_kept_tokens WHERE digest = ?">(key);
  if (!row->next()) return std::nullopt;
  return row->string(0);
}

std::vector<std::string> kept_token_identifiers(const Snapshot& snapshot) {
  return sql::strings(
      snapshot.sql.query<"SELECT identifier FROM skep_kept_tokens ORDER BY digest">());
}

bool insert_kept_token(Transaction& transaction, std::string_view identifier,
                       std::string_view token) {
  if (find_kept_token(transaction, identifier)) return false;
  transaction.sql.execute<"INSERT INTO skep_kept_tokens VALUES (?, ?, ?)">(digest(identifier),
                                                                           identifier, token);
  return true;
}

bool delete_kept_token(Transaction& transaction, std::string_view identifier) {
  if (!find_kept_token(transaction, identifier)) return false;
  transaction.sql.execute<"DELETE FROM skep_kept_tokens WHERE digest = ?">(digest(identifier));
  return true;
}

std::vector<std::string> master_keys(const Snapshot& snapshot) {
  return sql::strings(snapshot.sql.query<"SELECT master_key FROM skep_master_keys ORDER BY id">());
}

std::int32_t insert_master_key(Transaction& transaction, std::string_view key) {
  const std::int64_t id = transaction.next_id();
  if (!std::in_range<std::int32_t>(id))
    fail(ErrorKind::kFailed, "The store's ids have outgrown the 32 bits of a master key's");
  transaction.sql.execute<"INSERT INTO skep_master_keys VALUES (?, ?)">(id, key);
  return static_cast<std::int32_t>(id);
}

bool update_master_key(Transaction& transaction, std::int64_t id, std::string_view key) {
  if (!has_master_key(transaction, id)) return false;
  transaction.sql.execute<"UPDATE skep_master_keys SET master_key = ? WHERE id = ?">(key, id);
  return true;
}

bool delete_master_key(Transaction& transaction, std::int64_t id) {
  if (!has_master_key(transaction, id)) return false;
  transaction.sql.execute<"DELETE FROM skep_master_keys WHERE id = ?">(id);
  return true;
}

}  // namespace skep::store
