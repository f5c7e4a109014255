#include "base/settings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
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

template <>
struct Type<FileName> {
  static constexpr std::string_view kName = "file";
  static FileName parse(std::string_view text) {
    FileName file{std::string(text)};
    expand_home(file.path, "");
    return file;
  }
  static std::string print(const FileName& file) { return file.path; }
};

template <>
struct Type<KeyFamily> {
  static constexpr std::string_view kName = "keys";
  static KeyFamily parse(std::string_view /*text*/) { return {}; }
  static std::string print(const KeyFamily& family) { return family.properties ? "***" : ""; }
};

}  // namespace

std::span<const Setting> setting_table() {
  static const std::vector<Setting> kTable = [] {
    std::vector<Setting> table;
    for (const auto rows :
         {catalog_settings, storage_settings, security_settings, monitoring_settings,
          query_settings, hiveserver2_settings, spark_settings})
      std::ranges::move(rows(), std::back_inserter(table));
    return table;
  }();
  return kTable;
}

std::string KeyFamily::value(std::string_view key) const {
  if (!properties) return "";
  const auto last =
      std::ranges::find(properties->rbegin(), properties->rend(), key, &Property::key);
  return last == properties->rend() ? "" : expand_variables(*last, *properties);
}

std::string long_spelling(std::string_view key) {
  return absl::StrCat(key.starts_with("metastore.") ? "hive." : "", key);
}

const Setting* find_setting(std::string_view key) {
  const std::string spelled = long_spelling(key);
  const auto covers = [&](std::string_view listed) {
    return absl::ConsumeSuffix(&listed, "*") ? spelled.starts_with(listed) : spelled == listed;
  };
  for (const Setting& setting : setting_table()) {
    if (std::ranges::any_of(setting.keys, covers)) return &setting;
  }
  return nullptr;
}

bool is_ignored(std::string_view key) {
  return find_setting(key) == nullptr && !key.starts_with("skep.") && !is_protection_key(key);
}

Port Port::parse(std::string_view what, std::string_view text) {
  try {
    return Type<Port>::parse(text);
  } catch (const Error& error) {
    fail(error.kind(), what, " is '", text, "', ", error.what());
  }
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
    if (property == nullptr) continue;
    if (const auto* family = std::get_if<KeyFamily Settings::*>(&setting.field)) {
      (settings.**family).properties = std::make_shared<const std::vector<Property>>(properties);
      continue;
    }
    // Hive's template lists its keys with empty values, which mean the default.
    if (property->value.empty()) continue;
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
