#pragma once

#include <memory>
#include <string>

#include "cache/partition_reader.h"
#include "catalog/catalog.h"
#include "rpc/session.h"
#include "security/identity.h"

namespace skep::server {

/// The layers of a metastore, put together. It serves nobody by itself: a `Listener` or
/// `connect_locally` does, and must not outlive it.
class Metastore {
 public:
  /// With `IfMissing::kCreate` it also makes the warehouse. `files` replaces the local file system.
  Metastore(const Settings& settings, sql::IfMissing if_missing,
            std::shared_ptr<FileSystem> files = nullptr);

  [[nodiscard]] const catalog::Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Settings& settings() const { return *settings_; }
  /// Its store and warehouse, for the log.
  [[nodiscard]] std::string description() const;

  rpc::Session open_session(std::string address, std::shared_ptr<cache::Output> output,
                            const security::Identity& identity = {});

 private:
  Warehouse warehouse_;
  std::shared_ptr<const Settings> settings_;
  std::shared_ptr<const Settings> settings_without_tokens_;
  store::Store store_;
  catalog::Catalog catalog_;
  cache::Cache cache_;
  cache::PartitionReader partition_reader_;
};

}  // namespace skep::server
