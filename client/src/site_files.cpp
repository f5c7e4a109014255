#include <skep/site_files.h>

#include <skep/environment.h>
#include <skep/error.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <pugixml.hpp>
#include <string_view>

namespace skep {
namespace {

namespace fs = std::filesystem;

// Both stop a file or a value that refers to itself.
constexpr int kMaxIncludeDepth = 10;
constexpr int kMaxExpansions = 100;

std::optional<std::string> environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

/// Hadoop takes a property's name and value from a child element or from an attribute.
std::string member(const pugi::xml_node& property, const char* name) {
  std::string text = property.attribute(name).value();
  for (const pugi::xml_node& piece : property.child(name).children()) text += piece.value();
  constexpr const char* kSpace = " \t\r\n";
  text.erase(text.find_last_not_of(kSpace) + 1);
  return text.erase(0, text.find_first_not_of(kSpace));
}

void read_file(const fs::path& file, int depth, std::vector<Property>& properties);

void read_children(const pugi::xml_node& parent, const fs::path& file, int depth,
                   std::vector<Property>& properties) {
  if (depth > kMaxIncludeDepth) {
    throw Error(ErrorKind::kInvalidInput, file.string() + ": includes are nested too deeply");
  }
  for (const pugi::xml_node& node : parent.children()) {
    const std::string_view tag = node.name();
    if (tag == "property") {
      properties.push_back({member(node, "name"), member(node, "value"), file.string()});
    } else if (tag == "configuration") {
      read_children(node, file, depth + 1, properties);
    } else if (tag == "xi:include") {
      const fs::path included = file.parent_path() / node.attribute("href").value();
      const pugi::xml_node fallback = node.child("xi:fallback");
      if (!fallback.empty() && !fs::exists(included)) {
        read_children(fallback, file, depth + 1, properties);
      } else {
        read_file(included, depth, properties);
      }
    }
  }
}

void read_file(const fs::path& file, int depth, std::vector<Property>& properties) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_file(file.c_str());
  if (!parsed) {
    throw Error(ErrorKind::kInvalidInput, "cannot read " + file.string() + ": " +
                                              parsed.description() + " at byte " +
                                              std::to_string(parsed.offset));
  }
  if (document.child("configuration").empty() && document.child("property").empty()) {
    throw Error(ErrorKind::kInvalidInput, file.string() + " has no <configuration> element");
  }
  read_children(document, file, depth, properties);
}

std::optional<std::string> variable(const std::string& name, const std::vector<Property>& all) {
  if (name.starts_with("env.") || name.starts_with("env:")) {
    const size_t fallback = name.find(":-", 4);
    if (fallback == std::string::npos) return environment(name.substr(4));
    return environment(name.substr(4, fallback - 4)).value_or(name.substr(fallback + 2));
  }
  const std::string key = name.starts_with("system:") ? name.substr(7) : name;
  if (key == "user.name") return environment("USER");
  if (key == "user.home") return environment("HOME");
  const auto found = std::ranges::find(all.rbegin(), all.rend(), key, &Property::key);
  if (found == all.rend()) return std::nullopt;
  return found->value;
}

std::optional<fs::path> site_directory(const std::string& variable,
                                       const std::string& home_variable, const char* under_home) {
  if (const auto named = environment(variable)) {
    if (fs::is_directory(*named)) return *named;
    throw Error(ErrorKind::kInvalidInput, variable + " is not a directory: " + *named);
  }
  if (const auto home = environment(home_variable)) return fs::path(*home) / under_home;
  return std::nullopt;
}

}  // namespace

std::vector<Property> read_site_file(const fs::path& file) {
  std::vector<Property> properties;
  read_file(file, 0, properties);
  return properties;
}

std::optional<fs::path> hive_conf_directory() {
  return site_directory("HIVE_CONF_DIR", "HIVE_HOME", "conf");
}

std::vector<Property> read_site_files() {
  std::vector<Property> properties;
  const auto read = [&](const std::optional<fs::path>& directory,
                        std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (directory && fs::exists(*directory / name)) read_file(*directory / name, 0, properties);
    }
  };
  read(site_directory("HADOOP_CONF_DIR", "HADOOP_HOME", "etc/hadoop"),
       {"core-site.xml", "hdfs-site.xml"});
  read(hive_conf_directory(),
       {"core-site.xml", "hdfs-site.xml", "hive-site.xml", "metastore-site.xml"});
  return properties;
}

std::string expand_variables(const Property& property, const std::vector<Property>& all) {
  const auto failure = [&](const std::string& cause) {
    return Error(ErrorKind::kInvalidInput, property.source + ": " + property.key + " " + cause);
  };
  std::string text = property.value;
  for (int round = 0; round < kMaxExpansions; ++round) {
    const size_t open = text.rfind("${");
    const size_t close = text.find('}', open);
    if (close == std::string::npos) return text;
    const std::string name = text.substr(open + 2, close - open - 2);
    const auto value = variable(name, all);
    // What looks like a variable may be a part of the password itself.
    if (!value && property.key.ends_with("password"))
      throw failure("uses a variable that has no value");
    if (!value) throw failure("uses ${" + name + "}, which has no value");
    text.replace(open, close + 1 - open, *value);
  }
  throw failure("has variables that refer to each other");
}

}  // namespace skep
