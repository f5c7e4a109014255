#include "base/protection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "base/error.h"
#include "base/protection_hiveserver2.h"
#include "base/settings.h"

namespace skep {
namespace {

struct Protection {
  [[nodiscard]] bool has_key(std::string_view spelled) const {
    return absl::EqualsIgnoreCase(long_spelling(spelled), key);
  }

  std::string_view key;
  std::string_view name;
  std::array<std::string_view, 4> harmless_values;  ///< Besides the empty one. A list may mix them.
};

constexpr std::array kProtections = std::to_array<Protection>({
    {"hive.metastore.authentication",
     "a login other than KERBEROS or JWT",
     {"NOSASL", "NONE", "KERBEROS", "JWT"}},
    {"hive.metastore.authorization.storage.checks", "authorization", {"false"}},
    {"hive.metastore.pre.event.listeners", "authorization by a Java listener", {}},
    {"hive.security.metastore.authorization.manager",
     "authorization",
     {"org.apache.hadoop.hive.ql.security.authorization."
      "DefaultHiveMetastoreAuthorizationProvider"}},
    {"hive.metastore.server.filter.enabled", "filtering by a Java hook", {"false"}},
});

constexpr std::array kHiveServer2Protections = std::to_array<Protection>({
    {"hive.server2.authentication",
     "a login other than KERBEROS, JWT or skep.hiveserver2.password.file",
     {"NOSASL", "NONE", "KERBEROS", "JWT"}},
    {"hive.security.authorization.enabled", "authorization of queries", {"false"}},
    {"hive.server2.session.hook", "a Java hook", {}},
    {"hive.semantic.analyzer.hook", "a Java hook", {}},
    {"hive.server2.builtin.udf.whitelist", "a list of allowed functions", {}},
    {"hive.server2.builtin.udf.blacklist",
     "a ban on functions",
     {"reflect", "reflect2", "java_method", "in_file"}},
});

constexpr std::array kSwitches = std::to_array<std::string_view>(
    {"hive.metastore.authentication", "hive.metastore.sasl.enabled", "hive.metastore.use.SSL"});
constexpr std::array kHiveServer2Switches = std::to_array<std::string_view>(
    {"hive.server2.authentication", "hive.server2.use.SSL", "hive.server2.thrift.sasl.qop"});

/// The right spelling of a key that would turn on a protection but for its letter case.
std::optional<std::string_view> meant_switch(std::string_view key,
                                             std::span<const std::string_view> switches) {
  const std::string spelled = long_spelling(key);
  for (const std::string_view right : switches) {
    if (spelled != right && absl::EqualsIgnoreCase(spelled, right)) return right;
  }
  return std::nullopt;
}

void refuse_missing(const std::vector<Property>& properties,
                    std::span<const Protection> protections,
                    std::span<const std::string_view> switches) {
  for (const Property& property : properties) {
    const auto right = meant_switch(property.key, switches);
    if (right && !property.value.empty() && !absl::EqualsIgnoreCase(property.value, "false"))
      fail(ErrorKind::kInvalidInput, property.source, ": ", property.key, " must be spelled ",
           *right);
  }
  for (const Protection& protection : protections) {
    const auto last =
        std::ranges::find_if(properties.rbegin(), properties.rend(),
                             [&](const auto& found) { return protection.has_key(found.key); });
    if (last == properties.rend()) continue;
    const std::string values = expand_variables(*last, properties);
    for (const std::string_view value : absl::StrSplit(values, ',')) {
      const auto is_value = [&](std::string_view text) {
        return absl::EqualsIgnoreCase(text, absl::StripAsciiWhitespace(value));
      };
      if (is_value("") || std::ranges::any_of(protection.harmless_values, is_value)) continue;
      fail(ErrorKind::kUnsupported, last->source, ": ", last->key, " asks for ", protection.name,
           ", which Skep does not support; remove the key to run without it");
    }
  }
}

}  // namespace

bool is_protection_key(std::string_view key) {
  return meant_switch(key, kSwitches) ||
         std::ranges::any_of(kProtections,
                             [&](const Protection& protection) { return protection.has_key(key); });
}

void refuse_missing_protection(const std::vector<Property>& properties) {
  refuse_missing(properties, kProtections, kSwitches);
}

void refuse_missing_hiveserver2_protection(const std::vector<Property>& properties) {
  refuse_missing(properties, kHiveServer2Protections, kHiveServer2Switches);
}

}  // namespace skep
