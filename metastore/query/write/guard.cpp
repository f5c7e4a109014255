#include "query/write/guard.h"

#include <absl/strings/strip.h>
#include <pwd.h>
#include <skep/partition_name.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "model/location.h"
#include "model/parameters.h"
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
    const std::vector<std::string> databases = client.database_names();
    for (const std::string& name : databases)
      unless_dropped([&] { protect(client.get_database(name).locationUri, "database " + name); });
    for (const std::string& database : databases) {
      for (const std::string& name : client.table_names(database))
        unless_dropped([&] { protect_table(client.get_table(database, name)); });
    }
  }

 private:
  static void unless_dropped(const std::function<void()>& look) {
    try {
      look();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kNoSuchObject) throw;
    }
  }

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
    std::string_view store = context_.settings.store;
    absl::ConsumePrefix(&store, "jdbc:");
    if (absl::ConsumePrefix(&store, "sqlite:"))
      protect_path(std::string(store).c_str(), "the store");
  }

  void protect_table(const hms::Table& table) {
    if (is_view(table)) return;
    context_.environment.execution.check_cancelled();
    const std::string description = "table " + full_name(table);
    const Target user{table.dbName, table.tableName};
    protect(table.sd.location, description, user);
    protect(std::string(parameter(table.sd.serdeInfo.parameters, "path")), description, user);
    if (table.partitionKeys.empty()) return;
    for (const hms::Partition& partition :
         context_.catalog.client().partitions(table.dbName, table.tableName)) {
      const std::string name = partition_name(table.partitionKeys, partition.values);
      protect(partition.sd.location, absl::StrCat("partition ", name, " of ", description),
              {table.dbName, table.tableName, name});
    }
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

}  // namespace skep::query
