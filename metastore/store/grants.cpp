#include "store/grants.h"

#include "store/by_id.h"
#include "store/documents.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelect =
    "SELECT id, database_id, table_id, partition_id, column_name, principal_type, principal_name,"
    " authorizer, details FROM skep_grants";

GrantRecord read_grant(const sql::Cursor& row) {
  GrantRecord grant{row.integer(0),
                    {row.integer(1), row.integer(2), row.integer(3), row.string(4)},
                    {static_cast<hms::PrincipalType::type>(row.integer(5)), row.string(6)},
                    row.optional_string(7)};
  from_document(row.text(8), grant.info);
  return grant;
}

std::vector<GrantRecord> read_grants(const sql::Rows& rows) {
  std::vector<GrantRecord> grants;
  while (rows->next()) grants.push_back(read_grant(*rows));
  return grants;
}

}  // namespace

std::vector<GrantRecord> grants_on(const Snapshot& snapshot, const GrantTarget& target) {
  constexpr sql::Text kWhere =
      " WHERE table_id = ? AND partition_id = ? AND database_id = ? AND column_name = ?";
  return read_grants(snapshot.sql.query<kSelect + kWhere + kFewById>(
      target.table_id, target.partition_id, target.database_id, target.column));
}

std::map<std::int64_t, std::vector<GrantRecord>> grants_on_partitions(
    const Snapshot& snapshot, std::int64_t table_id, std::span<const std::int64_t> ids) {
  std::map<std::int64_t, std::vector<GrantRecord>> grants;
  snapshot.sql.query_each<
      kSelect + sql::Text(" WHERE table_id = ? AND column_name = '' AND partition_id"), kFewById>(
      ids, [&](const sql::Cursor& row) { grants[row.integer(3)].push_back(read_grant(row)); },
      table_id);
  return grants;
}

std::vector<GrantRecord> column_grants_on(const Snapshot& snapshot, std::int64_t table_id) {
  constexpr sql::Text kWhere = " WHERE table_id = ? AND partition_id = 0 AND column_name <> ''";
  return read_grants(snapshot.sql.query<kSelect + kWhere + kFewById>(table_id));
}

std::vector<GrantRecord> grants_to(const Snapshot& snapshot, const Principal& principal) {
  constexpr sql::Text kWhere = " WHERE principal_type = ? AND principal_name = ?";
  return read_grants(
      snapshot.sql.query<kSelect + kWhere + kFewById>(principal.type, principal.name));
}

std::vector<GrantRecord> all_grants(const Snapshot& snapshot) {
  return read_grants(snapshot.sql.query<kSelect + sql::Text(" ORDER BY id")>());
}

void insert_grant(Transaction& transaction, const GrantRecord& grant) {
  const GrantTarget& target = grant.target;
  transaction.sql.execute<"INSERT INTO skep_grants VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)">(
      transaction.next_id(), target.database_id, target.table_id, target.partition_id,
      target.column, grant.principal.type, grant.principal.name, grant.authorizer,
      to_document(grant.info));
  // No cached reply tells of a partition's.
  if (target.partition_id == 0) transaction.touch(Scope::relations());
}

void delete_grant(Transaction& transaction, std::int64_t id) {
  transaction.sql.execute<"DELETE FROM skep_grants WHERE id = ?">(id);
  transaction.touch(Scope::relations());
}

void delete_partition_grants(Transaction& transaction, std::int64_t table_id,
                             std::span<const std::int64_t> partition_ids) {
  transaction.sql.execute_each<"DELETE FROM skep_grants WHERE table_id = ? AND partition_id">(
      partition_ids, table_id);
}

}  // namespace skep::store
