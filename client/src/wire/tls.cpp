#include <skep/wire/tls.h>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <thrift/protocol/TProtocolException.h>

#include <algorithm>
#include <limits>
#include <new>

namespace skep::wire {
namespace {

using apache::thrift::protocol::TProtocolException;
using apache::thrift::transport::TTransportException;

constexpr std::uint32_t kPieceBytes = 64 * 1024;

bool is_ip_address(const std::string& host) {
  return Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free>(a2i_IPADDRESS(host.c_str())) != nullptr;
}

}  // namespace

std::shared_ptr<SSL_CTX> new_tls_context() {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  if (!context) throw std::bad_alloc();
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  return context;
}

// OpenSSL is given buffers and not the transport, whose exceptions must not pass through C.
TlsTransport::TlsTransport(std::shared_ptr<Transport> below, SSL_CTX& context)
    : below_(std::move(below)), ssl_(SSL_new(&context), SSL_free) {
  if (!ssl_) throw std::bad_alloc();
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
}

int TlsTransport::drive(const auto& operation) {
  while (true) {
    ERR_clear_error();
    const int result = operation();
    const int state = SSL_get_error(ssl_.get(), result);
    if (state == SSL_ERROR_ZERO_RETURN) return 0;
    // Java says `user_canceled` before it closes, after which OpenSSL reports the end in this way.
    if (state == SSL_ERROR_SYSCALL && (SSL_get_shutdown(ssl_.get()) & SSL_RECEIVED_SHUTDOWN) != 0)
      return 0;
    if (state != SSL_ERROR_NONE && state != SSL_ERROR_WANT_READ) fail();
    send_output();
    if (state == SSL_ERROR_NONE) return result;
    std::string input;
    if (!receive_some(*below_, input, kPieceBytes)) return 0;
    BIO_write(SSL_get_rbio(ssl_.get()), input.data(), static_cast<int>(input.size()));
  }
}

void TlsTransport::accept() {
  SSL_set_accept_state(ssl_.get());
  shake_hands();
}

void TlsTransport::connect(const std::string& host, bool verifies_host) {
  SSL_set_connect_state(ssl_.get());
  SSL_set_verify(ssl_.get(), SSL_VERIFY_PEER, nullptr);
  const bool is_address = is_ip_address(host);
  if (!is_address) SSL_set_tlsext_host_name(ssl_.get(), host.c_str());
  if (verifies_host) {
    X509_VERIFY_PARAM* wanted = SSL_get0_param(ssl_.get());
    const int is_set = is_address ? X509_VERIFY_PARAM_set1_ip_asc(wanted, host.c_str())
                                  : X509_VERIFY_PARAM_set1_host(wanted, host.data(), host.size());
    if (is_set != 1) fail();
  }
  shake_hands();
}

const X509* TlsTransport::peer_certificate() const { return SSL_get0_peer_certificate(ssl_.get()); }

std::uint32_t TlsTransport::read(std::uint8_t* bytes, std::uint32_t size) {
  const int most = static_cast<int>(std::min(size, kPieceBytes));
  return drive([&] { return SSL_read(ssl_.get(), bytes, most); });
}

void TlsTransport::write(const std::uint8_t* bytes, std::uint32_t size) {
  for (std::uint32_t sent = 0; sent < size;) {
    const int most = static_cast<int>(std::min(size - sent, kPieceBytes));
    const int count = drive([&] { return SSL_write(ssl_.get(), bytes + sent, most); });
    if (count == 0) throw TTransportException("the connection was closed");
    sent += count;
  }
}

void TlsTransport::shake_hands() {
  if (drive([&] { return SSL_do_handshake(ssl_.get()); }) == 0)
    throw TTransportException("the connection was closed");
}

void TlsTransport::send_output() {
  BIO* output = SSL_get_wbio(ssl_.get());
  char* bytes = nullptr;
  const auto size = static_cast<size_t>(BIO_get_mem_data(output, &bytes));
  if (size == 0) return;
  send(*below_, {bytes, size});
  std::ignore = BIO_reset(output);
}

void TlsTransport::fail() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  std::string text = std::string("TLS failed: ") + (reason != nullptr ? reason : "no reason given");
  if (const long verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK)
    text += std::string(": ") + X509_verify_cert_error_string(verdict);
  ERR_clear_error();
  try {
    send_output();  // The alert that tells the peer why.
  } catch (const TTransportException&) {
    throw TProtocolException(text);
  }
  throw TProtocolException(text);
}

}  // namespace skep::wire
