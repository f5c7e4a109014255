#include "model/location.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <vector>

namespace skep {
namespace {

std::string normalize_path(std::string_view path) {
  const bool is_absolute = path.starts_with('/');
  std::vector<std::string_view> parts;
  for (const std::string_view part : absl::StrSplit(path, '/', absl::SkipEmpty())) {
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (part != "." && (part != ".." || !is_absolute)) {
      parts.push_back(part);
    }
  }
  return absl::StrCat(is_absolute ? "/" : "", absl::StrJoin(parts, "/"));
}

}  // namespace

Location Location::parse(std::string_view text) {
  Location location;
  if (const size_t colon = text.find(':'); colon < text.find('/')) {
    location.scheme = absl::AsciiStrToLower(text.substr(0, colon));
    text.remove_prefix(colon + 1);
    if (absl::ConsumePrefix(&text, "//")) {
      location.authority = text.substr(0, text.find('/'));
      text.remove_prefix(location.authority.size());
      if (text.empty()) text = "/";
    }
  }
  location.path = normalize_path(text);
  return location;
}

std::string Location::canonical() const {
  if (scheme == "file") return absl::StrCat("file:", path);
  std::string_view kind = scheme;
  if (kind == "s3a" || kind == "s3n") kind = "s3";
  if (kind == "abfss") kind = "abfs";
  std::string_view host = authority;
  if (kind == "hdfs") absl::ConsumeSuffix(&host, ":8020");
  return absl::StrCat(kind, "://", absl::AsciiStrToLower(host), path);
}

std::string Location::canonical_root() const {
  return Location{scheme, authority, "/"}.canonical();
}

std::string canonical_location(std::string_view location) {
  return location.empty() ? "" : Location::parse(location).canonical();
}

std::string child_location(std::string_view parent, std::string_view child) {
  return absl::StrCat(parent, parent.ends_with('/') || child.empty() ? "" : "/", child);
}

std::optional<std::string_view> parent_location(std::string_view location) {
  const size_t colon = location.find(':');
  const size_t root = location.find('/', colon + (location.substr(colon + 1, 2) == "//" ? 3 : 1));
  if (root == std::string_view::npos || root + 1 == location.size()) return std::nullopt;
  return location.substr(0, std::max(location.rfind('/'), root + 1));
}

std::optional<std::string_view> relative_location(std::string_view base,
                                                  std::string_view location) {
  if (base.empty() || !absl::ConsumePrefix(&location, base)) return std::nullopt;
  if (location.empty() || base.ends_with('/') || absl::ConsumePrefix(&location, "/")) {
    return location;
  }
  return std::nullopt;
}

}  // namespace skep
