#pragma once

#include <openssl/types.h>
#include <skep/wire/bytes.h>
#include <thrift/transport/TVirtualTransport.h>

#include <memory>
#include <string>

namespace skep::wire {

/// For either side, with TLS 1.2 or later.
std::shared_ptr<SSL_CTX> new_tls_context();

// Each file is PEM or PKCS#12, whatever its name. Both throw `kInvalidInput` for any other.

/// `key_file` may be empty, if the key is with the certificate.
void use_certificate(SSL_CTX& context, const std::string& file, const std::string& key_file,
                     const std::string& password);
void trust_certificates(SSL_CTX& context, const std::string& file, const std::string& password);

/// TLS over another transport. Thrift's own works only on Thrift's sockets.
class TlsTransport final : public apache::thrift::transport::TVirtualTransport<TlsTransport> {
 public:
  TlsTransport(std::shared_ptr<Transport> below, SSL_CTX& context);

  // One of these two comes first.
  void accept();
  void connect(const std::string& host, bool verifies_host);

  /// Null if the peer has shown none.
  [[nodiscard]] const X509* peer_certificate() const;

  std::uint32_t read(std::uint8_t* bytes, std::uint32_t size);
  void write(const std::uint8_t* bytes, std::uint32_t size);

 private:
  /// Repeats an operation until it has had the input that it needs. Zero if the peer closes first.
  int drive(const auto& operation);
  void shake_hands();
  void send_output();
  [[noreturn]] void fail();

  std::shared_ptr<Transport> below_;
  std::shared_ptr<SSL> ssl_;
};

}  // namespace skep::wire
