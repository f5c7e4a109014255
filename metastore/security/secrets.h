#pragma once

#include <openssl/crypto.h>

#include <string_view>

namespace skep::security {

/// In a time that does not tell where they differ.
inline bool is_same_secret(std::string_view one, std::string_view other) {
  return one.size() == other.size() && CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

}  // namespace skep::security
