#include "query/session/configuration.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/masking.h"
#include "query/context/secrets.h"
#include "query/session/script.h"
#include "sql/driver.h"

namespace skep::query {
namespace {

constexpr std::string_view kTimeZoneKey = "hive.local.time.zone";
constexpr int kMaxSubstitutions = 40;
constexpr size_t kMaxGrowth = size_t{64} << 20U;

/// Hive's keys that change its answers and that Skep lacks, with the value that Skep behaves as.
constexpr auto kFixedKeys = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"hive.avro.timestamp.skip.conversion", "false"},
    {"hive.cli.print.escape.crlf", "false"},
    {"hive.compat", "0.12"},
    {"hive.default.nulls.last", "false"},
    {"hive.exec.default.partition.name", "__HIVE_DEFAULT_PARTITION__"},
    {"hive.int.timestamp.conversion.in.seconds", "false"},
    {"hive.lazysimple.extended_boolean_literal", "false"},
    {"hive.test.mode", "false"},
});

void refuse_other_answers(std::string_view key, std::string_view value) {
  for (const auto& [fixed, only] : kFixedKeys) {
    if (key == fixed && !value.empty() && !absl::EqualsIgnoreCase(value, only))
      fail(ErrorKind::kUnsupported, key, " is supported only as ", only);
  }
}

/// Whether a statement reads it anew. The rest are read once, by the metastore or the engine.
bool is_of_session(const Setting& setting) {
  static const std::vector<Setting> kOfQueries = query_settings();
  return !setting.keys.front().starts_with("skep.sql.") &&
         std::ranges::find(kOfQueries, setting.keys, &Setting::keys) != kOfQueries.end();
}

bool is_secret(std::string_view name) {
  absl::ConsumePrefix(&name, "hiveconf:");
  const Setting* setting = find_setting(name);
  if (setting == nullptr) return looks_secret(name);
  // The address of a key set may hold a password.
  if (setting->field == Setting::Field(&Settings::jwks_urls) ||
      setting->field == Setting::Field(&Settings::hs2_jwks_urls))
    return true;
  return setting->type_name() == "secret" || setting->type_name() == "keys";
}

/// Whether one of Hive's lists of keys covers the key, under any of its spellings.
bool is_listed(const std::vector<std::string>& starts, std::string_view key) {
  const Setting* setting = find_setting(key);
  return std::ranges::any_of(starts, [&](const std::string& start) {
    const auto is_covered = [&](std::string_view one) { return one.starts_with(start); };
    return is_covered(key) ||
           (setting != nullptr && std::ranges::any_of(setting->keys, is_covered));
  });
}

TimeZone find_zone(const std::string& name) {
  const std::optional<TimeZone> zone = TimeZone::find(name);
  if (!zone) fail(ErrorKind::kInvalidInput, "there is no time zone '", name, "'");
  return *zone;
}

std::optional<std::string> environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

