#include "monitor/assets.h"

#include <map>

namespace skep::monitor {

std::optional<Response> find_asset(std::string_view path) {
  using Table = std::map<std::string_view, std::string_view>;
  static const Table kFiles = {
#include <page.inc>
  };
  static const Table kTypes = {{".css", "text/css; charset=utf-8"},
                               {".html", "text/html; charset=utf-8"},
                               {".js", "text/javascript; charset=utf-8"},
                               {".svg", "image/svg+xml"}};
  const auto found = kFiles.find(path == "/" ? "/index.html" : path);
  if (found == kFiles.end()) return std::nullopt;
  const auto& [name, contents] = *found;
  return Response{200, std::string(contents), kTypes.at(name.substr(name.rfind('.')))};
}

}  // namespace skep::monitor
