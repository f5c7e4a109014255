#include "transfer/peer.h"

#include <absl/strings/str_cat.h>

namespace skep::transfer {

Peer::Peer(Connect connect, std::string catalog)
    : connect_(std::move(connect)),
      catalog_(std::move(catalog)),
      client_(connect_(catalog_)),
      kind_(client_.server_kind()) {}

void Peer::use_catalog(const std::string& name) {
  if (name == catalog_) return;
  client_ = connect_(name);
  catalog_ = name;
}

std::string Peer::qualified(const std::string& database) {
  return run([&](detail::Link& link) { return link.qualified(database); });
}

Named<hms::Catalog> Peer::catalogs() {
  Named<hms::Catalog> found;
  // Each server makes the default one for itself, from its own settings.
  found[std::string(kDefaultCatalog)].name = kDefaultCatalog;
  if (kind_ == ServerKind::kHive2) return found;
  const Names names = call(&Service::get_catalogs).names;
  for (const std::string& name : names) {
    if (name == kDefaultCatalog) continue;
    hms::CatalogRequest request;
    request.name = name;
    found[name] = call(&Service::get_catalog, request).catalog;
  }
  return found;
}

hms::Database Peer::database(const std::string& name) {
  // Unless it is told not to, Hive 4 swaps a location under its warehouse for another.
  const auto as_stored = [&](FieldWriter& request) {
    request.add(1, name).add(2, catalog_).add(3, Names{"MANAGE_RAW_METADATA"});
  };
  hms::Database found = kind_ == ServerKind::kHive4
                            ? ask("get_database_req", &Service::recv_get_database_req, as_stored)
                            : client_.get_database(name);
  found.__set_catalogName(catalog_);
  if (!found.__isset.ownerType) found.__set_ownerType(hms::PrincipalType::USER);
  return found;
}

Named<hms::Function> Peer::functions(const std::string& database) {
  const Names names = call(&Service::get_functions, qualified(database), std::string("*"));
  std::vector<hms::Function> all;
  if (catalog_ == kDefaultCatalog && !names.empty()) {
    // Hive lists a function whose name has capitals, but does not find it by that name.
    all = call(&Service::get_all_functions).functions;
  } else {
    for (const std::string& name : names)
      all.push_back(call(&Service::get_function, qualified(database), name));
  }
  Named<hms::Function> found;
  for (hms::Function& function : all) {
    if (function.dbName != database) continue;
    function.functionName = normalize_name(function.functionName);
    function.__set_catName(catalog_);
    found[absl::StrCat(database, ".", function.functionName)] = function;
  }
  return found;
}

std::vector<Leftover> Peer::leftovers(const Names& databases) {
  std::vector<Leftover> found;
  const auto list = [&](const char* kind, const std::string& prefix, const Names& names) {
    for (const std::string& name : names) found.push_back({kind, prefix + name});
  };
  if (kind_ == ServerKind::kHive4) {
    for (const std::string& database : databases) {
      const auto request = [&](FieldWriter& fields) { fields.add(1, catalog_).add(2, database); };
      list("stored procedure", database + ".",
           ask("get_all_stored_procedures", &Service::recv_get_all_stored_procedures, request));
      list("package", database + ".",
           ask("get_all_packages", &Service::recv_get_all_packages, request));
    }
  }
  if (catalog_ != kDefaultCatalog || kind_ == ServerKind::kHive2) return found;
  if (kind_ == ServerKind::kHive4) list("data connector", "", call(&Service::get_dataconnectors));
  const size_t plans =
      ask("get_all_resource_plans", &Service::recv_get_all_resource_plans, [](FieldWriter&) {
      }).items.size();
  if (plans > 0) found.push_back({"resource plans", absl::StrCat("(", plans, ")")});
  return found;
}

std::int64_t Peer::last_txn_id() { return call(&Service::get_open_txns).txn_high_water_mark; }

std::vector<std::int64_t> Peer::unfinished_compactions() {
  if (kind_ != ServerKind::kHive4) return {};
  using hms::TxnType;
  hms::GetOpenTxnsRequest request;
  request.__set_excludeTxnTypes({TxnType::DEFAULT, TxnType::REPL_CREATED, TxnType::READ_ONLY,
                                 TxnType::MATER_VIEW_REBUILD, TxnType::SOFT_DELETE});
  return call(&Service::get_open_txns_req, request).open_txns;
}

}  // namespace skep::transfer
