#pragma once

#include "query/ddl/definitions.h"

// The parts of ALTER TABLE.
namespace skep::query::ddl {

/// What changes alike in a table and in a partition.
struct Edit {
  Context& context;
  const hms::Table& table;  ///< As it was.
  hms::StorageDescriptor& storage;
  Parameters& parameters;
  bool cascades = false;
  bool has_files = true;  ///< A partitioned table has none of its own.
};

void edit(const Edit& target, const ast::alter::SetColumns& change);
void edit(const Edit& target, const ast::alter::ChangeColumn& change);
void edit(const Edit& target, const ast::alter::SetSerde& change);
void edit(const Edit& target, const ast::alter::SetFormat& change);
void edit(const Edit& target, const ast::alter::SetLocation& change);
void edit(const Edit& target, const ast::alter::SetBuckets& change);
void edit(const Edit& target, const ast::alter::SetSkew& change);

/// The table's keys with one changed. Throws if a partition's value is not of the new type.
Columns changed_keys(Context& context, const hms::Table& table, const ast::ColumnDefinition& key);

/// Those that it does not name keep their values.
void set_column_statistics(Context& context, const hms::Table& table,
                           const ast::PartitionSpec& spec, const ast::alter::SetStatistics& set);

void add_partitions(Context& context, const hms::Table& table,
                    const ast::alter::AddPartitions& add);
void drop_partitions(Context& context, const hms::Table& table,
                     const ast::alter::DropPartitions& drop);
void rename_partition(Context& context, const hms::Table& table, const ast::PartitionSpec& from,
                      const ast::PartitionSpec& to);
void exchange_partitions(Context& context, const hms::Table& table,
                         const ast::alter::ExchangePartitions& exchange);

}  // namespace skep::query::ddl
