#include "store/schema.h"

#include <iostream>
#include <map>

#include "base/error.h"
#include "command.h"
#include "print.h"
#include "store/shape.h"
#include "store/validation.h"

namespace skep::tools {
namespace {

/// For Hive's -dbType. Its embedded database, Derby, stands for ours.
void check_kind(const Settings& settings, const std::string& named) {
  static const std::map<std::string, std::string> kSame = {
      {"derby", "sqlite"}, {"postgres", "postgresql"}, {"mariadb", "mysql"}};
  const auto canonical = [](const std::string& kind) {
    return kSame.contains(kind) ? kSame.at(kind) : kind;
  };
  if (named.empty() || canonical(named) == canonical(std::string(sql::scheme_of(settings.store))))
    return;
  fail(ErrorKind::kInvalidInput, "-dbType is ", named, ", but the store is ",
       sql::without_secrets(settings.store),
       "; name another with -url or javax.jdo.option.ConnectionURL");
}

Settings settings_for(const Arguments& arguments) {
  Settings settings = Settings::load(arguments.flags);
  check_kind(settings, arguments.database_type);
  return settings;
}

std::int64_t require_schema(sql::Driver& driver, sql::Connection& sql) {
  const std::int64_t version = store::schema_version(driver, sql);
  if (version == 0)
    fail(ErrorKind::kFailed, driver.url(), " has no schema; `skep schema init` creates it");
  return version;
}

/// For a store of the latest version.
std::vector<std::string> statements_for_lost_views(sql::Connection& sql) {
  if (std::ranges::includes(store::read_shape(sql).views, store::expected_shape().views)) return {};
  return store::view_statements(sql.dialect());
}

/// Creates nothing, not even the file or the database.
void print_statements(const Settings& settings) {
  const sql::Dialect& dialect = sql::dialect_of(settings.store);
  std::vector<std::string> statements = store::upgrade_statements(dialect, 0);
  if (const auto driver = sql::open_if_present(settings)) {
    const auto sql = driver->connect();
    statements = store::upgrade_statements(dialect, store::schema_version(*driver, *sql));
    if (statements.empty()) statements = statements_for_lost_views(*sql);
    if (!statements.empty() && dialect.enter_place != nullptr)
      std::cout << sql::strings(sql->query(sql::Generated(dialect.enter_place))).at(0) << ";\n";
  } else {
    std::cout << "-- First create " << sql::without_secrets(settings.store)
              << ", and connect to it.\n";
  }
  for (const std::string& statement : statements) std::cout << statement << ";\n";
  if (statements.empty()) std::cerr << "The schema is up to date.\n";
}

void remake_lost_views(sql::Driver& driver) {
  const auto sql = driver.connect();
  const std::vector<std::string> statements = statements_for_lost_views(*sql);
  if (statements.empty()) return;
  sql->begin_schema_change();
  for (const std::string& statement : statements) sql->change_schema(statement);
  sql->commit();
  std::cout << "Made the views anew.\n";
}

int bring_up_to_date(const Arguments& arguments, sql::IfMissing if_missing) {
  const Settings settings = settings_for(arguments);
  if (arguments.dry_run) {
    print_statements(settings);
    return 0;
  }
  const auto driver = sql::open_driver(settings, if_missing);
  const std::int64_t found = store::upgrade_schema(*driver);
  const std::int64_t latest = store::latest_schema_version();
  if (found == latest) {
    remake_lost_views(*driver);
    std::cout << "The schema of " << driver->url() << " is up to date, at version " << latest
              << ".\n";
  } else {
    std::cout << (found == 0 ? "Created" : "Upgraded") << " the schema of " << driver->url()
              << ", at version " << latest << ".\n";
  }
  return 0;
}

}  // namespace

int schema_init(const Arguments& arguments) {
  return bring_up_to_date(arguments, sql::IfMissing::kCreate);
}

int schema_upgrade(const Arguments& arguments) {
  return bring_up_to_date(arguments, sql::IfMissing::kFail);
}

int schema_info(const Arguments& arguments) {
  const auto driver = sql::open_driver(settings_for(arguments), sql::IfMissing::kFail);
  const std::int64_t version = require_schema(*driver, *driver->connect());
  print_rows({{"Store", driver->url()},
              {"Schema version", std::to_string(version)},
              {"Latest version", std::to_string(store::latest_schema_version())}});
  return 0;
}

int schema_validate(const Arguments& arguments) {
  const auto driver = sql::open_driver(settings_for(arguments), sql::IfMissing::kFail);
  const auto sql = driver->connect();
  if (const std::int64_t version = require_schema(*driver, *sql);
      version != store::latest_schema_version())
    fail(ErrorKind::kFailed, driver->url(), " has schema version ", version,
         "; run `skep schema upgrade` first");
  sql->begin_read();
  const std::vector<std::string> faults = store::find_faults({*sql});
  sql->rollback();
  for (const std::string& fault : faults) print_rows({{fault}});
  if (!faults.empty()) fail(ErrorKind::kFailed, driver->url(), " is not valid");
  std::cout << "The store " << driver->url() << " is valid.\n";
  return 0;
}

}  // namespace skep::tools
