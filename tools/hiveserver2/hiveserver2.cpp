#include "hiveserver2/hiveserver2.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cstdlib>
#include <list>

#include "base/log.h"
#include "base/protection_hiveserver2.h"
#include "base/text.h"
#include "hiveserver2/calls.h"
#include "hiveserver2/catalog_access.h"
#include "query/files/start_files.h"
#include "security/hiveserver2.h"
#include "server/listener.h"
#include "serving.h"

namespace skep::tools {
namespace {

constexpr const char* kPortKey = "hive.server2.thrift.port";
constexpr const char* kHttpPortKey = "hive.server2.thrift.http.port";

/// What only HiveServer2 reads, between the common site files and the flags.
std::vector<Property> own_properties() {
  std::vector<Property> properties = query::read_hiveserver2_site();
  for (const auto& [variable, key] :
       {std::pair{"HIVE_SERVER2_THRIFT_PORT", kPortKey},
        {"HIVE_SERVER2_THRIFT_HTTP_PORT", kHttpPortKey},
        {"HIVE_SERVER2_THRIFT_BIND_HOST", "hive.server2.thrift.bind.host"}}) {
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0')
      properties.push_back({key, value, variable});
  }
  return properties;
}

std::string without_outer_slashes(std::string_view path) {
  absl::ConsumeSuffix(&path, "/*");
  absl::ConsumeSuffix(&path, "/");
  absl::ConsumePrefix(&path, "/");
  return std::string(path);
}

/// One of the two that HiveServer2 may listen on.
class ServicePort {
 public:
  ServicePort(const Settings& settings, int number, bool is_http)
      : listener_(settings.hs2_host, number), is_http_(is_http) {}

  void start(server::Gate gate) {
    gate.takes_http = gate.takes_only_http = is_http_;
    gate.http_path = without_outer_slashes(gate.settings->hs2_http_path);
    std::string options;
    if (is_http_) options = ";transportMode=http;httpPath=" + *gate.http_path;
    if (gate.tls) options += ";ssl=true";
    if (const security::Kerberos* kerberos = gate.authenticator->kerberos())
      options += ";principal=" + kerberos->principal().text();
    url_ =
        absl::StrCat("jdbc:hive2://", listener_.authority(), options.empty() ? "" : "/", options);
    listener_.start(gate);
  }

  void stop() { listener_.stop(); }

  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  server::Listener listener_;
  bool is_http_;
  std::string url_;
};

std::list<ServicePort> take_ports(const Settings& settings, const std::vector<Property>& flags) {
  const std::string mode = lower_case(settings.hs2_transport_mode);
  if (mode != "binary" && mode != "http" && mode != "all") {
    fail(ErrorKind::kInvalidInput, "hive.server2.transport.mode is '", settings.hs2_transport_mode,
         "', expected binary, http or all");
  }
  std::list<ServicePort> ports;
  if (mode != "http")
    ports.emplace_back(settings, Port::parse(kPortKey, settings.hs2_port).number, false);
  if (mode == "binary") return ports;
  // Whoever gives `--port` means the one port that there is.
  const bool follows_flag = mode == "http" &&
                            std::ranges::count(flags, "--port", &Property::source) > 0 &&
                            std::ranges::count(flags, kHttpPortKey, &Property::key) == 0;
  ports.emplace_back(settings,
                     follows_flag ? Port::parse(kPortKey, settings.hs2_port).number
                                  : Port::parse(kHttpPortKey, settings.hs2_http_port).number,
                     true);
  return ports;
}

security::Identity act_for(const security::Users& users, const hs2::Peer& peer,
                           const std::string& other) {
  const security::Identity& caller = peer.identity;
  if (!caller.login.empty()) return users.identify(caller.login, caller.proof, other, peer.address);
  security::check_user_name(other);
  return {.user = other};  // One claim is as good as another.
}

}  // namespace

int hiveserver2(Arguments arguments) {
  const ServerProcess process;
  const std::vector<Property> flags = std::exchange(arguments.flags, own_properties());
  std::ranges::copy(flags, std::back_inserter(arguments.flags));
  const std::vector<Property> properties = given_properties(arguments);
  refuse_missing_hiveserver2_protection(properties);
  const Settings settings = Settings::load(arguments.flags);
  log::configure(settings);

  // All that can be checked comes first, so that a start that fails leaves nothing behind.
  Settings logins = security::with_hiveserver2_logins(settings);
  const bool substitutes = settings.hs2_takes_proxies;
  if (!substitutes) logins.proxy_users = {};
  server::Gate gate(logins, security::kHiveServer2Logins, nullptr);
  const bool callers_log_in = gate.authenticator->is_on();
  CatalogAccess catalog(arguments, settings, callers_log_in);
  if (callers_log_in && settings.hs2_asks_for_impersonation)
    log::warning(
        "files are read and written as this process's user, despite hive.server2.enable.doAs");
  std::list<ServicePort> ports = take_ports(settings, flags);

  catalog.open();
  hs2::Service service(
      catalog.settings(), properties,
      {.connect = [&](const security::Identity& user) { return catalog.connect(user); },
       .act_for =
           [&](const hs2::Peer& peer, const std::string& other) {
             if (!substitutes) security::refuse("Proxy user substitution is not allowed");
             return act_for(gate.authenticator->users(), peer, other);
           }});
  gate.open_calls = calls_of(service);
  // The service stops first, because a port waits for the calls that are running.
  const absl::Cleanup stop = [&] {
    service.stop();
    for (ServicePort& port : ports) port.stop();
  };
  for (ServicePort& port : ports) port.start(gate);
  for (const ServicePort& port : ports)
    log::info(absl::StrCat("serving ", port.url(), " with ", catalog.description()));
  process.wait_for_stop();
  return 0;
}

}  // namespace skep::tools
