#include "catalog/tables_at.h"

#include <set>

#include "store/claims.h"
#include "store/tables.h"

namespace skep::catalog {

std::vector<TableName> tables_at(const Context& context, const std::string& location) {
  const Directory directory = DirectoryResolver(context.warehouse).resolve(location);
  return context.store.read([&](const Snapshot& snapshot) {
    std::set<std::int64_t> ids;
    for (const std::string& identity : directory.identities) {
      store::find_overlapping_claim(snapshot, store::ClaimKind::kData, store::claim_path(identity),
                                    [&](const store::Claim& claim) {
                                      ids.insert(claim.table_id);
                                      return false;
                                    });
    }
    std::vector<TableName> names;
    for (const std::int64_t id : ids) {
      if (const auto table = store::find_table(snapshot, id)) names.push_back(table->name);
    }
    return names;
  });
}

}  // namespace skep::catalog
