#include "hiveserver2/catalog_access.h"

#include <skep/environment.h>

#include <algorithm>

#include "base/log.h"
#include "catalog/housekeeping.h"
#include "security/authenticator.h"
#include "server/local_transport.h"

namespace skep::tools {
namespace {

[[noreturn]] void refuse_open_door() {
  fail(ErrorKind::kInvalidInput,
       "the metastore asks for a login, and HiveServer2 would let anyone in without one; set "
       "hive.server2.authentication or skep.hiveserver2.password.file");
}

bool names_warehouse(const Property& property) {
  return long_spelling(property.key) == "hive.metastore.warehouse.dir" && !property.value.empty();
}

}  // namespace

CatalogAccess::CatalogAccess(const Arguments& arguments, Settings settings, bool callers_log_in)
    : settings_(std::move(settings)),
      options_(client_options(arguments)),
      is_remote_(names_server(arguments, settings_)),
      names_warehouse_(std::ranges::any_of(given_properties(arguments), names_warehouse)) {
  is_remote_ ? check_server(callers_log_in) : check_store(callers_log_in);
}

CatalogAccess::~CatalogAccess() = default;

void CatalogAccess::check_store(bool callers_log_in) const {
  if (settings_.uses_tls && !settings_.hs2_uses_tls) {
    fail(ErrorKind::kInvalidInput,
         "hive.metastore.use.SSL asks for TLS, and HiveServer2 would serve the same store in the "
         "clear; set hive.server2.use.SSL=true");
  }
  if (security::asks_for_login(settings_) && !callers_log_in) refuse_open_door();
}

bool CatalogAccess::logs_in_to_server() const {
  return options_.login != Login::kNone || !options_.tls.certificate.empty();
}

void CatalogAccess::check_server(bool callers_log_in) const {
  if (logs_in_to_server() && !callers_log_in) refuse_open_door();
  if (logs_in_to_server() && !options_.http &&
      (options_.login == Login::kNone || options_.login == Login::kDelegationToken)) {
    fail(ErrorKind::kInvalidInput,
         "HiveServer2 acts for its callers at the metastore, which needs Kerberos, a password or "
         "hive.metastore.client.thrift.transport.mode=http");
  }
  if (callers_log_in && !logs_in_to_server())
    log::warning("HiveServer2 has no login to the metastore, which so checks nobody's rights");
  if (options_.tls.enabled && !settings_.hs2_uses_tls)
    log::warning("the metastore has TLS and HiveServer2 has none: hive.server2.use.SSL is off");
}

void CatalogAccess::open() {
  if (is_remote_) {
    Client client(settings_.uris, options_);
    if (names_warehouse_) return;
    if (std::string warehouse = server_warehouse(client); !warehouse.empty())
      settings_.warehouse = std::move(warehouse);
    return;
  }
  options_.framed_transport = options_.compact_protocol = options_.send_user = false;
  metastore_ = std::make_unique<server::Metastore>(settings_, sql::IfMissing::kCreate);
  if (!settings_.is_read_only)
    housekeeping_ = std::make_unique<catalog::Housekeeping>(metastore_->catalog());
}

std::unique_ptr<Client> CatalogAccess::connect(security::Identity caller) const {
  // Or the calls would come from the account of this process.
  if (caller.user.empty()) caller.user = "anonymous";
  security::check_user_name(caller.user);
  ClientOptions options = options_;
  if (logs_in_to_server() || options.http) {
    options.proxy_user = caller.user;
  } else {
    options.user = caller.user;
    options.groups = caller.groups;
    options.send_user = is_remote_;
  }
  if (is_remote_) return std::make_unique<Client>(settings_.uris, options);
  return std::make_unique<Client>(server::connect_locally(*metastore_, caller), options);
}

std::string CatalogAccess::description() const {
  if (is_remote_)
    return absl::StrCat("metastore ", settings_.uris, ", warehouse ", settings_.warehouse);
  return metastore_->description();
}

}  // namespace skep::tools
