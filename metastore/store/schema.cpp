#include "store/schema.h"

#include <absl/strings/match.h>

#include "base/error.h"

namespace skep::store {
namespace {

constexpr std::array kMigrations = {
#include "schema/migrations.inc"
};
constexpr std::array kViews = {
#include "schema/views.inc"
};

[[noreturn]] void refuse_tables_of_others(const sql::Driver& driver,
                                          const std::vector<std::string>& tables) {
  const auto is_hives = [](const std::string& name) {
    return absl::EqualsIgnoreCase(name, "TBLS") || absl::EqualsIgnoreCase(name, "DBS");
  };
  if (std::ranges::any_of(tables, is_hives)) {
    fail(ErrorKind::kFailed, driver.url(),
         " holds the tables of a Hive Metastore, and was left untouched; give Skep an empty "
         "database, and copy the catalog into it with `skep import --from thrift://HOST:PORT`");
  }
  fail(ErrorKind::kFailed, driver.url(), " holds tables that are not Skep's, such as ",
       tables.front(), ", and was left untouched");
}

}  // namespace

std::int64_t latest_schema_version() { return std::ssize(kMigrations); }

std::int64_t schema_version(const sql::Driver& driver, sql::Connection& sql) {
  const std::vector<std::string> tables =
      sql::strings(sql.query(sql::Generated(sql.dialect().list_tables)));
  if (tables.empty()) return 0;
  if (std::ranges::count(tables, "skep_state") == 0) {
    if (!std::ranges::all_of(tables, [](const auto& name) { return name.starts_with("skep_"); }))
      refuse_tables_of_others(driver, tables);
    fail(ErrorKind::kFailed, driver.url(), " is damaged: the table skep_state is missing");
  }
  const auto row = sql.query<"SELECT schema_version FROM skep_state">();
  if (!row->next()) {
    if (tables.size() == 1) return 0;  // MySQL commits the very first statement by itself.
    fail(ErrorKind::kFailed, driver.url(), " is damaged: it has no version");
  }
  if (row->integer(0) > latest_schema_version() || row->integer(0) < 0) {
    fail(ErrorKind::kFailed, driver.url(), " has schema version ", row->integer(0),
         ", and this Skep knows only up to ", latest_schema_version(), "; use a newer Skep");
  }
  return row->integer(0);
}

std::vector<std::string> upgrade_statements(const sql::Dialect& dialect, std::int64_t version,
                                            std::int64_t target) {
  if (version == target) return {};
  std::string script = absl::StrCat(dialect.script_preamble, ";");
  while (version < target) {
    script += kMigrations.at(static_cast<size_t>(version++));
    if (version == latest_schema_version()) script += kViews.front();
    absl::StrAppend(&script, "UPDATE skep_state SET schema_version = ", version, ";");
  }
  return dialect.statements(script);
}

std::vector<std::string> view_statements(const sql::Dialect& dialect) {
  return dialect.statements(absl::StrCat(dialect.script_preamble, ";", kViews.front()));
}

std::int64_t upgrade_schema(sql::Driver& driver) {
  const auto sql = driver.connect();
  // First without the lock, which would already write to a file that is to be refused.
  if (schema_version(driver, *sql) == latest_schema_version()) return latest_schema_version();
  sql->begin_schema_change();
  const std::int64_t found = schema_version(driver, *sql);
  for (const std::string& statement : upgrade_statements(sql->dialect(), found))
    sql->change_schema(statement);
  sql->commit();
  return found;
}

}  // namespace skep::store
