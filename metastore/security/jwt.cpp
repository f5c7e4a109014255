#include "security/jwt.h"

#define JWT_DISABLE_PICOJSON
#include <jwt-cpp/traits/nlohmann-json/traits.h>

#include <algorithm>
#include <functional>
#include <map>

#include "base/clock.h"
#include "security/identity.h"

namespace skep::security {
namespace {

using nlohmann::json;
using Decoded = jwt::decoded_jwt<jwt::traits::nlohmann_json>;
using Check = std::function<bool(const std::string& signed_part, const std::string& signature)>;

constexpr size_t kMostTokenBytes = size_t{32} * 1024;
constexpr int kMostContainers = 500;             // The library copies JSON recursively.
constexpr size_t kLeastModulusCharacters = 342;  // 2,048 bits in base64.
constexpr double kClockSkewSeconds = 60;         // For a token that has only just been made.

template <class Algorithm>
Check check_by(const std::string& pem) {
  return [algorithm = Algorithm(pem)](const std::string& data, const std::string& signature) {
    std::error_code error;
    algorithm.verify(data, signature, error);
    return !error;
  };
}

/// The key alone decides which algorithms there are, so no token can choose `none`, or a secret
/// that is the text of the public key.
std::map<std::string, Check> checks_for(const json& key) {
  using namespace jwt::algorithm;
  const std::string type = key.value("kty", "");
  if (key.value("use", "sig") != "sig") return {};
  if (type == "RSA" && key.value("n", "").size() >= kLeastModulusCharacters) {
    const std::string pem =
        jwt::helper::create_public_key_from_rsa_components(key.value("n", ""), key.value("e", ""));
    return {{"RS256", check_by<rs256>(pem)}, {"RS384", check_by<rs384>(pem)},
            {"RS512", check_by<rs512>(pem)}, {"PS256", check_by<ps256>(pem)},
            {"PS384", check_by<ps384>(pem)}, {"PS512", check_by<ps512>(pem)}};
  }
  const std::string curve = type == "EC" ? key.value("crv", "") : "";
  const auto pem = [&] {
    return jwt::helper::create_public_key_from_ec_components(curve, key.value("x", ""),
                                                             key.value("y", ""));
  };
  if (curve == "P-256") return {{"ES256", check_by<es256>(pem())}};
  if (curve == "P-384") return {{"ES384", check_by<es384>(pem())}};
  if (curve == "P-521") return {{"ES512", check_by<es512>(pem())}};
  return {};
}

std::string decode_part(const std::string& part) {
  std::string bytes =
      jwt::base::decode<jwt::alphabet::base64url>(jwt::base::pad<jwt::alphabet::base64url>(part));
  if (std::ranges::count(bytes, '[') + std::ranges::count(bytes, '{') > kMostContainers)
    refuse("the JWT has more than ", kMostContainers, " objects and arrays");
  return bytes;
}

std::string checked_subject(const json& claims, const ExpectedClaims& expected) {
  const double now = static_cast<double>(now_millis()) / 1000;
  if (!claims.contains("exp")) refuse("the JWT has no expiry");
  if (claims.at("exp").get<double>() <= now) refuse("the JWT has expired");
  if (claims.value("nbf", now) > now + kClockSkewSeconds) refuse("the JWT is not yet valid");
  if (!expected.issuer.empty() && claims.value("iss", "") != expected.issuer)
    refuse("the JWT is from another issuer");
  json audiences = claims.value("aud", json::array());
  if (!audiences.is_array()) audiences = json::array({audiences});
  const auto is_named = [&](const std::string& audience) {
    return std::count(audiences.begin(), audiences.end(), audience) > 0;
  };
  if (!expected.audiences.empty() && std::ranges::none_of(expected.audiences, is_named))
    refuse("the JWT is for another audience");
  if (!claims.contains("sub")) refuse("the JWT has no subject");
  return claims.at("sub");
}

}  // namespace

struct KeySet::Key {
  std::string id;
  std::string algorithm;  ///< Empty for any that suits it.
  std::map<std::string, Check> checks;
};

KeySet::KeySet(const std::string& json_text, const std::string& origin) {
  try {
    const json set = json::parse(json_text);
    for (const json& described : set.at("keys")) {
      Key key{described.value("kid", ""), described.value("alg", ""), checks_for(described)};
      if (!key.checks.empty()) keys_.push_back(std::make_shared<const Key>(std::move(key)));
    }
  } catch (const std::exception&) {
    // The library's message may quote the file, which may be a private key given by mistake.
    fail(ErrorKind::kInvalidInput, origin, " is not a well-formed JSON Web Key Set");
  }
  if (keys_.empty()) {
    fail(ErrorKind::kInvalidInput, origin,
         " has no signing key that is RSA of 2,048 bits or more, or on P-256, P-384 or P-521");
  }
}

std::optional<std::string> KeySet::subject_of(const std::string& token,
                                              const ExpectedClaims& expected) const {
  if (token.size() > kMostTokenBytes) refuse("the JWT is larger than ", kMostTokenBytes, " bytes");
  try {
    const Decoded decoded(token, decode_part);
    if (decoded.has_header_claim("crit")) refuse("the JWT needs an extension that Skep lacks");
    const std::string algorithm = decoded.get_algorithm();
    const std::string signed_part =
        decoded.get_header_base64() + "." + decoded.get_payload_base64();
    const auto has_signed = [&](const auto& key) {
      const auto check = key->checks.find(algorithm);
      return (!decoded.has_key_id() || key->id.empty() || key->id == decoded.get_key_id()) &&
             (key->algorithm.empty() || key->algorithm == algorithm) &&
             check != key->checks.end() && check->second(signed_part, decoded.get_signature());
    };
    if (std::ranges::none_of(keys_, has_signed)) return std::nullopt;
    return checked_subject(json::parse(decoded.get_payload()), expected);
  } catch (const Error&) {
    throw;
  } catch (const std::exception&) {
    refuse("the JWT is malformed");
  }
}

}  // namespace skep::security
