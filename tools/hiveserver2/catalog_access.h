#pragma once

#include <skep/client.h>

#include <memory>
#include <string>

#include "command.h"
#include "security/identity.h"

namespace skep::catalog {
class Housekeeping;
}

namespace skep::tools {

/// How HiveServer2's sessions reach the catalog: by the server that the settings name, or else in
/// this process. Thread-safe.
class CatalogAccess {
 public:
  /// Opens nothing yet. Throws if the callers of a HiveServer2 with these settings would get round
  /// the metastore's login or TLS.
  CatalogAccess(const Arguments& arguments, Settings settings, bool callers_log_in);
  CatalogAccess(const CatalogAccess&) = delete;
  CatalogAccess& operator=(const CatalogAccess&) = delete;
  ~CatalogAccess();

  /// Opens the store, or sees that the server answers.
  void open();

  /// The calls of the result come from `caller`. It must not outlive this.
  [[nodiscard]] std::unique_ptr<Client> connect(security::Identity caller) const;

  /// With the server's warehouse, unless they name one.
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// For the log.
  [[nodiscard]] std::string description() const;

 private:
  [[nodiscard]] bool logs_in_to_server() const;
  void check_store(bool callers_log_in) const;
  void check_server(bool callers_log_in) const;

  Settings settings_;
  ClientOptions options_;
  bool is_remote_;
  bool names_warehouse_;
  std::unique_ptr<server::Metastore> metastore_;
  std::unique_ptr<catalog::Housekeeping> housekeeping_;
};

}  // namespace skep::tools
