#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/driver.h"

namespace skep::sql {

/// `[jdbc:]scheme://[user[:password]@]host[:port][,...]/database[?option=value[&...]]`
struct ServerUrl {
  /// Its errors quote nothing that could be part of a password.
  static ServerUrl parse(std::string_view text, const Credentials& defaults);

  /// The scheme, hosts and database alone.
  [[nodiscard]] std::string text() const;

  /// These remove the option. Names are in lower case.
  std::optional<std::string> take(const std::string& name);
  std::optional<bool> take_flag(const std::string& name);
  /// Most of the options that are left only tune Java's drivers. Throws if one asks for protection.
  void refuse_unknown_protection() const;

  struct Host {
    std::string name;  ///< Empty for the driver's default.
    int port = 0;      ///< Likewise 0.
  };

  std::string scheme;
  std::vector<Host> hosts;
  std::string database;
  Credentials credentials;
  bool creates_database = false;
  std::chrono::seconds connect_timeout{5};
  size_t most_readers = 10;
  std::map<std::string, std::string> options;
};

}  // namespace skep::sql
