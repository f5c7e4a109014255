#include "catalog/partition_rows.h"

#include <skep/partition_name.h>

#include "catalog/definitions.h"
#include "catalog/partitions.h"
#include "catalog/statistics.h"
#include "model/pattern.h"

namespace skep::catalog {

void check_partition_values(const Caller& caller, const std::vector<std::string>& values) {
  const std::string& allowed = caller.settings->partition_value_pattern.text;
  if (allowed.empty()) return;
  const Pattern pattern = Pattern::for_expression(allowed);
  for (const std::string& value : values) {
    if (pattern.matches(value)) continue;
    fail(ErrorKind::kFailed, "Partition value '", value,
         "' contains a character not matched by whitelist pattern '", allowed, "'");
  }
}

std::string new_partition_name(const Caller& caller, const store::TableOutline& table,
                               const std::vector<std::string>& values) {
  std::string name = partition_name(table.keys, values);
  check_key_text("partition name", name, kMaxPartitionNameBytes);
  check_partition_values(caller, values);
  return name;
}

void check_belongs_to(const store::TableOutline& table, const hms::Partition& partition) {
  const TableName named = table_of(partition);
  if (named.name != table.name.name || named.database.name != table.name.database.name ||
      (partition.__isset.catName && named != table.name)) {
    fail(ErrorKind::kFailed, "Partition does not belong to target table ", table.name.text(),
         ". It belongs to the table ", named.text());
  }
}

void copy_definition(const hms::Partition& from, store::LayoutWriter& layouts,
                     store::PartitionRecord& record) {
  record.values = from.values;
  record.last_access_time = from.lastAccessTime;
  if (from.writeId > 0) record.write_id = from.writeId;
  if (from.__isset.sd) record.layout = layouts.store(from.sd);
}

void redefine(Transaction& transaction, const hms::Partition& from, store::LayoutWriter& layouts,
              store::PartitionRecord& record) {
  const std::optional<store::Layout> before = record.layout;
  copy_definition(from, layouts, record);
  if (from.createTime != 0) record.create_time = from.createTime;
  if (!before || !record.layout || before->column_list_id == record.layout->column_list_id) return;
  const auto columns = store::read_column_list(transaction, before->column_list_id);
  discard_statistics(transaction, record.id, outdated_columns(columns, from.sd.cols),
                     record.parameters);
}

}  // namespace skep::catalog
