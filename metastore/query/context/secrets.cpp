#include "query/context/secrets.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>

#include "base/masking.h"

namespace skep::query {

bool looks_secret(std::string_view text) {
  constexpr std::array<std::string_view, 8> kSigns = {
      "passw", "secret", "token", "credential", "access.key", "access_key", "account.key", ".pwd"};
  return std::ranges::any_of(
      kSigns, [&](std::string_view sign) { return absl::StrContainsIgnoreCase(text, sign); });
}

std::string shown_property(std::string_view key, const std::string& value) {
  // Scripts read these values, so the word `key` alone is not reason enough to hide one.
  constexpr std::array kCredentials = {"access", "account", "api",     "auth",   "aws",
                                       "client", "crypt",   "license", "master", "private",
                                       "sign",   "sse",     "ssh",     "ssl"};
  const std::string name = absl::AsciiStrToLower(key);
  const auto is_named = [&](const char* word) { return absl::StrContains(name, word); };
  const bool may_be_secret = std::ranges::any_of(kCredentials, is_named);
  return masked_property(may_be_secret ? name : absl::StrReplaceAll(name, {{"key", "."}}), value);
}

}  // namespace skep::query
