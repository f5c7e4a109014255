#pragma once

#include <skep/site_files.h>

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/settings_hiveserver2.h"
#include "base/settings_monitoring.h"
#include "base/settings_query.h"
#include "base/settings_security.h"
#include "base/settings_spark.h"
#include "base/settings_storage.h"

namespace skep {

/// Every setting's value. `setting_table` gives the keys, defaults and meanings.
struct Settings : StorageSettings,
                  SecuritySettings,
                  MonitoringSettings,
                  QuerySettings,
                  HiveServer2Settings,
                  SparkSettings {
  std::string host;
  Port port;
  std::string uris;
  std::string store;
  std::string store_user;
  Secret store_password;
  FileName store_password_file;
  std::string store_driver;
  std::string warehouse;
  std::string external_warehouse;
  Bytes cache_size;
  Bytes max_message_size;
  std::chrono::milliseconds trash_retention{};
  std::chrono::milliseconds lock_timeout{};
  bool keeps_events = false;
  std::chrono::milliseconds event_retention{};
  EventFormat event_format{};
  Limit partition_request_limit;
  std::string metadata_transformer;
  std::string expression_proxy;
  std::string partition_order;
  std::chrono::milliseconds client_timeout{};
  std::vector<std::string> admin_users;
  bool authorizes = false;
  bool is_read_only = false;
  bool audits = false;
  bool count_files = false;
  bool special_characters_in_names = false;
  bool check_column_changes = false;
  RegularExpression partition_value_pattern;
  bool check_capabilities = false;
  bool try_direct_sql = false;
  bool try_direct_sql_ddl = false;

  /// The defaults, overridden by `properties` in order. Keys of other programs are ignored.
  /// Throws on a bad value, an unknown `skep.` key, or a key that asks for protection we lack.
  static Settings from(const std::vector<Property>& properties);

  /// The defaults, then the site files, then the environment, then `flags`.
  static Settings load(const std::vector<Property>& flags);
};

/// How far a setting reaches.
enum class Exposure : std::uint8_t {
  kPrivate,     ///< Never leaves the process.
  kReadable,    ///< Clients may read it with get_config_value.
  kConnection,  ///< Also, a client may change it for itself with setMetaConf.
};

struct Setting {
  using Field =
      std::variant<std::string Settings::*, bool Settings::*, Port Settings::*, Bytes Settings::*,
                   std::chrono::milliseconds Settings::*, std::vector<std::string> Settings::*,
                   RegularExpression Settings::*, Limit Settings::*, EventFormat Settings::*,
                   Secret Settings::*, FileName Settings::*, KeyFamily Settings::*>;

  /// Each `hive.metastore.` key also stands for its `metastore.` spelling. One that ends in `*`
  /// stands for all that start so.
  std::vector<std::string_view> keys;
  Field field;
  std::string_view default_value;
  Exposure exposure;
  std::string_view meaning;

  /// Throws, saying what was expected, if `text` is not of the setting's type.
  void assign(Settings& settings, std::string_view text) const;
  [[nodiscard]] std::string text(const Settings& settings) const;
  [[nodiscard]] std::string_view type_name() const;
};

std::span<const Setting> setting_table();

// Its rows, by subject.
std::vector<Setting> catalog_settings();
std::vector<Setting> storage_settings();
std::vector<Setting> security_settings();
std::vector<Setting> monitoring_settings();
std::vector<Setting> query_settings();
std::vector<Setting> hiveserver2_settings();
std::vector<Setting> spark_settings();

/// Null for a key that is not ours.
const Setting* find_setting(std::string_view key);

/// Whether the key neither sets anything nor can stop a start.
bool is_ignored(std::string_view key);

/// `metastore.x` as `hive.metastore.x`; any other key as it is.
std::string long_spelling(std::string_view key);

}  // namespace skep
