#pragma once

#include <skep/hms/objects_types.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Partition names as Hive spells them: `day=2024-01-01/city=a%2Fb`.
namespace skep {

/// Stands for a null or empty value in a name.
inline constexpr std::string_view kDefaultPartition = "__HIVE_DEFAULT_PARTITION__";

/// Percent-escapes the characters that Hive keeps out of directory names.
std::string escape_partition_text(std::string_view text);

/// The reverse of `escape_partition_text`. A malformed escape stays as it is.
std::string unescape_partition_text(std::string_view text);

/// Throws unless there is one value for each key.
std::string partition_name(const std::vector<hms::FieldSchema>& keys,
                           const std::vector<std::string>& values);

/// The keys and values of a name, unescaped and in order. Throws if a part is not `key=value`.
std::vector<std::pair<std::string, std::string>> parse_partition_name(std::string_view name);

}  // namespace skep
