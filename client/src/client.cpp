#include <skep/client.h>

#include "connection.h"

namespace skep {
namespace {

using detail::Link;
using detail::Service;

ClientOptions with_uris(ClientOptions options, const std::string& uris) {
  options.uris = uris;
  return options;
}

}  // namespace

Client::Client() : Client(site_options()) {}

Client::Client(const std::string& uris) : Client(uris, site_options()) {}

Client::Client(const std::string& uris, const ClientOptions& options)
    : Client(with_uris(options, uris)) {}

Client::Client(const ClientOptions& options)
    : connection_(std::make_shared<detail::Connection>(options)) {
  connection_->run([](Link& /*link*/) {});  // So that a wrong address shows here.
}

Client::Client(const std::shared_ptr<apache::thrift::transport::TTransport>& transport,
               const ClientOptions& options)
    : connection_(std::make_shared<detail::Connection>(transport, options)) {}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

detail::Connection& detail::connection_of(Client& client) { return *client.connection_; }

std::string server_warehouse(Client& client) {
  return detail::connection_of(client).run([](Link& link) {
    return link.call(&Service::get_config_value, "hive.metastore.warehouse.dir", "");
  });
}

ServerKind Client::server_kind() {
  return connection_->run([](Link& link) { return link.kind(); });
}

std::string Client::get_setting(const std::string& key) {
  return connection_->run([&](Link& link) { return link.call(&Service::getMetaConf, key); });
}

void Client::set_setting(const std::string& key, const std::string& value) {
  connection_->set_setting(key, value);
}

}  // namespace skep
