#include "security/users.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <grp.h>
#include <pwd.h>

#include <algorithm>
#include <cerrno>

#include "base/text.h"
#include "model/names.h"
#include "security/hosts.h"

namespace skep::security {
namespace {

std::vector<std::string> items_of(std::string_view list) {
  std::vector<std::string> items = absl::StrSplit(list, ',', absl::SkipWhitespace());
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

/// Runs one of the `get..._r` functions. The entry points into `space`.
template <class Entry>
bool look_up(const auto& function, const auto& key, Entry& entry, std::vector<char>& space) {
  Entry* found = nullptr;
  while (function(key, &entry, space.data(), space.size(), &found) == ERANGE)
    space.resize(space.size() * 2);
  return found != nullptr;
}

std::vector<std::string> system_groups(const std::string& user) {
  std::vector<char> space(4096);
  passwd account{};
  if (!look_up(getpwnam_r, user.c_str(), account, space)) return {};
  std::vector<gid_t> ids(32);
  int count = static_cast<int>(ids.size());
  while (getgrouplist(user.c_str(), account.pw_gid, ids.data(), &count) < 0) {
    ids.resize(std::max(static_cast<size_t>(count), 2 * ids.size()));
    count = static_cast<int>(ids.size());
  }
  ids.resize(static_cast<size_t>(count));
  std::vector<std::string> names;
  for (const gid_t id : ids) {
    if (group entry{}; look_up(getgrgid_r, id, entry, space)) names.emplace_back(entry.gr_name);
  }
  return names;
}

}  // namespace

bool is_user_name(std::string_view name) {
  return !name.empty() && name.size() <= kMaxNameBytes && is_utf8(name) &&
         std::ranges::none_of(name, absl::ascii_iscntrl) &&
         absl::StripAsciiWhitespace(name) == name;
}

void check_user_name(std::string_view name) {
  if (!is_user_name(name)) refuse("a user's name is empty, too long, or not plain text");
}

Users::Users(const Settings& settings) : proxies_(settings.proxy_users) {
  for (const std::string_view mapping :
       absl::StrSplit(settings.static_groups, ';', absl::SkipWhitespace())) {
    const std::vector<std::string_view> parts = absl::StrSplit(mapping, '=');
    const std::string user(absl::StripAsciiWhitespace(parts.front()));
    if (user.empty() || parts.size() > 2) {
      fail(ErrorKind::kInvalidInput, "hadoop.user.group.static.mapping.overrides has '", mapping,
           "', expected USER=GROUP,GROUP");
    }
    static_groups_[user] = items_of(parts.size() == 2 ? parts.back() : "");
  }
}

std::vector<std::string> Users::groups_of(const std::string& user) const {
  const auto found = static_groups_.find(user);
  return found != static_groups_.end() ? found->second : system_groups(user);
}

void Users::check_proxy(const std::string& proxy, const std::string& user,
                        const std::string& address) const {
  check_user_name(user);
  const std::string prefix = "hadoop.proxyuser." + proxy;
  const auto admits = [&](const char* suffix, const auto& matches) {
    return std::ranges::any_of(
        items_of(proxies_.value(prefix + suffix)),
        [&](const std::string& item) { return item == "*" || matches(item); });
  };
  const std::vector<std::string> groups = groups_of(user);
  if (!admits(".users", [&](const std::string& name) { return name == user; }) &&
      !admits(".groups",
              [&](const std::string& name) { return std::ranges::count(groups, name) > 0; })) {
    refuse("User: ", proxy, " is not allowed to impersonate ", user, "; see ", prefix,
           ".users and .groups");
  }
  if (!admits(".hosts", [&](const std::string& hosts) { return is_among(address, hosts); })) {
    refuse("Unauthorized connection for super-user: ", proxy, " from IP ", address, "; see ",
           prefix, ".hosts");
  }
}

Identity Users::identify(const std::string& login, Proof proof, const std::string& user,
                         const std::string& address) const {
  check_user_name(login);
  if (user.empty() || user == login) return {login, groups_of(login), login, proof};
  check_proxy(login, user, address);
  return {user, groups_of(user), login, proof};
}

}  // namespace skep::security
