#include "base/protection.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>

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
  std::array<std::string_view, 2> harmless_values;  ///< Besides the empty one.
};

constexpr std::array kProtections = std::to_array<Protection>({
    {"hive.metastore.sasl.enabled", "SASL authentication", {"false"}},
    {"hive.metastore.authentication", "authentication", {"NOSASL", "NONE"}},
    {"hive.metastore.use.SSL", "TLS", {"false"}},
    {"hive.metastore.authorization.storage.checks", "authorization", {"false"}},
    {"hive.metastore.pre.event.listeners", "authorization by a Java listener", {}},
    {"hive.security.metastore.authorization.manager",
     "authorization",
     {"org.apache.hadoop.hive.ql.security.authorization."
      "DefaultHiveMetastoreAuthorizationProvider"}},
    {"hive.metastore.server.filter.enabled", "filtering by a Java hook", {"false"}},
});

}  // namespace

bool is_protection_key(std::string_view key) {
  return std::ranges::any_of(kProtections,
                             [&](const Protection& protection) { return protection.has_key(key); });
}

void refuse_missing_protection(const std::vector<Property>& properties) {
  for (const Protection& protection : kProtections) {
    const auto last =
        std::ranges::find_if(properties.rbegin(), properties.rend(),
                             [&](const auto& found) { return protection.has_key(found.key); });
    if (last == properties.rend()) continue;
    const std::string value = expand_variables(*last, properties);
    const auto is_value = [&](std::string_view text) {
      return absl::EqualsIgnoreCase(text, value);
    };
    if (value.empty() || std::ranges::any_of(protection.harmless_values, is_value)) continue;
    fail(ErrorKind::kUnsupported, last->source, ": ", last->key, " asks for ", protection.name,
         ", which Skep does not support; remove the key to run without it");
  }
}

}  // namespace skep
