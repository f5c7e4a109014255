#include "query/files/start_files.h"

#include <skep/environment.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

namespace skep::query {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOwnSite = "hiveserver2-site.xml";
constexpr const char* kScript = ".hiverc";

std::optional<fs::path> directory_in(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace

std::vector<Property> read_hiveserver2_site() {
  const auto directory = hive_conf_directory();
  if (!directory || !fs::exists(*directory / kOwnSite)) return {};
  return read_site_file(*directory / kOwnSite);
}

std::vector<std::string> start_scripts() {
  std::vector<std::string> scripts;
  for (const char* variable : {"HIVE_CONF_DIR", "HOME"}) {
    const auto directory = directory_in(variable);
    if (directory && ::access((*directory / kScript).c_str(), F_OK) == 0)
      scripts.push_back(*directory / kScript);
  }
  return scripts;
}

std::set<std::string> start_files() {
  std::set<std::string> files;
  for (const auto& [variable, under] : {std::pair{"HIVE_CONF_DIR", "."},
                                        {"HIVE_HOME", "conf"},
                                        {"HADOOP_CONF_DIR", "."},
                                        {"HADOOP_HOME", "etc/hadoop"}}) {
    const auto top = directory_in(variable);
    if (!top) continue;
    for (const char* name : {"core-site.xml", "hdfs-site.xml", "hive-site.xml",
                             "metastore-site.xml", kOwnSite, kScript})
      files.insert(*top / under / name);
  }
  if (const auto home = directory_in("HOME")) files.insert(*home / kScript);
  // The files that those include.
  for (const std::vector<Property>& properties : {read_site_files(), read_hiveserver2_site()}) {
    for (const Property& property : properties) files.insert(property.source);
  }
  return files;
}

}  // namespace skep::query
