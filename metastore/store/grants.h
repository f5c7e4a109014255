#pragma once

#include <skep/hms/access_types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/roles.h"

namespace skep::store {

/// What a grant is on, by id, so that it follows a rename. All zero for the whole metastore.
struct GrantTarget {
  std::int64_t database_id = 0;  ///< Only when the target is a database.
  std::int64_t table_id = 0;
  std::int64_t partition_id = 0;
  std::string column;
};

struct GrantRecord {
  std::int64_t id = 0;
  GrantTarget target;
  Principal principal;
  std::optional<std::string> authorizer;
  hms::PrivilegeGrantInfo info;
};

// All in the order in which they were granted.
std::vector<GrantRecord> grants_on(const Snapshot& snapshot, const GrantTarget& target);
/// The same for several partitions of a table, by their ids.
std::map<std::int64_t, std::vector<GrantRecord>> grants_on_partitions(
    const Snapshot& snapshot, std::int64_t table_id, std::span<const std::int64_t> ids);
std::vector<GrantRecord> column_grants_on(const Snapshot& snapshot, std::int64_t table_id);
std::vector<GrantRecord> grants_to(const Snapshot& snapshot, const Principal& principal);
std::vector<GrantRecord> all_grants(const Snapshot& snapshot);

void insert_grant(Transaction& transaction, const GrantRecord& grant);
void delete_grant(Transaction& transaction, std::int64_t id);
void delete_partition_grants(Transaction& transaction, std::int64_t table_id,
                             std::span<const std::int64_t> partition_ids);

}  // namespace skep::store