template <class Map>
std::optional<std::string> look_up(const Map& values, std::string_view key) {
  const auto found = values.find(key);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

std::string_view unquoted(std::string_view text) {
  const bool is_quoted = text.size() >= 2 && text.front() == '\'' && text.back() == '\'';
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

Configuration::Configuration(Settings settings, const std::vector<Property>& properties,
                             Client& client, std::string user, Notify notify, bool is_remote)
    : client_(client),
      notify_(std::move(notify)),
      is_remote_(is_remote),
      first_settings_(settings),
      settings_(std::move(settings)),
      zone_(find_zone(settings_.time_zone)) {
  for (const Property& property : properties) {
    given_[property.key] = property.value;
    if (property.source == "--hiveconf") given_by_flags_.insert(property.key);
  }
  for (const auto& [key, value] : given_) refuse_other_answers(key, value);
  std::error_code ignored;
  system_ = {{"user.name", std::move(user)},
             {"java.io.tmpdir", std::filesystem::temp_directory_path(ignored).string()}};
  if (is_remote_) return;
  system_["user.home"] = environment("HOME").value_or("");
  system_["user.dir"] = std::filesystem::current_path(ignored).string();
}

Int128 Configuration::now() const {
  const std::string fixed = find_key("hive.test.currenttimestamp").value_or("");
  // Hive's clock counts milliseconds.
  if (fixed.empty()) return Int128{absl::ToUnixMillis(absl::Now())} * (kNanosPerSecond / 1000);
  const std::optional<Int128> local = read_timestamp(fixed);
  if (!local) fail(ErrorKind::kInvalidInput, "hive.test.currenttimestamp is not a timestamp");
  return zone_.to_utc(*local);
}

void Configuration::set(std::string_view name, std::string_view value) {
  if (name.empty() || name.ends_with(':')) fail(ErrorKind::kInvalidInput, "SET needs a name");
  if (name.starts_with("env:")) fail(ErrorKind::kInvalidInput, "env: variables cannot be set");
  if (absl::ConsumePrefix(&name, "hivevar:")) {
    variables_[std::string(name)] = value;
  } else if (absl::ConsumePrefix(&name, "system:")) {
    system_[std::string(name)] = value;
  } else if (absl::ConsumePrefix(&name, "metaconf:")) {
    client_.set_setting(std::string(name), std::string(value));
  } else {
    set_key(std::string(absl::StripPrefix(name, "hiveconf:")), value);
  }
}

void Configuration::refuse_restricted(std::string_view key) const {
  if (is_remote_ && is_listed(settings_.restricted_keys, key))
    fail(ErrorKind::kForbidden, "Cannot modify ", key, ": it is in hive.conf.restricted.list");
}

bool Configuration::is_withheld(std::string_view key) const {
  const Setting* setting = find_setting(key);
  if (!is_remote_) return setting != nullptr && is_secret(key);
  if (is_listed(settings_.hidden_keys, key)) return true;
  if (setting != nullptr)
    return !is_of_session(*setting) && setting->exposure == Exposure::kPrivate;
  // Nobody can tell which of another program's keys are secrets. A flag was meant for this one.
  const auto given = given_.find(key);
  if (given == given_.end() || changed_.contains(key)) return false;
  return !given_by_flags_.contains(key) || masked_property(key, given->second) != given->second;
}

void Configuration::set_key(const std::string& key, std::string_view value) {
  refuse_restricted(key);
  refuse_other_answers(key, value);
  const Setting* setting = find_setting(key);
  if (setting == nullptr) {
    if (key.starts_with("skep.")) fail(ErrorKind::kInvalidInput, "there is no setting ", key);
  } else if (is_of_session(*setting) || setting->exposure == Exposure::kConnection) {
    assign(*setting, key, value.empty() ? setting->default_value : value);
  } else {
    const std::string advice = is_remote_
                                   ? key + " is the server's, and a session cannot change it"
                                   : key + " is read only at the start; give it with --hiveconf";
    if (key.starts_with("skep.")) fail(ErrorKind::kInvalidOperation, advice);
    notify_("Warning: " + advice);
    return;
  }
  changed_[key] = value;
}

void Configuration::assign(const Setting& setting, const std::string& key, std::string_view value) {
  if (key == kTimeZoneKey) zone_ = find_zone(std::string(value));
  try {
    setting.assign(settings_, value);
  } catch (const Error& error) {
    fail(error.kind(), key, " is '", value, "', ", error.what());
  }
  if (setting.exposure == Exposure::kConnection) client_.set_setting(key, std::string(value));
}

std::vector<std::string> Configuration::run_set(std::string_view text) {
  if (text.empty() || text == "-v") return describe_all(!text.empty());
  const auto [first, rest] = split_first_word(text);
  if (const auto [second, zone] = split_first_word(rest); first == "time" && second == "zone") {
    set(kTimeZoneKey, unquoted(zone));
    return {};
  }
  const size_t equals = text.find('=');
  if (equals != std::string_view::npos) {
    set(absl::StripAsciiWhitespace(text.substr(0, equals)),
        absl::StripAsciiWhitespace(text.substr(equals + 1)));
    return {};
  }
  if (first == "role") fail(ErrorKind::kUnsupported, "SET ROLE is not supported");
  if (!rest.empty()) fail(ErrorKind::kInvalidInput, "expected SET KEY=VALUE");
  return {describe(std::string(text))};
}

void Configuration::run_reset(std::string_view keys) {
  std::vector<std::string> named =
      absl::StrSplit(keys, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
  if (named.empty()) {
    for (const auto& [key, value] : changed_) named.push_back(key);
  }
  const bool to_default = std::erase(named, "-d") > 0;
  for (const std::string& key : named) reset_key(key, to_default);
}

void Configuration::reset_key(const std::string& key, bool to_default) {
  refuse_restricted(key);
  if (const Setting* setting = find_setting(key))
    set_key(key, to_default ? "" : setting->text(first_settings_));
  if (to_default) given_.erase(key);
  changed_.erase(key);
}

void Configuration::restore(const Configuration& earlier) {
  const Settings later = std::exchange(settings_, earlier.settings_);
  zone_ = earlier.zone_;
  for (const auto& [key, value] : std::exchange(changed_, earlier.changed_)) {
    const Setting* setting = find_setting(key);
    if (setting != nullptr && setting->exposure == Exposure::kConnection &&
        setting->text(later) != setting->text(settings_))
      client_.set_setting(key, setting->text(settings_));
  }
}

std::optional<std::string> Configuration::find_key(std::string_view key) const {
  if (const Setting* setting = find_setting(key)) {
    const bool is_store = setting == find_setting("skep.store");
    return is_store ? sql::without_secrets(settings_.store) : setting->text(settings_);
  }
  if (auto changed = look_up(changed_, key)) return changed;
  return look_up(given_, key);
}

std::optional<std::string> Configuration::find(std::string_view name) const {
  if (absl::ConsumePrefix(&name, "env:")) {
    if (is_remote_) fail(ErrorKind::kForbidden, "The server's environment cannot be read");
    return environment(std::string(name));
  }
  if (absl::ConsumePrefix(&name, "system:")) return look_up(system_, name);
  if (absl::ConsumePrefix(&name, "hivevar:")) return look_up(variables_, name);
  if (!absl::ConsumePrefix(&name, "hiveconf:")) return look_up(variables_, name);
  // A script may use its own secrets, but not Skep's.
  const std::optional<std::string> value = find_key(name);
  const bool is_ours = find_setting(name) != nullptr;
  if (is_withheld(name) || (is_ours && value && masked_text(*value) != *value))
    fail(ErrorKind::kForbidden, name, " may be a secret, and cannot be a variable");
  return value;
}

std::string Configuration::describe(const std::string& name) const {
  std::optional<std::string> value;
  if (name.starts_with("metaconf:")) {
    value = client_.get_setting(name.substr(name.find(':') + 1));
  } else if (name.starts_with("hiveconf:") || name.find(':') == std::string::npos) {
    value = find_key(absl::StripPrefix(name, "hiveconf:"));
  }
  if (!value) value = find(name);
  if (!value) return name + " is undefined";
  const bool is_hidden = is_secret(name) || is_withheld(absl::StripPrefix(name, "hiveconf:"));
  return absl::StrCat(name, "=", is_hidden && !value->empty() ? "***" : masked_text(*value));
}

std::vector<std::string> Configuration::describe_all(bool with_defaults) const {
  std::set<std::string> names;
  for (const Values* keys : {&given_, &changed_}) {
    for (const auto& [key, value] : *keys) names.insert(key);
  }
  for (const auto& [name, value] : variables_) names.insert("hivevar:" + name);
  for (const auto& [name, value] : system_) names.insert("system:" + name);
  for (const Setting& setting : setting_table()) {
    if (with_defaults) names.emplace(setting.keys.front());
  }
  std::vector<std::string> lines;
  lines.reserve(names.size());
  for (const std::string& name : names) lines.push_back(describe(name));
  return lines;
}

bool Configuration::substitute_once(std::string& text) const {
  std::string replaced;
  size_t copied = 0;
  for (size_t open = text.find("${"); open != std::string::npos; open = text.find("${", open + 2)) {
    const size_t close = text.find_first_of("}$ ", open + 2);
    if (close == std::string::npos || text[close] != '}') continue;
    const auto value = find(std::string_view(text).substr(open + 2, close - open - 2));
    if (!value) continue;
    replaced.append(text, copied, open - copied).append(*value);
    copied = close + 1;
    if (replaced.size() > kMaxGrowth)
      fail(ErrorKind::kInvalidInput, "with its variables the statement is over 64 MB long");
  }
  if (copied > 0) text.replace(0, copied, replaced);
  return copied > 0;
}

std::string Configuration::substitute(std::string_view text) const {
  std::string result(text);
  for (int round = 0; settings_.substitutes_variables && substitute_once(result); ++round) {
    if (round == kMaxSubstitutions)
      fail(ErrorKind::kInvalidInput, "a variable refers to itself, or is nested too deeply");
  }
  return result;
}

}  // namespace skep::query
