#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/parameters.h"
#include "query/context/context.h"
#include "query/formats/table_words.h"
#include "query/syntax/ddl/ddl.h"
#include "query/write/locks.h"

// What the DDL statements share: making, finding and checking the catalog's objects.
namespace skep::query::ddl {

using Columns = std::vector<hms::FieldSchema>;

inline constexpr const char* kComment = "comment";
inline constexpr const char* kExternal = "EXTERNAL";
inline constexpr const char* kSortedByBuckets = "SORTBUCKETCOLSPREFIX";

/// Throws for a view, naming `statement`.
hms::Table require_table(Context& context, const ast::TableName& name, std::string_view statement);
/// Throws unless `spec` gives every key a value, and the partition exists.
hms::Partition require_partition(Context& context, const hms::Table& table,
                                 const ast::PartitionSpec& spec);
/// Throws if `spec` selects some partitions and none is such.
std::vector<hms::Partition> require_partitions(Context& context, const hms::Table& table,
                                               const ast::PartitionSpec& spec);

/// Waits for the table's writers, and keeps them out. Nothing is locked for a temporary table.
WriteLocks lock_table(Context& context, const ast::TableName& name);

/// A managed table of the session's user, with no storage.
hms::Table new_table(Context& context, const ast::TableName& name);
hms::PrincipalType::type principal_type(ast::Owner::Sort sort);

/// A table's type follows them. Throws if they would make it transactional.
void set_properties(hms::Table& table, const ast::Properties& properties);
void put_all(Parameters& parameters, const ast::Properties& properties);
/// For when the files, or the way to read them, have changed.
void forget_rows(Parameters& parameters);

hms::FieldSchema stored_definition(const ast::ColumnDefinition& column);
Columns stored_definitions(std::span<const ast::ColumnDefinition> columns);
/// Throws if there is none.
Columns::const_iterator find_column(const Columns& columns, const std::string& name);
/// Throws for a name that is repeated among them, or that Hive does not allow.
void check_names(const Columns& columns, const Columns& keys);
/// Throws unless a partition key can have its type.
void check_key(const hms::FieldSchema& key);

bool is_avro(const hms::StorageDescriptor& storage);
/// Those that queries see, which the SerDe may choose, with the catalog's comments.
Columns visible_columns(const Files& files, const hms::Table& table,
                        const hms::StorageDescriptor& storage);

void set_buckets(hms::StorageDescriptor& storage, const ast::Buckets& buckets);
void set_skew(hms::StorageDescriptor& storage, const ast::Skew& skew);

}  // namespace skep::query::ddl
