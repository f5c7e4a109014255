#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skep {

/// One `<property>` of a Hadoop-style site file, or a setting from another source.
struct Property {
  std::string key;
  std::string value;
  std::string source;  ///< Where it was set, for messages.
};

/// The properties of one file and of those it includes, in order. Throws if it cannot be parsed.
std::vector<Property> read_site_file(const std::filesystem::path& file);

/// `core-site.xml` and `hdfs-site.xml` from `HADOOP_CONF_DIR`, else `HADOOP_HOME/etc/hadoop`. Then
/// those, `hive-site.xml` and `metastore-site.xml` from `HIVE_CONF_DIR`, else `HIVE_HOME/conf`.
/// Any may be missing. Later properties override earlier ones.
std::vector<Property> read_site_files();

/// Replaces `${key}`, `${env.NAME}`, `${env.NAME:-default}` and `${system:user.name}` in a value.
/// Throws if one has no value: taking the text literally would point at the wrong place.
std::string expand_variables(const Property& property, const std::vector<Property>& all);

/// A time as Hive's settings spell it: `500ms`, `10 min`, or a bare number of seconds.
std::optional<std::chrono::milliseconds> parse_duration(std::string_view text);

}  // namespace skep
