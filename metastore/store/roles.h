#pragma once

#include <skep/hms/access_types.h>

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "store/transaction.h"

namespace skep::store {

struct Principal {
  auto operator<=>(const Principal&) const = default;

  hms::PrincipalType::type type = hms::PrincipalType::USER;
  std::string name;
};

std::optional<hms::Role> find_role(const Snapshot& snapshot, std::string_view name);
std::vector<std::string> role_names(const Snapshot& snapshot);
void insert_role(Transaction& transaction, const hms::Role& role);
/// Also ends its memberships, both ways, and revokes what was granted to it.
void delete_role(Transaction& transaction, const std::string& name);

std::vector<hms::RolePrincipalGrant> memberships_of(const Snapshot& snapshot,
                                                    const Principal& member);
std::vector<hms::RolePrincipalGrant> members_of(const Snapshot& snapshot, std::string_view role);
void insert_membership(Transaction& transaction, const hms::RolePrincipalGrant& membership);
void delete_membership(Transaction& transaction, const Principal& member, std::string_view role);

}  // namespace skep::store
