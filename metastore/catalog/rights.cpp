#include "catalog/rights.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>

#include <absl/strings/str_split.h>
#include "catalog/roles.h"

namespace skep::catalog {
namespace {

using hms::PrincipalType;

struct Meaning {
  std::string_view verb;
  std::string_view privileges;  ///< Any of them will do.
};

Meaning meaning_of(Right right) {
  constexpr std::array kMeanings = std::to_array<Meaning>({
      {"use", "SELECT, INSERT, UPDATE, DELETE, ALTER, DROP, ALL"},
      {"write to", "INSERT, UPDATE, DELETE, ALTER, ALL"},
      {"delete from", "DELETE, DROP, ALL"},
      {"alter", "ALTER, ALL"},
      {"drop", "DROP, ALL"},
      {"create in", "CREATE, ALL"},
      {"act as the owner of", ""},
  });
  return kMeanings.at(static_cast<size_t>(right));
}

bool gives(std::string_view privilege, Right right) {
  const std::vector<std::string_view> givers =
      absl::StrSplit(meaning_of(right).privileges, ", ", absl::SkipEmpty());
  return std::ranges::any_of(
      givers, [&](std::string_view giver) { return absl::EqualsIgnoreCase(giver, privilege); });
}

[[noreturn]] void deny_right(const Caller& caller, Right right, std::string_view object) {
  const Meaning meaning = meaning_of(right);
  deny(caller, absl::StrCat(meaning.verb, " ", object, ", which takes its owner or an admin",
                            meaning.privileges.empty() ? "" : ", or a grant of one of ",
                            meaning.privileges));
}

/// Clients before Hive 3 know of no type.
Principal principal(const auto& object, const std::string& name) {
  return {object.__isset.ownerType ? object.ownerType : PrincipalType::USER, name};
}

}  // namespace

bool is_subject_to_rights(const Caller& caller) {
  return !caller.login.empty() && caller.settings->authorizes;
}

void deny(const Caller& caller, std::string_view what) {
  fail(ErrorKind::kForbidden, "Permission denied: ", caller.user, " may not ", what);
}

Principal owner_of(const hms::Database& database) {
  return principal(database, database.ownerName);
}
Principal owner_of(const hms::Table& table) { return principal(table, table.owner); }
Principal owner_of(const hms::Function& function) {
  return principal(function, function.ownerName);
}

const std::set<std::string>& Rights::roles() {
  if (!roles_) {
    std::vector<Principal> principals = {{PrincipalType::USER, caller_.user}};
    for (const std::string& group : caller_.groups)
      principals.push_back({PrincipalType::GROUP, group});
    roles_ = effective_roles(*caller_.settings, snapshot_, std::move(principals));
  }
  return *roles_;
}

bool Rights::is_admin() {
  return std::ranges::count(caller_.settings->admin_users, caller_.user) > 0 ||
         roles().contains(std::string(kAdminRole));
}

bool Rights::includes(const Principal& principal) {
  if (principal.type == PrincipalType::ROLE) return roles().contains(principal.name);
  if (principal.type == PrincipalType::GROUP)
    return std::ranges::count(caller_.groups, principal.name) > 0;
  return principal.name == caller_.user;
}

bool Rights::owns(const Principal& owner) {
  return owner != Principal{PrincipalType::ROLE, std::string(kPublicRole)} && includes(owner);
}

bool Rights::is_granted(Right right, const store::GrantTarget& target) {
  return std::ranges::any_of(store::grants_on(snapshot_, target), [&](const auto& grant) {
    return gives(grant.info.privilege, right) && includes(grant.principal);
  });
}

bool Rights::allow(Right right, const store::DatabaseRecord& database) {
  const Principal owner = owner_of(database.definition);
  return (right == Right::kCreate ? includes(owner) : owns(owner)) || is_admin() ||
         is_granted(right, {.database_id = database.id}) || is_granted(right, {});
}

bool Rights::allow(Right right, const store::TableOutline& table) {
  if (allowed_on_tables_.contains({right, table.id})) return true;
  const bool is_allowed =
      owns(owner_of(store::read_definition(snapshot_, table, store::LongParameters::kSkip))) ||
      is_granted(right, {.table_id = table.id}) ||
      allow(right, store::require_database(snapshot_, table.name.database));
  if (is_allowed) allowed_on_tables_.emplace(right, table.id);
  return is_allowed;
}

void Rights::require(Right right, const store::DatabaseRecord& database) {
  if (!allow(right, database)) deny_right(caller_, right, "database " + database.definition.name);
}

void Rights::require(Right right, const store::TableOutline& table) {
  if (!allow(right, table)) deny_right(caller_, right, "table " + table.name.text());
}

store::Principal vouched_for(const Context& context, const Caller& caller,
                             const store::Principal& sent) {
  store::Principal self{hms::PrincipalType::USER, caller.user};
  if (!is_subject_to_rights(caller) || sent == self) return sent;
  const auto may_name_it = [&](const Snapshot& snapshot) {
    Rights rights(caller, snapshot);
    return rights.owns(sent) || rights.is_admin();
  };
  if (!sent.name.empty() && context.store.read(may_name_it)) return sent;
  return self;
}

}  // namespace skep::catalog
