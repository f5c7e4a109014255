#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/transaction.h"

namespace skep::store {

/// A delegation token that Skep has issued. Its identifier, which may be any bytes, says the rest.
struct IssuedToken {
  std::string secret;
  std::int64_t expires_at = 0;
};

std::optional<IssuedToken> find_issued_token(const Snapshot& snapshot, std::string_view identifier);
/// Adds or replaces it.
void put_issued_token(Transaction& transaction, std::string_view identifier,
                      const IssuedToken& token);
void delete_issued_token(Transaction& transaction, std::string_view identifier);
void delete_expired_tokens(Transaction& transaction, std::int64_t now);

// What HiveServer2 keeps here for its own tokens.

std::optional<std::string> find_kept_token(const Snapshot& snapshot, std::string_view identifier);
std::vector<std::string> kept_token_identifiers(const Snapshot& snapshot);
/// False, changing nothing, if the identifier is taken.
bool insert_kept_token(Transaction& transaction, std::string_view identifier,
                       std::string_view token);
/// False if there is none.
bool delete_kept_token(Transaction& transaction, std::string_view identifier);

std::vector<std::string> master_keys(const Snapshot& snapshot);
/// Returns its id.
std::int32_t insert_master_key(Transaction& transaction, std::string_view key);
// Both return false if there is none.
bool update_master_key(Transaction& transaction, std::int64_t id, std::string_view key);
bool delete_master_key(Transaction& transaction, std::int64_t id);

}  // namespace skep::store
