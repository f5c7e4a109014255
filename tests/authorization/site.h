#pragma once

#include "security/fixtures/logins.h"

namespace skep::test {

inline auto denied() { return ContainsSubstring("Permission denied"); }

/// A server that asks for passwords. `owner` has the database `db` at its default place, with the
/// table `t`, which has a file in its partition `day=1`. `other` has the database `own`, and is in
/// the group `others`.
struct Site {
  explicit Site(const Strings& settings = {});

  Sandbox sandbox;
  Server server;
  SecureApi admin{server, with_password("operator")};
  SecureApi owner{server, with_password("owner")};
  SecureApi other{server, with_password("other")};
  hms::Table table;
};

inline constexpr const char* kFile = "warehouse/db.db/t/day=1/rows";

/// On the table, or on the database if there is none.
hms::PrivilegeBag privilege(const std::string& name, const std::string& table,
                            const std::string& holder,
                            hms::PrincipalType::type type = hms::PrincipalType::USER);

std::int64_t open_txn(Api& api);

}  // namespace skep::test
