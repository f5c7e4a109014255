#include "query/write/guard.h"

#include <pwd.h>
#include <skep/partition_name.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <ranges>
#include <set>

#include "base/error.h"
#include "model/location.h"
#include "query/files/confinement.h"
#include "query/write/disk.h"
#include "query/write/users.h"
#include "warehouse/warehouse.h"

namespace skep::query {
namespace {

bool is_same(const Target& left, const Target& right) {
  return left.database == right.database && left.table == right.table &&
         left.partition == right.partition;
}

class Guard {
 public:
  Guard(Context& context, const std::vector<Clearing>& clearings)
      : context_(context), resolver_(context.files.warehouse()) {
    for (const Clearing& clearing : clearings) {
      if (context.files.entries(clearing.location).empty()) continue;
      for (const std::string& identity : resolver_.resolve(clearing.location).identities)
        cleared_.emplace(identity, &clearing);
    }
  }

  void check() {
    if (cleared_.empty()) return;
    protect_own_places();
    Client& client = context_.catalog.client();
    for (const std::string& name : client.database_names()) {
      try {
        protect(client.get_database(name).locationUri, "database " + name);
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::kNoSuchObject) throw;  // It was dropped meanwhile.
      }
    }
    const auto locations = std::views::keys(cleared_);
    visit_users(context_, {locations.begin(), locations.end()},
                [&](const DirectoryUser& user) { protect_user(user); });
  }

 private:
  void protect_own_places() {
    const auto protect_path = [&](const char* path, const std::string& description) {
      if (path != nullptr && *path != '\0')
        protect("file:" + std::filesystem::absolute(path).string(), description);
    };
    protect_path(std::getenv("HOME"), "your home directory");
    if (const passwd* user = ::getpwuid(::geteuid()); user != nullptr)
      protect_path(user->pw_dir, "your home directory");
    protect(context_.files.qualify("/user/" + context_.environment.user), "your home directory");
    protect(context_.files.warehouse().root(), "the warehouse");
    if (const auto store = store_file(context_.settings)) protect_path(store->c_str(), "the store");
  }

  void protect_user(const DirectoryUser& user) {
    Target target{user.table.dbName, user.table.tableName};
    std::string description = "table " + full_name(user.table);
    if (user.partition != nullptr) {
      target.partition = partition_name(user.table.partitionKeys, user.partition->values);
      description = absl::StrCat("partition ", target.partition, " of ", description);
    }
    protect(user.location, description, target);
  }

  void protect(const std::string& location, const std::string& description,
               const Target& user = {}) {
    for (const std::string& identity : resolver_.resolve(location).identities) {
      for (std::optional<std::string_view> at = identity; at; at = parent_location(*at)) {
        const auto found = cleared_.find(*at);
        if (found == cleared_.end()) continue;
        const Target& owner = found->second->owner;
        // A partition may have its table's directory for its own.
        const bool is_its_table = *at == identity && is_same({owner.database, owner.table}, user);
        if (!user.table.empty() && (is_same(owner, user) || is_its_table)) continue;
        fail(ErrorKind::kInvalidOperation, "Cannot overwrite ", found->second->location,
             ": it holds ", description);
      }
    }
  }

  Context& context_;
  DirectoryResolver resolver_;
  std::map<std::string, const Clearing*, std::less<>> cleared_;
};

}  // namespace

void check_may_clear(Context& context, const std::vector<Clearing>& clearings) {
  Guard(context, clearings).check();
}

void check_may_change(Context& context, const std::vector<std::string>& locations,
                      const Target& writer) {
  Client& client = context.catalog.client();
  if (!context.files.is_confined() || locations.empty() ||
      client.server_kind() != ServerKind::kSkep)
    return;
  std::set<std::string, std::less<>> around;
  for (const std::string& location : locations) {
    const std::string real = canonical_location(disk::real_location(location));
    for (std::optional<std::string_view> at = real; at; at = parent_location(*at))
      around.emplace(*at);
  }
  std::set<std::string> judged = {absl::StrCat(writer.database, ".", writer.table)};
  visit_users(context, locations, [&](const DirectoryUser& user) {
    if (user.location.empty() || judged.contains(full_name(user.table)) ||
        !around.contains(canonical_location(disk::real_location(user.location))))
      return;
    judged.insert(full_name(user.table));
    try {
      // The catalog judges a write lock as it does the write.
      std::ignore = client.lock({user.table.dbName, user.table.tableName},
                                {.wait = std::chrono::milliseconds(0)});
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kLockBusy) throw;
    }
  });
}

}  // namespace skep::query
