#include "connection.h"

namespace skep {
namespace {

using detail::Link;
using detail::Service;

void set_catalog(const Link& link, hms::Database& definition) {
  if (!link.catalog().empty()) definition.__set_catalogName(link.catalog());
}

}  // namespace

std::vector<std::string> Client::database_names(const std::string& pattern) {
  return connection_->run(
      [&](Link& link) { return link.call(&Service::get_databases, link.qualified(pattern)); });
}

hms::Database Client::get_database(const std::string& database) {
  return connection_->run(
      [&](Link& link) { return link.call(&Service::get_database, link.qualified(database)); });
}

void Client::create_database(hms::Database definition) {
  connection_->run([&](Link& link) {
    set_catalog(link, definition);
    link.call_once(&Service::create_database, definition);
  });
}

void Client::alter_database(const std::string& database, hms::Database definition) {
  connection_->run([&](Link& link) {
    set_catalog(link, definition);
    link.call_once(&Service::alter_database, link.qualified(database), definition);
  });
}

void Client::drop_database(const std::string& database, bool cascade) {
  connection_->run([&](Link& link) {
    link.call_once(&Service::drop_database, link.qualified(database), /*delete_data=*/true,
                   cascade);
  });
}

}  // namespace skep
