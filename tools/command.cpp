#include "command.h"

#include <absl/strings/strip.h>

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

Connection::Connection(const Arguments& arguments) {
  const Settings loaded = Settings::load(arguments.flags);
  if (!loaded.uris.empty() && !arguments.names_store) {
    client_ =
        std::make_unique<Client>(loaded.uris, ClientOptions{.call_timeout = loaded.client_timeout});
    return;
  }
  metastore_ = std::make_unique<server::Metastore>(loaded, sql::IfMissing::kFail);
  client_ = std::make_unique<Client>(server::connect_locally(*metastore_));
}

Connection::~Connection() = default;

hms::Database Connection::get_database(const std::string& name) {
  try {
    return client_->get_database(name);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNoSuchObject) throw;
    fail(error.kind(), name, " database not found");
  }
}

}  // namespace skep::tools
