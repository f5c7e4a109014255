#pragma once

#include <skep/hms/objects_types.h>

#include <optional>
#include <string>
#include <vector>

#include "query/context/context.h"
#include "query/syntax/write.h"

// Between the values of partition keys and their text in the catalog.
namespace skep::query {

/// The default partition is null, unless the key is a string. So is text that is not of the type.
Value partition_value(const std::string& text, const Type& type);
/// Null and empty are the default partition.
std::string partition_text(const Value& value, const Type& type);

/// For each key of the table, in order, the text of the value that `spec` gives it, if any. Throws
/// for another key, a repeated one, or a value that is not of its key's type.
std::vector<std::optional<std::string>> partition_values(Context& context, const hms::Table& table,
                                                         const ast::PartitionSpec& spec);

/// The same, but throws unless every key has a value.
std::vector<std::string> all_partition_values(Context& context, const hms::Table& table,
                                              const ast::PartitionSpec& spec);

/// The position of the key that `part` names. Throws if the table has none such.
size_t key_position(const hms::Table& table, const ast::PartitionValue& part);
/// The text of the value that `part` gives to a key. Throws if it has none, or not one of the type.
std::string given_text(Context& context, const ast::PartitionValue& part, const Type& type);

/// The names of those that have all the values that `spec` gives, in order.
std::vector<std::string> matching_names(Context& context, const hms::Table& table,
                                        const ast::PartitionSpec& spec);
/// Those that have all the values that `spec` gives, in order of name.
std::vector<hms::Partition> matching_partitions(Context& context, const hms::Table& table,
                                                const ast::PartitionSpec& spec);

/// With the table's storage and no location, so that the metastore chooses one.
hms::Partition new_partition(const hms::Table& table, std::vector<std::string> values);

}  // namespace skep::query
