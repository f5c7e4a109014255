#include "base/protection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/error.h"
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

/// The right spelling of a key that would turn on a protection but for its letter case.
std::optional<std::string_view> meant_switch(std::string_view key) {
  const std::string spelled = long_spelling(key);
  for (const std::string_view right :
       {"hive.metastore.authentication", "hive.metastore.sasl.enabled", "hive.metastore.use.SSL"}) {
    if (spelled != right && absl::EqualsIgnoreCase(spelled, right)) return right;
  }
  return std::nullopt;
}

}  // namespace

bool is_protection_key(std::string_view key) {
  return meant_switch(key) || std::ranges::any_of(kProtections, [&](const Protection& protection) {
           return protection.has_key(key);
         });
}

void refuse_missing_protection(const std::vector<Property>& properties) {
  for (const Property& property : properties) {
    const auto right = meant_switch(property.key);
    if (right && !property.value.empty() && !absl::EqualsIgnoreCase(property.value, "false"))
      fail(ErrorKind::kInvalidInput, property.source, ": ", property.key, " must be spelled ",
           *right);
  }
  for (const Protection& protection : kProtections) {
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

}  // namespace skep
