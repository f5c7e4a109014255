#include "command.h"

#include <absl/strings/strip.h>
#include <skep/environment.h>

#include <algorithm>

#include "base/log.h"
#include "catalog/moves.h"
#include "server/local_transport.h"

namespace skep::tools {
namespace {

std::string take_name(std::string_view& text) {
  const bool is_quoted = absl::ConsumePrefix(&text, "`");
  std::string name(text.substr(0, text.find(is_quoted ? '`' : '.')));
  text.remove_prefix(name.size());
  return is_quoted && !absl::ConsumePrefix(&text, "`") ? "" : name;
}

}  // namespace

std::vector<Property> given_properties(const Arguments& arguments) {
  std::vector<Property> properties = read_site_files();
  std::ranges::copy(arguments.flags, std::back_inserter(properties));
  return properties;
}

ClientOptions client_options(const Arguments& arguments) {
  // Someone at a prompt would rather hear at once that the server is down.
  std::vector<Property> properties = {{"hive.metastore.connect.retries", "1", "default"}};
  std::ranges::copy(given_properties(arguments), std::back_inserter(properties));
  ClientOptions options = site_options(properties);
  options.insert_only_tables = true;  // No command reads such a table's files.
  return options;
}

bool names_server(const Arguments& arguments, const Settings& settings) {
  return !settings.uris.empty() && !arguments.names_store;
}

ObjectName::ObjectName(const Arguments& arguments) {
  std::string_view rest = arguments.object;
  database = take_name(rest);
  if (absl::ConsumePrefix(&rest, ".")) table = take_name(rest);
  if (database.empty() || (table && table->empty()) || !rest.empty()) {
    fail(ErrorKind::kInvalidInput, "'", arguments.object, "' is not of the form DB or DB.TABLE");
  }
  if (!arguments.partition.empty() && !table)
    fail(ErrorKind::kInvalidInput, "--partition needs DB.TABLE");
}

Connection::Connection(const Arguments& arguments, sql::IfMissing if_missing)
    : settings_(Settings::load(arguments.flags)) {
  ClientOptions options = client_options(arguments);
  user_ = options.proxy_user.empty() ? user_name(options) : options.proxy_user;
  if (names_server(arguments, settings_)) {
    client_ = std::make_unique<Client>(settings_.uris, options);
    return;
  }
  options.framed_transport = options.compact_protocol = false;
  settings_.audits = false;  // The log of a command is its user's terminal.
  metastore_ = std::make_unique<server::Metastore>(settings_, if_missing);
  client_ = std::make_unique<Client>(server::connect_locally(*metastore_), options);
}

Connection::~Connection() = default;

void Connection::keep_house() {
  if (!metastore_ || settings_.is_read_only) return;
  try {
    catalog::recover_moves(metastore_->catalog().context);
    std::ignore = metastore_->catalog().trash.expire();
  } catch (const Error& error) {
    log::warning(absl::StrCat("housekeeping failed: ", error.what()));
  }
}

hms::Database Connection::get_database(const std::string& name) {
  try {
    return client_->get_database(name);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNoSuchObject) throw;
    fail(error.kind(), name, " database not found");
  }
}

}  // namespace skep::tools
