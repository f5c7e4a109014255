#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "security/identity.h"

namespace skep::security {

/// Whether it is text that the store can hold, with no control characters and no outer spaces.
bool is_user_name(std::string_view name);
/// Throws `kForbidden` unless it is.
void check_user_name(std::string_view name);

/// Who is in which group, and who may act for whom, by Hadoop's settings. Thread-safe.
class Users {
 public:
  /// Throws if the settings are malformed.
  explicit Users(const Settings& settings);

  /// The primary group comes first. None for a user whom the operating system does not know.
  [[nodiscard]] std::vector<std::string> groups_of(const std::string& user) const;

  /// Throws `kForbidden` unless `proxy`, at that address, may act for `user`.
  void check_proxy(const std::string& proxy, const std::string& user,
                   const std::string& address) const;

  /// Of one who has proved to be `login`, and asks to act as `user` unless that is empty.
  [[nodiscard]] Identity identify(const std::string& login, Proof proof, const std::string& user,
                                  const std::string& address) const;

 private:
  KeyFamily proxies_;
  std::map<std::string, std::vector<std::string>> static_groups_;
};

}  // namespace skep::security
