#pragma once

#include <map>
#include <string>
#include <string_view>

// What the parameters of a table or partition, and a call's context, mean to the metastore.
namespace skep {

using Parameters = std::map<std::string, std::string>;

namespace table_type {
inline constexpr std::string_view kManaged = "MANAGED_TABLE";
inline constexpr std::string_view kExternal = "EXTERNAL_TABLE";
inline constexpr std::string_view kView = "VIRTUAL_VIEW";
inline constexpr std::string_view kMaterializedView = "MATERIALIZED_VIEW";
}  // namespace table_type

inline constexpr const char* kLastDdlTime = "transient_lastDdlTime";

/// Of their keys and values.
size_t bytes_of(const Parameters& parameters);

/// Empty if the key is missing.
std::string_view parameter(const Parameters& parameters, const std::string& key);

/// Whether the key's value is `true`, in any case.
bool is_true(const Parameters& parameters, const std::string& key);

/// Whether `EXTERNAL` is `true`, with key and value in any case.
bool is_external(const Parameters& table);

/// Whether dropping the table, or one of its partitions, takes its files along.
bool owns_files(const Parameters& table);

/// Whether the table asks for its files to skip the trash.
bool skips_trash(const Parameters& table);

bool is_iceberg(const Parameters& table);

/// Whether it is an ACID table, with key and value in any case; and one that takes only inserts.
bool is_transactional(const Parameters& table);
bool is_insert_only(const Parameters& table);

/// Whether renaming the table, or one of its partitions, moves the files.
bool follows_its_name(const Parameters& table);

/// Whether each partition has grants of its own, as in Hive's legacy authorization.
bool has_partition_grants(const Parameters& table);

/// Makes a table's type and its `EXTERNAL` parameter agree. Throws on a type that Hive lacks.
void settle_table_type(std::string& type, Parameters& table);

/// Sets the time of the last change, unless the client did.
void stamp_ddl_time(Parameters& parameters);

}  // namespace skep
