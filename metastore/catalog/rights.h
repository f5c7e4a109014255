#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "store/databases.h"
#include "store/grants.h"
#include "store/tables.h"

namespace skep::catalog {

/// What a change needs. An object's owner, its database's owner and admins have them all.
enum class Right : std::uint8_t {
  kUse,     ///< To make something depend on the object.
  kWrite,   ///< To report new data: partitions, statistics, parameters.
  kDelete,  ///< To remove data.
  kAlter,
  kDrop,
  kCreate,
  kOwn,  ///< No privilege gives it.
};

/// Whether the caller's changes are checked at all.
bool is_subject_to_rights(const Caller& caller);

/// Throws `kForbidden`: the caller may not do `what`.
[[noreturn]] void deny(const Caller& caller, std::string_view what);

/// What one caller may do, as of one snapshot. Both must outlive it.
class Rights {
 public:
  Rights(const Caller& caller, const Snapshot& snapshot) : caller_(caller), snapshot_(snapshot) {}

  [[nodiscard]] const Caller& caller() const { return caller_; }
  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }

  bool is_admin();
  /// Whether it is the caller, one of their groups or one of their roles.
  bool includes(const store::Principal& principal);
  /// The same, but the role `public` makes nobody an owner: it is that of `default` in every Hive.
  bool owns(const store::Principal& owner);

  bool allow(Right right, const store::DatabaseRecord& database);
  bool allow(Right right, const store::TableOutline& table);

  // These throw unless `allow`.
  void require(Right right, const store::DatabaseRecord& database);
  void require(Right right, const store::TableOutline& table);

 private:
  const std::set<std::string>& roles();
  bool is_granted(Right right, const store::GrantTarget& target);

  const Caller& caller_;
  const Snapshot& snapshot_;
  std::optional<std::set<std::string>> roles_;
  std::set<std::pair<Right, std::int64_t>> allowed_on_tables_;  ///< A batch asks again and again.
};

store::Principal owner_of(const hms::Database& database);
store::Principal owner_of(const hms::Table& table);
store::Principal owner_of(const hms::Function& function);

/// The owner or grantor to record for one that the client sent. Only an admin may name someone
/// else, and engines often name the account that they run under.
store::Principal vouched_for(const Context& context, const Caller& caller,
                             const store::Principal& sent);

}  // namespace skep::catalog
