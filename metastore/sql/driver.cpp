#include "sql/driver.h"

#include <absl/strings/strip.h>
#include <skep/wire/secret.h>

#include <filesystem>
#include <fstream>

#include "base/error.h"
#include "sql/mysql.h"
#include "sql/postgresql.h"
#include "sql/server_driver.h"
#include "sql/sqlite.h"

namespace skep::sql {
namespace {

std::string_view sqlite_path(std::string_view url) {
  absl::ConsumePrefix(&url, "jdbc:");
  absl::ConsumePrefix(&url, "sqlite:");
  return url;
}

/// Null for SQLite. It does not connect.
std::unique_ptr<Server> server_at(std::string_view url, const Credentials& credentials) {
  const std::string_view scheme = scheme_of(url);
  if (scheme == "sqlite") return nullptr;
  if (scheme == "postgresql" || scheme == "postgres")
    return postgresql_server(ServerUrl::parse(url, credentials));
  if (scheme == "mysql" || scheme == "mariadb")
    return mysql_server(ServerUrl::parse(url, credentials));
  // Only the scheme is shown: the rest may hold a password.
  constexpr std::string_view kForms = "sqlite:PATH, postgresql://HOST/NAME or mysql://HOST/NAME";
  if (scheme.empty()) fail(ErrorKind::kInvalidInput, "the store must be a URL: ", kForms);
  fail(ErrorKind::kUnsupported, "a store of kind '", scheme, "' is not supported; give --store ",
       kForms, ", and copy the catalog of a running Hive Metastore into it with `skep import`");
}

/// The first line, as editors and secret stores write it.
std::string read_password(const std::string& file) {
  std::ifstream input(file);
  std::string line;
  if (!std::getline(input, line)) {
    fail(ErrorKind::kInvalidInput, "cannot read a password from ", file, ": ",
         input.eof() ? "it is empty" : std::generic_category().message(errno));
  }
  return wire::secret_in(line);
}

Credentials credentials_in(const Settings& settings) {
  const std::string& file = settings.store_password_file.path;
  return {settings.store_user, file.empty() ? settings.store_password.text : read_password(file)};
}

}  // namespace

std::unique_ptr<Driver> open_driver(std::string_view url, IfMissing if_missing,
                                    const Credentials& credentials) {
  auto server = server_at(url, credentials);
  if (!server) return open_sqlite(sqlite_path(url), if_missing);
  if (if_missing == IfMissing::kCreate && is_yet_to_be_created(*server)) create_database(*server);
  return open_server(std::move(server));
}

std::unique_ptr<Driver> open_driver(const Settings& settings, IfMissing if_missing) {
  return open_driver(settings.store, if_missing, credentials_in(settings));
}

std::unique_ptr<Driver> open_if_present(const Settings& settings) {
  const auto server = server_at(settings.store, credentials_in(settings));
  if (server ? is_yet_to_be_created(*server)
             : !std::filesystem::exists(sqlite_path(settings.store)))
    return nullptr;
  return open_driver(settings, IfMissing::kFail);
}

std::string_view scheme_of(std::string_view url) {
  absl::ConsumePrefix(&url, "jdbc:");
  const size_t end = url.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789");
  return end != std::string_view::npos && url[end] == ':' ? url.substr(0, end) : "";
}

const Dialect& dialect_of(std::string_view url) {
  const auto server = server_at(url, {});
  return server ? server->dialect() : sqlite_dialect();
}

std::string without_secrets(std::string_view url) {
  const std::string_view scheme = scheme_of(url);
  if (scheme == "sqlite") return std::string(url);
  try {
    return server_at(url, {})->url().text();
  } catch (const Error&) {
    return absl::StrCat(scheme, ":...");
  }
}

}  // namespace skep::sql
