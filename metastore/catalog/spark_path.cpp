#include "catalog/spark_path.h"

#include <absl/strings/match.h>

#include "base/error.h"
#include "model/parameters.h"

namespace skep::catalog {

std::string spark_path(const Warehouse& warehouse, const hms::Table& table) {
  const std::string_view path = parameter(table.sd.serdeInfo.parameters, "path");
  if (!path.starts_with("file:") && !absl::StrContains(path, "://")) return "";
  try {
    return warehouse.qualify(path);
  } catch (const Error&) {
    return "";
  }
}

Directory spark_directory(const Warehouse& warehouse, const hms::Table& table) {
  const std::string path = spark_path(warehouse, table);
  return DirectoryResolver(warehouse).resolve(path == table.sd.location ? "" : path);
}

}  // namespace skep::catalog
