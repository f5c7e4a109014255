// Checksums, ciphers and random identifiers.

#include <absl/strings/escaping.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <zlib.h>

#include "base/error.h"
#include "query/functions/kernels.h"
#include "query/functions/text/text.h"

namespace skep::query::strings {
namespace {

const unsigned char* bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* room(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

Term digest_by(const Call& call, const std::string& algorithm, const std::vector<Term>& terms) {
  const std::shared_ptr<EVP_MD> method(EVP_MD_fetch(nullptr, algorithm.c_str(), nullptr),
                                       EVP_MD_free);
  if (!method) fail(ErrorKind::kUnsupported, "this machine's OpenSSL does not offer ", algorithm);
  return row_function(call, Kind::kString, terms, [method](std::string_view text) {
    std::string sum(static_cast<size_t>(EVP_MD_get_size(method.get())), '\0');
    EVP_Digest(text.data(), text.size(), room(sum), nullptr, method.get(), nullptr);
    return absl::BytesToHexString(sum);
  });
}

Term plain_digest(const Call& call) {
  call.expect(1);
  return digest_by(call, call.name == "md5" ? "MD5" : "SHA1", {text_or_binary(call, 0)});
}

Term only_text_or_binary(const Call& call, size_t index) {
  const Term& term = call.arguments[index];
  return term.type.kind == Kind::kBinary ? term : only_text(call, index);
}

Term sha2(const Call& call) {
  call.expect(2);
  const Term text = only_text_or_binary(call, 0);
  const Value given = call.constant(1, Kind::kInt);
  for (const std::int64_t bits : {0, 1, 224, 256, 384, 512}) {
    if (given != Value{bits}) continue;
    return digest_by(call, absl::StrCat("SHA", bits == 0 ? 256 : bits), {text, call.arguments[1]});
  }
  return literal({}, Kind::kString);
}

Term checksum(const Call& call) {
  call.expect(1);
  return row_function(call, Kind::kBigint, {text_or_binary(call, 0)}, [](std::string_view text) {
    return static_cast<std::int64_t>(crc32_z(0, bytes(text), text.size()));
  });
}

const EVP_CIPHER* aes_for(std::string_view key) {
  switch (key.size()) {
    case 16:
      return EVP_aes_128_ecb();
    case 24:
      return EVP_aes_192_ecb();
    case 32:
      return EVP_aes_256_ecb();
    default:
      return nullptr;
  }
}

/// Nothing if the key has a wrong length, or does not fit the text.
MaybeText ciphered(std::string_view text, std::string_view key, bool encrypts) {
  const EVP_CIPHER* cipher = aes_for(key);
  if (cipher == nullptr) return std::nullopt;
  if (text.empty() && !encrypts) return "";
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> state(EVP_CIPHER_CTX_new(),
                                                                         EVP_CIPHER_CTX_free);
  std::string out(text.size() + EVP_MAX_BLOCK_LENGTH, '\0');
  int size = 0;
  int last = 0;
  if (EVP_CipherInit(state.get(), cipher, bytes(key), nullptr, encrypts ? 1 : 0) != 1 ||
      EVP_CipherUpdate(state.get(), room(out), &size, bytes(text), static_cast<int>(text.size())) !=
          1 ||
      EVP_CipherFinal(state.get(), room(out) + size, &last) != 1) {
    ERR_clear_error();
    return std::nullopt;
  }
  out.resize(static_cast<size_t>(size) + static_cast<size_t>(last));
  return out;
}

Term aes(const Call& call) {
  call.expect(2);
  const bool encrypts = call.name == "aes_encrypt";
  return row_function(call, Kind::kBinary,
                      {encrypts ? only_text_or_binary(call, 0) : call.as(0, Kind::kBinary),
                       only_text_or_binary(call, 1)},
                      [encrypts](std::string_view text, std::string_view key) {
                        return ciphered(text, key, encrypts);
                      });
}

Term uuid(const Call& call) {
  call.expect(0);
  return {.type = Kind::kString, .sql = "CAST(uuid() AS VARCHAR)"};
}

}  // namespace

std::vector<Function> digest_functions() {
  return {
      {"md5", "md5(text or binary) - its MD5 sum, in hexadecimal", plain_digest},
      {"sha1 sha", "sha1(text or binary) - its SHA-1 sum, in hexadecimal", plain_digest},
      {"sha2", "sha2(text or binary, bits) - its SHA-224, -256, -384 or -512 sum", sha2},
      {"crc32", "crc32(text or binary) - its CRC-32 checksum", checksum},
      {"aes_encrypt", "aes_encrypt(text or binary, key) - by AES in ECB mode", aes},
      {"aes_decrypt", "aes_decrypt(binary, key) - by AES in ECB mode", aes},
      {"uuid", "uuid() - a random identifier", uuid, Function::Role::kVolatile},
  };
}

}  // namespace skep::query::strings
