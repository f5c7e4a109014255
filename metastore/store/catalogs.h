#pragma once

#include <skep/hms/objects_types.h>

#include "store/transaction.h"

namespace skep::store {

struct CatalogRecord {
  std::int64_t id = 0;
  hms::Catalog definition;
};

std::optional<CatalogRecord> find_catalog(const Snapshot& snapshot, std::string_view name);
std::vector<std::string> catalog_names(const Snapshot& snapshot);

/// Returns its id.
std::int64_t insert_catalog(Transaction& transaction, const hms::Catalog& definition);
void update_catalog(Transaction& transaction, const CatalogRecord& catalog);
/// It must have no live database.
void delete_catalog(Transaction& transaction, std::int64_t id);

/// What tells this store from every other. Empty until it is set.
std::string read_uuid(const Snapshot& snapshot);
void set_uuid(Transaction& transaction, std::string_view uuid);

}  // namespace skep::store
