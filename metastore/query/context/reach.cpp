#include "query/context/reach.h"

#include "model/location.h"
#include "model/parameters.h"

namespace skep::query {

void check_new_directory(Context& context, const hms::Table& table) {
  if (!context.files.is_confined() || !table.sd.location.empty() || is_view(table)) return;
  const hms::Database database = context.catalog.client().get_database(table.dbName);
  for (const std::string& parent : {database.locationUri, database.managedLocationUri}) {
    if (!parent.empty()) context.files.check_allowed(child_location(parent, table.tableName));
  }
}

void check_own_directories(Context& context, const hms::Table& table) {
  if (!context.files.is_confined() || is_temporary(table) || !owns_files(table.parameters)) return;
  context.files.check_allowed(table.sd.location);
  if (table.partitionKeys.empty()) return;
  for (const auto& partition : context.catalog.client().partitions(table.dbName, table.tableName))
    context.files.check_allowed(partition.sd.location);
}

void check_partition_directories(Context& context, const hms::Table& table,
                                 const std::vector<std::string>& names) {
  if (!context.files.is_confined() || names.empty()) return;
  context.files.check_allowed(table.sd.location);
  for (const hms::Partition& partition :
       context.catalog.client().get_partitions_by_names(table.dbName, table.tableName, names))
    context.files.check_allowed(partition.sd.location);
}

}  // namespace skep::query
