// Reading certificates and keys into a TLS context.

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/ssl.h>
#include <skep/error.h>
#include <skep/wire/tls.h>

#include <vector>

namespace skep::wire {
namespace {

struct Bundle {
  Owned<EVP_PKEY, EVP_PKEY_free> key;
  std::vector<Owned<X509, X509_free>> certificates;  ///< The key's own comes first.
};

[[noreturn]] void refuse(const std::string& file, const std::string& fault) {
  ERR_clear_error();
  throw Error(ErrorKind::kInvalidInput, file + " " + fault);
}

std::string last_reason() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  return reason != nullptr ? reason : "no reason is given";
}

Owned<BIO, BIO_free> reader_of(const std::string& contents) {
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(contents.data(), static_cast<int>(contents.size())));
}

Bundle parse_pem(const std::string& file, const std::string& contents, std::string password) {
  Bundle bundle;
  const auto reader = reader_of(contents);
  // Always given a password, or OpenSSL would ask for one at the terminal.
  while (X509* certificate = PEM_read_bio_X509(reader.get(), nullptr, nullptr, password.data()))
    bundle.certificates.emplace_back(certificate);
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE)
    refuse(file, "holds a damaged certificate");
  if (contents.find("PRIVATE KEY-----") == std::string::npos) return bundle;
  bundle.key.reset(
      PEM_read_bio_PrivateKey(reader_of(contents).get(), nullptr, nullptr, password.data()));
  if (!bundle.key) refuse(file, "holds a key that is damaged, or its password is wrong");
  return bundle;
}

Bundle parse_pkcs12(const std::string& file, const std::string& contents,
                    const std::string& password) {
  const Owned<PKCS12, PKCS12_free> store(d2i_PKCS12_bio(reader_of(contents).get(), nullptr));
  if (!store) refuse(file, "is neither PEM nor PKCS#12");
  EVP_PKEY* key = nullptr;
  X509* own = nullptr;
  STACK_OF(X509)* others = nullptr;
  if (PKCS12_parse(store.get(), password.c_str(), &key, &own, &others) != 1) {
    if (ERR_GET_REASON(ERR_peek_last_error()) == PKCS12_R_MAC_VERIFY_FAILURE)
      refuse(file, "cannot be opened: its password is wrong or was not given");
    refuse(file, "cannot be decrypted (" + last_reason() +
                     "); if Java 8 wrote it, convert it with `openssl pkcs12 -legacy -in " + file +
                     " -out NEW.pem`");
  }
  Bundle bundle;
  bundle.key.reset(key);
  if (own != nullptr) bundle.certificates.emplace_back(own);
  while (sk_X509_num(others) > 0) bundle.certificates.emplace_back(sk_X509_shift(others));
  sk_X509_free(others);
  return bundle;
}

Bundle read_bundle(const std::string& file, const std::string& password) {
  const std::string contents = read_whole_file(file);
  if (contents.starts_with("\xFE\xED\xFE\xED") || contents.starts_with("\xCE\xCE\xCE\xCE")) {
    refuse(file,
           "is in Java's own format, JKS or JCEKS; convert it with `keytool -importkeystore "
           "-srckeystore " +
               file + " -destkeystore NEW.p12 -deststoretype PKCS12`");
  }
  ERR_clear_error();
  return contents.find("-----BEGIN ") != std::string::npos ? parse_pem(file, contents, password)
                                                           : parse_pkcs12(file, contents, password);
}

Bundle read_certificates(const std::string& file, const std::string& password) {
  Bundle bundle = read_bundle(file, password);
  if (bundle.certificates.empty()) refuse(file, "holds no certificate");
  return bundle;
}

}  // namespace

void use_certificate(SSL_CTX& context, const std::string& file, const std::string& key_file,
                     const std::string& password) {
  Bundle bundle = read_certificates(file, password);
  if (!key_file.empty()) bundle.key = read_bundle(key_file, password).key;
  if (!bundle.key) refuse(key_file.empty() ? file : key_file, "holds no private key");
  X509* own = bundle.certificates.front().get();
  if (X509_check_private_key(own, bundle.key.get()) != 1)
    refuse(file, "does not start with the certificate of the private key");
  bool is_used = SSL_CTX_use_cert_and_key(&context, own, bundle.key.get(), nullptr, 1) == 1;
  for (size_t i = 1; is_used && i < bundle.certificates.size(); ++i)
    is_used = SSL_CTX_add1_chain_cert(&context, bundle.certificates[i].get()) == 1;
  if (!is_used) refuse(file, "cannot be used: " + last_reason());
}

void trust_certificates(SSL_CTX& context, const std::string& file, const std::string& password) {
  X509_STORE* store = SSL_CTX_get_cert_store(&context);
  // As in Java, whatever is in the file is trusted, even if it is no root.
  X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
  const Bundle bundle = read_certificates(file, password);
  for (const auto& certificate : bundle.certificates) {
    if (X509_STORE_add_cert(store, certificate.get()) != 1 ||
        SSL_CTX_add_client_CA(&context, certificate.get()) != 1)
      refuse(file, "cannot be used: " + last_reason());
  }
}

}  // namespace skep::wire
