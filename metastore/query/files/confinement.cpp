#include "query/files/confinement.h"

#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "model/location.h"
#include "query/files/start_files.h"
#include "warehouse/volumes.h"

namespace skep::query {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> spellings_of(const std::string& path) {
  return local::LinkResolver().spellings(Location::parse(fs::absolute(path).string()).path);
}

bool starts_with_any(std::string_view path, const std::vector<std::string>& starts) {
  return std::ranges::any_of(starts, [&](const auto& start) { return path.starts_with(start); });
}

/// It does not say where a link leads, nor whether anything is there.
[[noreturn]] void refuse(const std::string& path, std::string_view cause) {
  fail(ErrorKind::kForbidden, "Permission denied: ", path, " ", cause);
}

}  // namespace

std::optional<std::string> store_file(const Settings& settings) {
  std::string_view store = absl::StripPrefix(settings.store, "jdbc:");
  return absl::ConsumePrefix(&store, "sqlite:") ? std::optional<std::string>(store) : std::nullopt;
}

Confinement::Confinement(const Settings& settings, const std::string& warehouse) {
  const fs::path temporary = fs::temp_directory_path();
  add_root(warehouse);
  add_root(settings.external_warehouse);
  if (settings.local_roots.empty()) add_root(fs::absolute(temporary));
  for (const std::string& root : settings.local_roots) {
    if (!root.starts_with('/') && !root.starts_with("file:/")) {
      fail(ErrorKind::kInvalidInput, "skep.hiveserver2.local.roots holds '", root,
           "', which is not an absolute local path");
    }
    add_root(root);
  }
  temporary_tables_ = spellings_of(temporary / kTemporaryTablesPrefix);
  // Kerberos keeps tickets there, whatever the temporary directory is.
  reserve("/tmp/krb5cc_");
  reserve(temporary / "krb5cc_");
  reserve_settings(settings);
}

void Confinement::add_root(const std::string& location) {
  const Location parsed = Location::parse(location);
  if (location.empty() || (!parsed.scheme.empty() && !is_local(parsed))) return;
  std::ranges::move(spellings_of(parsed.path), std::back_inserter(roots_));
}

void Confinement::reserve(const std::string& path) {
  if (!path.empty()) std::ranges::move(spellings_of(path), std::back_inserter(reserved_));
}

void Confinement::reserve_settings(const Settings& settings) {
  if (const auto store = store_file(settings)) reserve(*store);
  for (const Setting& setting : setting_table()) {
    const auto* file = std::get_if<FileName Settings::*>(&setting.field);
    if (file != nullptr && *file != &Settings::spill_directory) reserve((settings.**file).path);
  }
  for (const auto* urls : {&settings.jwks_urls, &settings.hs2_jwks_urls}) {
    for (const std::string& url : *urls) {
      if (!url.starts_with("http")) reserve(Location::parse(url).path);
    }
  }
  for (const std::string& file : start_files()) reserve(file);
  for (const char* variable : {"KRB5CCNAME", "KRB5_KTNAME", "KRB5_CLIENT_KTNAME", "KRB5_CONFIG"}) {
    if (const char* file = std::getenv(variable))
      reserve(std::string(absl::StripPrefix(file, "FILE:")));
  }
}

bool Confinement::is_in_root(std::string_view path) const {
  return starts_with_any(path, temporary_tables_) ||
         std::ranges::any_of(roots_, [&](const auto& root) { return is_within(root, path); });
}

bool Confinement::is_reserved(std::string_view path) const {
  return std::ranges::any_of(reserved_, [&](const std::string& file) {
    std::string_view rest = path;
    if (!absl::ConsumePrefix(&rest, file)) return false;
    return rest.empty() || file.ends_with('_') || rest.find_first_of("-./") == 0;
  });
}

bool Confinement::allows(const std::string& path, local::LinkResolver& links) const {
  const std::vector<std::string> spellings = links.spellings(path);
  return is_in_root(spellings.front()) && is_in_root(spellings.back()) &&
         std::ranges::none_of(spellings, [&](const auto& one) { return is_reserved(one); });
}

void Confinement::check(const std::string& path, local::LinkResolver& links) const {
  if (allows(path, links)) return;
  if (is_reserved(path) && is_in_root(path)) refuse(path, "is one of the server's own files");
  refuse(path, "is outside the warehouse and skep.hiveserver2.local.roots, or leads out of them");
}

void Confinement::check_whole(const std::string& path, local::LinkResolver& links) const {
  check(path, links);
  const std::string real = links.spellings(path).back();
  if (std::ranges::any_of(reserved_, [&](const auto& file) { return is_within(real, file); }))
    refuse(path, "may hold the server's own files; use a directory in it");
}

void Confinement::check_named(const std::string& path) const {
  local::LinkResolver links;
  check_whole(path, links);
  for (const std::string& spelling : links.spellings(path)) {
    if (absl::StrContains(spelling, "/.skep-"))
      refuse(path, "is in a directory that Skep keeps for itself");
  }
}

}  // namespace skep::query
