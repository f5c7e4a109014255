#include "base/settings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <pwd.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/error.h"
#include "base/protection.h"
#include "base/text.h"

namespace skep {
namespace {

using std::chrono::milliseconds;
using Units = std::map<std::string_view, std::int64_t>;

[[noreturn]] void expected(std::string_view what) {
  fail(ErrorKind::kInvalidInput, "expected ", what);
}

/// A number followed by one of `units`, multiplied out.
std::int64_t quantity(std::string_view text, const Units& units, std::string_view example) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto number = parse_integer(text.substr(0, digits));
  const auto unit = units.find(lower_case(absl::StripAsciiWhitespace(text.substr(digits))));
  std::int64_t product = 0;
  if (!number || unit == units.end() || __builtin_mul_overflow(*number, unit->second, &product) ||
      product > std::int64_t{1} << 52U) {
    expected(example);
  }
  return product;
}

/// How one type of setting is named, read and written.
template <class Value>
struct Type;

template <>
struct Type<std::string> {
  static constexpr std::string_view kName = "text";
  static std::string parse(std::string_view text) { return std::string(text); }
  static std::string print(const std::string& value) { return value; }
};

template <>
struct Type<Secret> {
  static constexpr std::string_view kName = "secret";
  static Secret parse(std::string_view text) { return {std::string(text)}; }
  static std::string print(const Secret& secret) { return secret.text.empty() ? "" : "***"; }
};

template <>
struct Type<bool> {
  static constexpr std::string_view kName = "boolean";
  static bool parse(std::string_view text) {
    if (absl::EqualsIgnoreCase(text, "true")) return true;
    if (absl::EqualsIgnoreCase(text, "false")) return false;
    expected("true or false");
  }
  static std::string print(bool value) { return value ? "true" : "false"; }
};

template <>
struct Type<Port> {
  static constexpr std::string_view kName = "port";
  static Port parse(std::string_view text) {
    const auto number = parse_integer(text);
    if (!number || *number < 0 || *number > 65535) expected("a port from 0 to 65535");
    return {static_cast<int>(*number)};
  }
  static std::string print(Port port) { return absl::StrCat(port.number); }
};

template <>
struct Type<Bytes> {
  static constexpr std::string_view kName = "size";
  static Bytes parse(std::string_view text) {
    constexpr std::int64_t kKi = 1024;
    constexpr std::int64_t kMi = kKi * kKi;
    constexpr std::int64_t kGi = kMi * kKi;
    static const Units kUnits = {{"", 1},      {"b", 1},    {"k", kKi},  {"kb", kKi},
                                 {"kib", kKi}, {"m", kMi},  {"mb", kMi}, {"mib", kMi},
                                 {"g", kGi},   {"gb", kGi}, {"gib", kGi}};
    return {static_cast<size_t>(quantity(text, kUnits, "a size such as 65536, 256MB or 2GB"))};
  }
  static std::string print(Bytes size) { return absl::StrCat(size.count); }
};

template <>
struct Type<milliseconds> {
  static constexpr std::string_view kName = "time";
  static milliseconds parse(std::string_view text) {
    const auto time = parse_duration(text);
    if (!time || *time > std::chrono::years(100'000))
      expected("a time such as 500ms, 300s, 10m, 2h or 3d");
    return *time;
  }
  static std::string print(milliseconds time) {
    if (time.count() % 1000 != 0) return absl::StrCat(time.count(), "ms");
    return absl::StrCat(time.count() / 1000, "s");
  }
};

template <>
struct Type<std::vector<std::string>> {
  static constexpr std::string_view kName = "list";
  static std::vector<std::string> parse(std::string_view text) {
    std::vector<std::string> items = absl::StrSplit(text, ',', absl::SkipWhitespace());
    for (std::string& item : items) absl::StripAsciiWhitespace(&item);
    return items;
  }
  static std::string print(const std::vector<std::string>& items) {
    return absl::StrJoin(items, ",");
  }
};

template <>
struct Type<RegularExpression> {
  static constexpr std::string_view kName = "pattern";
  static RegularExpression parse(std::string_view text) {
    if (!RE2(text, RE2::Quiet).ok()) expected("a regular expression");
    return {std::string(text)};
  }
  static std::string print(const RegularExpression& pattern) { return pattern.text; }
};

template <>
struct Type<Limit> {
  static constexpr std::string_view kName = "number";
  static Limit parse(std::string_view text) {
    const auto number = parse_integer(text);
    if (!number) expected("a whole number, or -1 for no limit");
    return {*number};
  }
  static std::string print(Limit limit) { return absl::StrCat(limit.most); }
};

template <>
struct Type<EventFormat> {
  static constexpr std::string_view kName = "format";
  /// Hive's versions name several classes for the two formats.
  static EventFormat parse(std::string_view text) {
    if (absl::StrContainsIgnoreCase(text, "gzip")) return EventFormat::kGzippedJson;
    if (absl::StrContainsIgnoreCase(text, "json")) return EventFormat::kJson;
    expected("gzip, json, or the class of Hive's encoder for either");
  }
  static std::string print(EventFormat format) {
    return absl::StrCat("org.apache.hadoop.hive.metastore.messaging.json.",
                        format == EventFormat::kJson ? "" : "gzip.Gzip", "JSONMessageEncoder");
  }
};

std::string home_directory() {
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') return home;
  const passwd* user = getpwuid(getuid());
  if (user == nullptr) fail(ErrorKind::kFailed, "no home directory: give --store and --warehouse");
  return user->pw_dir;
}

std::filesystem::path data_directory() {
  // The XDG specification says to ignore a relative path.
  const char* data_home = std::getenv("XDG_DATA_HOME");
  if (data_home != nullptr && *data_home == '/') return std::filesystem::path(data_home) / "skep";
  return home_directory() + "/.local/share/skep";
}

/// A shell leaves `~` alone in `sqlite:~/catalog.db` and `--warehouse=~/data`.
void expand_home(std::string& text, const std::string& prefix) {
  if (text.starts_with(prefix + "~/")) text.replace(prefix.size(), 1, home_directory());
}

}  // namespace

std::span<const Setting> setting_table() {
  using enum Exposure;
  static const std::vector<Setting> kTable = {
      {{"hive.metastore.thrift.bind.host"},
       &Settings::host,
       "127.0.0.1",
       kPrivate,
       "The address to listen on; `0.0.0.0` for every interface. Flag: `--host`."},
      {{"hive.metastore.port", "hive.metastore.thrift.port"},
       &Settings::port,
       "9083",
       kReadable,
       "The port to listen on; 0 takes a free one. Variable: `METASTORE_PORT`. Flag: `--port`."},
      {{"hive.metastore.uris", "hive.metastore.thrift.uris"},
       &Settings::uris,
       "",
       kPrivate,
       "The server that `ls` and `show` ask. With none, they open the store. Flag: `--uri`."},
      {{"skep.store", "javax.jdo.option.ConnectionURL"},
       &Settings::store,
       "",
       kPrivate,
       "The [URL of the store](store.md); `catalog.db` in the data directory if empty. Flag: "
       "`--store`."},
      {{"skep.store.user", "javax.jdo.option.ConnectionUserName"},
       &Settings::store_user,
       "",
       kPrivate,
       "The database's user, unless the URL names one."},
      {{"skep.store.password", "javax.jdo.option.ConnectionPassword"},
       &Settings::store_password,
       "",
       kPrivate,
       "The password, unless the URL or a file has one. Variable: `SKEP_STORE_PASSWORD`."},
      {{"skep.store.password.file"},
       &Settings::store_password_file,
       "",
       kPrivate,
       "A file whose first line is the password."},
      {{"javax.jdo.option.ConnectionDriverName"},
       &Settings::store_driver,
       "",
       kPrivate,
       "Kept for Hive's site files. The URL alone chooses the driver."},
      {{"hive.metastore.warehouse.dir"},
       &Settings::warehouse,
       "",
       kReadable,
       "Where databases go unless they name a location; `warehouse` in the data directory if "
       "empty. Flag: `--warehouse`."},
      {{"hive.metastore.warehouse.external.dir"},
       &Settings::external_warehouse,
       "",
       kReadable,
       "If set, databases go here unless they name a location, and only their managed tables go to "
       "the warehouse."},
      {{"fs.defaultFS", "fs.default.name"},
       &Settings::default_file_system,
       "file:///",
       kPrivate,
       "The file system of a location that has no scheme."},
      {{"skep.cache.size"},
       &Settings::cache_size,
       "256MB",
       kPrivate,
       "The most memory that encoded replies may take; 0 turns the cache off."},
      {{"hive.metastore.server.max.message.size"},
       &Settings::max_message_size,
       "100MB",
       kReadable,
       "A larger request closes its connection."},
      {{"skep.trash.retention"},
       &Settings::trash_retention,
       "3d",
       kPrivate,
       "How long what is dropped from now on stays in the trash."},
      {{"hive.txn.timeout", "hive.metastore.txn.timeout"},
       &Settings::lock_timeout,
       "300s",
       kReadable,
       "A lock is released, and a transaction aborted, after this long without a heartbeat."},
      {{"skep.events.enabled"},
       &Settings::keeps_events,
       "true",
       kPrivate,
       "Whether changes are logged as [notification events](events.md)."},
      {{"hive.metastore.event.db.listener.timetolive"},
       &Settings::event_retention,
       "1d",
       kReadable,
       "How long an event is kept."},
      {{"hive.metastore.event.message.factory"},
       &Settings::event_format,
       "gzip",
       kReadable,
       "The format of events: `gzip`, `json`, or the class of Hive's encoder for either."},
      {{"hive.metastore.limit.partition.request"},
       &Settings::partition_request_limit,
       "-1",
       kReadable,
       "The most partitions that one call may read; -1 for no limit. Names are not limited."},
      {{"hive.metastore.metadata.transformer.class"},
       &Settings::metadata_transformer,
       "",
       kReadable,
       "Any value turns on [Hive 4's translation](compatibility.md#capabilities) of new tables."},
      {{"hive.users.in.admin.role", "hive.metastore.users.in.admin.role"},
       &Settings::admin_users,
       "",
       kPrivate,
       "Users who hold the role `admin`."},
      {{"hive.stats.autogather", "hive.metastore.stats.autogather"},
       &Settings::count_files,
       "true",
       kReadable,
       "Whether Skep fills in `numFiles` and `totalSize`."},
      {{"hive.support.special.characters.tablename",
        "hive.metastore.support.special.characters.tablename"},
       &Settings::special_characters_in_names,
       "true",
       kReadable,
       "Whether new databases and tables may have spaces and punctuation in their names, as in "
       "Hive 4."},
      {{"hive.metastore.disallow.incompatible.col.type.changes"},
       &Settings::check_column_changes,
       "true",
       kConnection,
       "Whether to refuse a change of column type that existing files could not follow."},
      {{"hive.metastore.partition.name.whitelist.pattern"},
       &Settings::partition_value_pattern,
       "",
       kConnection,
       "If not empty, each value of a new partition must match it (RE2 syntax)."},
      {{"hive.metastore.client.socket.timeout"},
       &Settings::client_timeout,
       "600s",
       kConnection,
       "How long `ls` and `show` wait for a server's answer."},
      {{"hive.metastore.client.capability.check"},
       &Settings::check_capabilities,
       "true",
       kConnection,
       "Whether a client must declare that it can read insert-only tables."},
      {{"hive.metastore.expression.proxy"},
       &Settings::expression_proxy,
       "",
       kConnection,
       "Hive's MSCK sets it to say that its expressions are text. No class is loaded."},
      {{"hive.metastore.partition.order.expr"},
       &Settings::partition_order,
       "",
       kConnection,
       "Kept for clients that set it. It has no effect."},
      {{"hive.metastore.try.direct.sql"},
       &Settings::try_direct_sql,
       "true",
       kConnection,
       "Kept for Spark, which reads it to learn whether a failed filter is final."},
      {{"hive.metastore.try.direct.sql.ddl"},
       &Settings::try_direct_sql_ddl,
       "true",
       kConnection,
       "Kept for clients that set it. It has no effect."},
  };
  return kTable;
}

std::string long_spelling(std::string_view key) {
  return absl::StrCat(key.starts_with("metastore.") ? "hive." : "", key);
}

const Setting* find_setting(std::string_view key) {
  const std::string spelled = long_spelling(key);
  for (const Setting& setting : setting_table()) {
    if (std::ranges::find(setting.keys, spelled) != setting.keys.end()) return &setting;
  }
  return nullptr;
}

bool is_ignored(std::string_view key) {
  return find_setting(key) == nullptr && !key.starts_with("skep.") && !is_protection_key(key);
}

void Setting::assign(Settings& settings, std::string_view text) const {
  std::visit([&]<class Value>(Value Settings::* at) { settings.*at = Type<Value>::parse(text); },
             field);
}

std::string Setting::text(const Settings& settings) const {
  return std::visit(
      [&]<class Value>(Value Settings::* at) { return Type<Value>::print(settings.*at); }, field);
}

std::string_view Setting::type_name() const {
  return std::visit([]<class Value>(Value Settings::*) { return Type<Value>::kName; }, field);
}

Settings Settings::from(const std::vector<Property>& properties) {
  refuse_missing_protection(properties);
  std::map<const Setting*, const Property*> chosen;
  for (const Property& property : properties) {
    const Setting* setting = find_setting(property.key);
    if (setting != nullptr) {
      chosen[setting] = &property;
    } else if (property.key.starts_with("skep.")) {
      fail(ErrorKind::kInvalidInput, property.source, ": there is no setting ", property.key);
    }
  }
  Settings settings;
  for (const Setting& setting : setting_table()) {
    setting.assign(settings, setting.default_value);
    const Property* property = chosen[&setting];
    // Hive's template lists its keys with empty values, which mean the default.
    if (property == nullptr || property->value.empty()) continue;
    const std::string text = expand_variables(*property, properties);
    try {
      setting.assign(settings, text);
    } catch (const Error& error) {
      fail(error.kind(), property->source, ": ", property->key, " is '", text, "', ", error.what());
    }
  }
  if (settings.store.empty())
    settings.store = "sqlite:" + (data_directory() / "catalog.db").string();
  if (settings.warehouse.empty()) {
    settings.warehouse = "file:" + (data_directory() / "warehouse").string();
  }
  expand_home(settings.store, "sqlite:");
  expand_home(settings.store_password_file, "");
  expand_home(settings.warehouse, "");
  expand_home(settings.external_warehouse, "");
  return settings;
}

Settings Settings::load(const std::vector<Property>& flags) {
  std::vector<Property> properties = read_site_files();
  if (const char* port = std::getenv("METASTORE_PORT"); port != nullptr && *port != '\0') {
    properties.push_back({"hive.metastore.port", port, "METASTORE_PORT"});
  }
  properties.insert(properties.end(), flags.begin(), flags.end());
  Settings settings = from(properties);
  // Not as a property, in which `${...}` would be replaced.
  const char* password = std::getenv("SKEP_STORE_PASSWORD");
  const auto is_password = [](const Property& flag) {
    return find_setting(flag.key) == find_setting("skep.store.password");
  };
  if (password != nullptr && *password != '\0' && std::ranges::none_of(flags, is_password))
    settings.store_password.text = password;
  return settings;
}

}  // namespace skep
