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

}  // namespace

Metastore::Metastore(const Settings& settings, sql::IfMissing if_missing,
                     std::shared_ptr<FileSystem> files)
    : warehouse_(open_warehouse(settings, if_missing, std::move(files))),
      settings_(with_warehouse(settings, warehouse_)),
      store_(sql::open_driver(settings, if_missing), if_missing),
      catalog_(*settings_, store_, warehouse_),
      cache_(store_, settings.cache_size.count),
      partition_reader_(store_, cache_) {}

rpc::Session Metastore::open_session(std::string address, std::shared_ptr<cache::Output> output) {
  return {{catalog_, cache_, partition_reader_},
          {.address = std::move(address), .settings = settings_},
          std::move(output)};
}

}  // namespace skep::server
