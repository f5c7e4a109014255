#include "base/digest.h"

#include <absl/strings/escaping.h>
#include <openssl/sha.h>

namespace skep {

std::string digest(std::string_view bytes) {
  std::string sum(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(sum.data()));
  return absl::BytesToHexString(sum);
}

std::int64_t digest_number(std::string_view bytes) {
  constexpr size_t kHexDigits = 15;
  return std::stoll(digest(bytes).substr(0, kHexDigits), nullptr, 16) + 1;
}

}  // namespace skep
