#include <skep/wire/sasl.h>

#include <openssl/evp.h>
#include <openssl/provider.h>
#include <sasl/sasl.h>
#include <skep/error.h>
#include <strings.h>
#include <thrift/protocol/TProtocolException.h>

#include <algorithm>
#include <mutex>

namespace skep::wire {
namespace {

using apache::thrift::protocol::TProtocolException;

constexpr size_t kLengthBytes = 4;
// The most that the mechanisms can announce. Java ignores it, and wraps each message whole.
constexpr unsigned kMostWrappedBytes = 0xFFFFFF;

unsigned number_of(const Cyrus& cyrus, int property) {
  const void* value = nullptr;
  if (sasl_getprop(cyrus.get(), property, &value) != SASL_OK)
    throw TProtocolException(cyrus_failure(cyrus));
  return *static_cast<const unsigned*>(value);
}

void check_length(size_t length, size_t most_bytes) {
  if (length <= most_bytes) return;
  throw TProtocolException("a SASL message is larger than " + std::to_string(most_bytes) +
                           " bytes");
}

/// `code` is sasl_encode or sasl_decode. The result lasts until the next call.
std::string_view pass_through(const Cyrus& cyrus, const auto& code, std::string_view bytes) {
  const char* result = nullptr;
  unsigned size = 0;
  if (code(cyrus.get(), bytes.begin(), static_cast<unsigned>(bytes.size()), &result, &size) !=
      SASL_OK)
    throw TProtocolException("a protected frame is damaged or too large: " + cyrus_failure(cyrus));
  return {result, size};
}

}  // namespace

std::string encode_sasl_message(SaslStatus status, std::string_view payload) {
  return static_cast<char>(status) + length_prefix(payload.size()).append(payload);
}

SaslMessage receive_sasl_message(Transport& transport, size_t most_bytes) {
  const std::string header = receive_exactly(transport, 1 + kLengthBytes);
  const auto status = static_cast<SaslStatus>(header.front());
  if (status < SaslStatus::kStart || status > SaslStatus::kComplete)
    throw TProtocolException("a SASL message has an unknown status");
  const size_t length = prefixed_length(header.substr(1));
  check_length(length, most_bytes);
  return {status, receive_exactly(transport, length)};
}

Protection Protection::of(const std::vector<std::string>& words) {
  std::optional<Protection> all;
  for (const std::string& word : words) {
    const auto is = [&](const char* name) { return strcasecmp(word.c_str(), name) == 0; };
    if (!is("authentication") && !is("integrity") && !is("privacy")) {
      throw Error(ErrorKind::kInvalidInput, "hadoop.rpc.protection has '" + word +
                                                "', expected authentication, integrity or privacy");
    }
    const Protection one = is("privacy")     ? kPrivacy
                           : is("integrity") ? Protection{1, 1}
                                             : Protection{};
    all = all ? Protection{std::min(all->least, one.least), std::max(all->most, one.most)} : one;
  }
  return all.value_or(Protection{});
}

void prepare_cyrus() {
  static std::once_flag once;
  std::call_once(once, [] {
    sasl_set_mutex([]() -> void* { return new std::mutex; },
                   [](void* mutex) { return static_cast<std::mutex*>(mutex)->lock(), SASL_OK; },
                   [](void* mutex) { return static_cast<std::mutex*>(mutex)->unlock(), SASL_OK; },
                   [](void* mutex) { delete static_cast<std::mutex*>(mutex); });
  });
}

void prepare_digest(Protection protection) {
  if (protection.most <= 1) return;
  // OpenSSL 3 gives RC4 only on request, and Cyrus SASL 2.1.28 crashes without it.
  static const Owned<OSSL_PROVIDER, OSSL_PROVIDER_unload> kProvider(
      OSSL_PROVIDER_try_load(nullptr, "legacy", /*retain_fallbacks=*/1));
  if (Owned<EVP_CIPHER, EVP_CIPHER_free>(EVP_CIPHER_fetch(nullptr, "RC4", nullptr))) return;
  throw Error(ErrorKind::kUnsupported,
              "hadoop.rpc.protection=privacy needs OpenSSL's legacy provider for delegation "
              "tokens; use TLS instead");
}

Cyrus adopt_cyrus(sasl_conn* connection, Protection protection) {
  Cyrus cyrus(connection, [](sasl_conn* owned) { sasl_dispose(&owned); });
  set_protection(cyrus, protection);
  return cyrus;
}

void set_protection(const Cyrus& cyrus, Protection protection) {
  const sasl_security_properties_t properties{
      .min_ssf = protection.least, .max_ssf = protection.most, .maxbufsize = kMostWrappedBytes};
  if (!cyrus || sasl_setprop(cyrus.get(), SASL_SEC_PROPS, &properties) != SASL_OK)
    throw Error(ErrorKind::kFailed, "Cyrus SASL cannot start a login");
}

unsigned strength_of(const Cyrus& cyrus) { return number_of(cyrus, SASL_SSF); }

std::string cyrus_failure(const Cyrus& cyrus) { return sasl_errdetail(cyrus.get()); }

SaslTransport::SaslTransport(std::shared_ptr<Transport> below, Cyrus cyrus, size_t most_frame_bytes)
    : below_(std::move(below)), most_frame_bytes_(most_frame_bytes) {
  if (!cyrus || strength_of(cyrus) == 0) return;
  layer_ = std::move(cyrus);
  most_sent_bytes_ = std::min<size_t>(most_sent_bytes_, number_of(layer_, SASL_MAXOUTBUF));
  if (most_sent_bytes_ == 0) throw TProtocolException("the peer has no room for protected frames");
}

std::uint32_t SaslTransport::read(std::uint8_t* bytes, std::uint32_t size) {
  while (received_.empty()) {
    if (!receive_piece()) return 0;
  }
  return received_.take(bytes, size);
}

bool SaslTransport::receive_piece() {
  std::string piece;
  if (left_of_frame_ == 0) {
    if (!receive_some(*below_, piece, kLengthBytes)) return false;
    piece += receive_exactly(*below_, kLengthBytes - piece.size());
    left_of_frame_ = prefixed_length(piece);
    check_length(left_of_frame_, most_frame_bytes_);
    if (!layer_) return true;  // Otherwise Cyrus SASL reads the length too.
  } else {
    if (!receive_some(*below_, piece, left_of_frame_)) return false;
    left_of_frame_ -= piece.size();
  }
  received_.append(layer_ ? pass_through(layer_, sasl_decode, piece) : piece);
  return true;
}

void SaslTransport::write(const std::uint8_t* bytes, std::uint32_t size) {
  for (std::string_view rest(reinterpret_cast<const char*>(bytes), size); !rest.empty();) {
    const std::string_view piece = rest.substr(0, most_sent_bytes_);
    rest.remove_prefix(piece.size());
    if (layer_) {
      send(*below_, pass_through(layer_, sasl_encode, piece));
    } else {
      send(*below_, length_prefix(piece.size()).append(piece));
    }
  }
}

}  // namespace skep::wire
