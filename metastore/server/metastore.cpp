#include "server/metastore.h"

namespace skep::server {
namespace {

/// Before the store is made, so that a wrong warehouse is not recorded as the place of `default`.
Warehouse open_warehouse(const Settings& settings, sql::IfMissing if_missing,
                         std::shared_ptr<FileSystem> files) {
  Warehouse warehouse(settings, std::move(files));
  if (if_missing == sql::IfMissing::kCreate) warehouse.create_root();
  return warehouse;
}

std::shared_ptr<const Settings> with_warehouse(Settings settings, const Warehouse& warehouse) {
  settings.warehouse = warehouse.root();
  return std::make_shared<const Settings>(std::move(settings));
}

std::shared_ptr<const Settings> without_tokens(Settings settings) {
  settings.issues_tokens = false;
  return std::make_shared<const Settings>(std::move(settings));
}

}  // namespace

Metastore::Metastore(const Settings& settings, sql::IfMissing if_missing,
                     std::shared_ptr<FileSystem> files)
    : warehouse_(open_warehouse(settings, if_missing, std::move(files))),
      settings_(with_warehouse(settings, warehouse_)),
      settings_without_tokens_(without_tokens(*settings_)),
      store_(sql::open_driver(settings, if_missing), if_missing),
      catalog_(*settings_, store_, warehouse_),
      cache_(store_, settings.cache_size.count),
      partition_reader_(store_, cache_) {}

std::string Metastore::description() const {
  return absl::StrCat("store ", catalog_.context.store.driver().url(), ", warehouse ",
                      settings_->warehouse);
}

rpc::Session Metastore::open_session(std::string address, std::shared_ptr<cache::Output> output,
                                     const security::Identity& identity) {
  // As in Hadoop. Otherwise a token, a JWT or a withdrawn password could prolong itself.
  const bool may_get_tokens = identity.proof == security::Proof::kKerberos;
  return {{catalog_, cache_, partition_reader_},
          {.address = std::move(address),
           .user = identity.user,
           .groups = identity.groups,
           .login = identity.login,
           .settings = may_get_tokens ? settings_ : settings_without_tokens_},
          std::move(output)};
}

}  // namespace skep::server
