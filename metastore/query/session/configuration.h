#pragma once

#include <skep/client.h>

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "query/value/calendar.h"

namespace skep::query {

/// One session's settings and variables: what SET and RESET change, and what `${...}` reads.
class Configuration {
 public:
  using Notify = std::function<void(const std::string&)>;

  /// `properties` are those that `settings` came from, with the keys that mean nothing to Skep.
  /// A session that `is_remote` sees neither the environment nor the server's own settings.
  Configuration(Settings settings, const std::vector<Property>& properties, Client& client,
                std::string user, Notify notify, bool is_remote);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const TimeZone& zone() const { return zone_; }
  /// In UTC. `hive.test.currenttimestamp` stops the clock.
  [[nodiscard]] Int128 now() const;

  /// `name` is a key, or starts with `hivevar:`, `hiveconf:`, `system:` or `metaconf:`.
  void set(std::string_view name, std::string_view value);
  /// These take what follows their word. SET gives the lines to print.
  std::vector<std::string> run_set(std::string_view text);
  void run_reset(std::string_view keys);
  /// Gives every key the value that it has in a copy of this one.
  void restore(const Configuration& earlier);

  /// As in Hive, a variable that is not set stays as it was written.
  [[nodiscard]] std::string substitute(std::string_view text) const;

 private:
  using Values = std::map<std::string, std::string, std::less<>>;

  void set_key(const std::string& key, std::string_view value);
  void assign(const Setting& setting, const std::string& key, std::string_view value);
  void reset_key(const std::string& key, bool to_default);

  void refuse_restricted(std::string_view key) const;
  /// Whether the key's value is the server's, and is kept from this session.
  [[nodiscard]] bool is_withheld(std::string_view key) const;

  [[nodiscard]] std::optional<std::string> find(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> find_key(std::string_view key) const;
  [[nodiscard]] std::string describe(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> describe_all(bool with_defaults) const;
  /// Returns whether it replaced any.
  bool substitute_once(std::string& text) const;

  Client& client_;
  Notify notify_;
  bool is_remote_;
  Settings first_settings_;
  Settings settings_;
  TimeZone zone_;
  Values given_;  ///< At the start.
  std::set<std::string, std::less<>> given_by_flags_;
  Values changed_;  ///< By SET.
  Values variables_;
  Values system_;
};

}  // namespace skep::query
