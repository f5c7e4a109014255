#include "monitor/monitor.h"

#include <absl/strings/match.h>
#include <re2/re2.h>

#include "base/error.h"
#include "base/log.h"
#include "base/masking.h"
#include "base/text.h"
#include "monitor/assets.h"
#include "monitor/browse.h"
#include "monitor/series.h"
#include "security/tls.h"

namespace skep::monitor {
namespace {

Response json_response(int status, const Json& json) {
  return {status, json.dump(-1, ' ', false, Json::error_handler_t::replace), "application/json"};
}

Response challenge(const security::HttpLogin& login) {
  Response response{401, "This port needs a login.\n"};
  for (const std::string& offered : login.challenges)
    response.headers.emplace_back("WWW-Authenticate", offered);
  return response;
}

std::function<void(SSL_CTX*)> tls_of(const Settings& settings) {
  if (!settings.uses_tls) return nullptr;
  return [settings](SSL_CTX* context) { security::configure_tls(*context, settings); };
}

int status_of(ErrorKind kind) {
  if (kind == ErrorKind::kNoSuchObject) return 404;
  if (kind == ErrorKind::kInvalidInput) return 400;
  return kind == ErrorKind::kUnreachable ? 503 : 500;
}

}  // namespace

Monitor::Monitor(const Settings& settings)
    : host_(settings.host),
      http_({settings.host, Port::parse("the HTTP port", settings.http_port).number,
             tls_of(settings)}) {}

void Monitor::start(const server::Metastore& metastore, server::Listener& listener) {
  metastore_ = &metastore;
  listener_ = &listener;
  authenticator_ = &listener.authenticator();
  // Being on loopback is then all the protection that there is, and any site could undo it by
  // pointing its own name at 127.0.0.1.
  checks_host_ = !authenticator_->is_on() && http_.is_on_loopback();
  http_.start([this](const Request& request) { return respond(request); });
}

Response Monitor::respond(const Request& request) const {
  if (request.path == "/healthz") return {200, "ok\n"};
  if (request.path == "/readyz")
    return is_ready() ? Response{200, "ready\n"} : Response{503, "not ready\n"};

  if (checks_host_ && !is_own_host(request.host))
    return {403, "Without authentication, this port answers only to the name localhost.\n"};
  const Credentials& shown = request.credentials;
  const auto login = authenticator_->log_in_by_http(
      shown.authorization, {std::string(shown.address), shown.certificate});
  if (!login.identity) {
    // A browser always asks first without credentials.
    if (!shown.authorization.empty())
      log::warning(absl::StrCat("refused a login from ", shown.address, ": ", login.refusal));
    return challenge(login);
  }

  if (request.path == "/metrics") {
    return {200, prometheus_text(metastore_->settings(), listener_->open_connections()),
            "text/plain; version=0.0.4; charset=utf-8"};
  }
  if (request.path.starts_with("/api/")) return respond_with_data(request);
  return find_asset(request.path).value_or(Response{404, "There is no such page.\n"});
}

bool Monitor::is_ready() const {
  if (is_stopping_) return false;
  try {
    metastore_->catalog().context.store.read(store::read_counters);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

bool Monitor::is_own_host(const std::string& header) const {
  if (header.empty()) return true;  // It is no browser.
  // Any port, since a tunnel changes it.
  static const RE2 kHost(R"((?:\[([^\]]+)\]|([^:]+))(?::\d*)?)");
  std::string bracketed;
  std::string name;
  return RE2::FullMatch(header, kHost, &bracketed, &name) &&
         (absl::EqualsIgnoreCase(name, "localhost") || absl::EqualsIgnoreCase(name, host_) ||
          is_loopback_address(name + bracketed));
}

Response Monitor::respond_with_data(const Request& request) const {
  const std::string subject = request.path.substr(std::string_view("/api/").size());
  try {
    return json_response(200, subject == "activity"
                                  ? activity_.report(listener_->open_connections())
                                  : browse(metastore_->catalog(), subject, request.query));
  } catch (const Error& error) {
    return json_response(status_of(error.kind()), {{"error", masked_text(error.what())}});
  }
}

}  // namespace skep::monitor
