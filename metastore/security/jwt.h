#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace skep::security {

/// What a token must claim. Either may be empty, for anything.
struct ExpectedClaims {
  std::string issuer;
  std::vector<std::string> audiences;
};

/// The public signing keys of a JSON Web Key Set. Thread-safe.
class KeySet {
 public:
  /// Passes over keys of other kinds and uses. Throws, naming `origin`, if none is left.
  KeySet(const std::string& json_text, const std::string& origin);

  /// The subject of a JWT, or nothing if none of these keys has signed it. Throws `kForbidden` if
  /// it is malformed, or is signed but expired or meant for others.
  [[nodiscard]] std::optional<std::string> subject_of(const std::string& token,
                                                      const ExpectedClaims& expected) const;

 private:
  struct Key;

  std::vector<std::shared_ptr<const Key>> keys_;
};

}  // namespace skep::security
