// Calls about the connection itself: who is calling, and with which settings.

#include <absl/strings/strip.h>
#include <skep/partition_name.h>

#include "catalog/tables_at.h"
#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

const Setting& connection_setting(const std::string& key) {
  const Setting* setting = find_setting(key);
  if (setting == nullptr || setting->exposure != Exposure::kConnection) {
    fail(ErrorKind::kFailed, "Invalid configuration key ", key);
  }
  return *setting;
}

void set_for_connection(Caller& caller, const std::string& key, const std::string& value) {
  const Setting& setting = connection_setting(key);
  auto changed = std::make_shared<Settings>(*caller.settings);
  try {
    setting.assign(*changed, value);
  } catch (const Error& error) {
    fail(ErrorKind::kFailed, "Invalid configuration value ", value, " for key ", key, " by ",
         error.what());
  }
  caller.settings = std::move(changed);
}

/// Only settings that are marked readable leave the server. Hive gives out passwords here.
std::string config_value(const Caller& caller, const std::string& key,
                         const std::string& fallback) {
  if (!key.empty() && !key.starts_with("hive") && !key.starts_with("hdfs") &&
      !key.starts_with("mapred") && !key.starts_with("metastore")) {
    fail(ErrorKind::kForbidden, "For security reasons, the config key ", key,
         " cannot be accessed");
  }
  const std::string spelled = long_spelling(key);
  if (spelled == "hive.exec.default.partition.name" ||
      spelled == "hive.metastore.default.partition.name") {
    return std::string(kDefaultPartition);
  }
  if (spelled == "hive.metastore.catalog.default") return std::string(kDefaultCatalog);
  // Impala follows events only if inserts are among them.
  if (spelled == "hive.metastore.dml.events")
    return caller.settings->keeps_events ? "true" : "false";
  const Setting* setting = find_setting(key);
  if (setting == nullptr || setting->exposure == Exposure::kPrivate) return fallback;
  return setting->text(*caller.settings);
}

/// Hive has no call for this, and `skep sql` must know before it clears a directory.
std::string tables_at(const Call& call, std::string_view location) {
  std::string lines;
  for (const TableName& name : catalog::tables_at(call.catalog.context, std::string(location)))
    absl::StrAppend(&lines, name.database.name, "\t", name.name, "\n");
  return lines;
}

void identify(Caller& caller, const std::string& user, const std::vector<std::string>& groups) {
  if (!caller.login.empty())
    return;  // Clients send it all the same, and some cannot bear a refusal.
  check_key_text("user name", user, kMaxNameBytes);
  if (!caller.user.empty() && caller.user != user) {
    fail(ErrorKind::kFailed, "This connection is already that of ", caller.user);
  }
  caller.user = user;
  caller.groups = groups;
}

}  // namespace

void add_connection_methods(MethodTable& table) {
  table.insert({
      reads(SKEP_RPC(set_ugi),
            [](Call& call, auto& args) {
              identify(call.caller, args.user, args.groups);
              return args.groups;
            }),
      reads(SKEP_RPC(getMetaConf),
            [](Call& call, auto& args) {
              return connection_setting(args.key).text(*call.caller.settings);
            }),
      reads(SKEP_RPC(setMetaConf),
            [](Call& call, auto& args) { set_for_connection(call.caller, args.key, args.value); }),
      reads(SKEP_RPC(get_config_value),
            [](Call& call, auto& args) {
              std::string_view key = args.name;
              if (absl::ConsumePrefix(&key, "skep.tables.at.")) return tables_at(call, key);
              return config_value(call.caller, args.name, args.fallback);
            }),
      reads(SKEP_RPC(get_metastore_db_uuid),
            [](Call& call, auto& /*args*/) { return call.catalog.catalogs.store_uuid(); }),
      // It asks that later reads be fresh, and they always are.
      reads(SKEP_RPC(flushCache), [](Call& /*call*/, auto& /*args*/) {}),
  });
}

}  // namespace skep::rpc
