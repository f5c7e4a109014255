#include "transports.h"

#include <openssl/ssl.h>
#include <pwd.h>
#include <skep/error.h>
#include <skep/wire/secret.h>
#include <skep/wire/tls.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace skep::detail {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::shared_ptr<wire::Transport> speak_tls(std::shared_ptr<wire::Transport> below,
                                           const std::string& host, const TlsOptions& options) {
  const auto context = wire::new_tls_context();
  if (options.truststore.empty()) {
    SSL_CTX_set_default_verify_paths(context.get());
  } else {
    wire::trust_certificates(*context, options.truststore, options.truststore_password);
  }
  if (!options.certificate.empty())
    wire::use_certificate(*context, options.certificate, options.key, options.key_password);
  auto tls = std::make_shared<wire::TlsTransport>(std::move(below), *context);
  tls->connect(host, options.verify_host_name);
  return tls;
}

}  // namespace

void check_login(const ClientOptions& options) {
  const auto refuse = [](const char* text) { throw Error(ErrorKind::kInvalidInput, text); };
  if (options.http &&
      (options.login == Login::kKerberos || options.login == Login::kDelegationToken))
    refuse("the client cannot use Kerberos or a delegation token over HTTP");
  if (!options.http && options.login == Login::kJwt)
    refuse("a JWT needs hive.metastore.client.thrift.transport.mode=http");
  if (options.login == Login::kKerberos && options.server_principal.empty())
    refuse("Kerberos needs the server's principal, hive.metastore.kerberos.principal");
  if (!options.tls.enabled && !options.tls.certificate.empty())
    refuse("a client certificate needs hive.metastore.use.SSL=true");
  if (!options.proxy_user.empty() && !options.http &&
      (options.login == Login::kNone || options.login == Login::kDelegationToken))
    refuse("acting for another user needs Kerberos, a password or HTTP");
}

std::shared_ptr<wire::Transport> open_transport(std::shared_ptr<wire::Transport> socket,
                                                const wire::Address& address,
                                                const ClientOptions& options) {
  std::shared_ptr<wire::Transport> transport = std::move(socket);
  if (options.tls.enabled) transport = speak_tls(transport, address.host, options.tls);
  if (options.http) return speak_http(transport, address, options);
  if (options.login != Login::kNone) return log_in_by_sasl(transport, address, options);
  return transport;
}

std::string current_secret(const ClientOptions& options) {
  std::string secret = options.secret;
  if (secret.empty() && !options.secret_file.empty()) {
    secret = wire::read_whole_file(options.secret_file);
    if (options.login != Login::kDelegationToken) secret = wire::secret_in(secret);
  }
  if (secret.empty() && options.login == Login::kJwt) secret = variable("HMS_JWT");
  if (!secret.empty()) return secret;
  throw Error(ErrorKind::kInvalidInput,
              options.login == Login::kPassword
                  ? "no password was given, as skep.client.password or in skep.client.password.file"
                  : "no token was given, in skep.client.token.file or, for a JWT, as HMS_JWT");
}

}  // namespace skep::detail

std::string skep::user_name(const ClientOptions& options) {
  if (!options.user.empty()) return options.user;
  if (std::string named = detail::variable("HADOOP_USER_NAME"); !named.empty()) return named;
  passwd account{};
  passwd* found = nullptr;
  std::array<char, 4096> text{};
  getpwuid_r(geteuid(), &account, text.data(), text.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(geteuid());
}
