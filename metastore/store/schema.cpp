#include "store/schema.h"

#include "base/error.h"

namespace skep::store {
namespace {

constexpr std::array kMigrations = {
#include "schema/migrations.inc"
};
constexpr std::int64_t kVersion = std::ssize(kMigrations);

/// Zero for an empty database.
std::int64_t stored_version(const sql::Driver& driver, sql::Connection& sql) {
  if (!sql.has_table("skep_state")) {
    if (sql.is_empty()) return 0;
    fail(ErrorKind::kFailed, driver.url(),
         " holds tables that are not Skep's, and was left untouched");
  }
  const auto row = sql.query<"SELECT schema_version FROM skep_state">();
  if (!row->next()) fail(ErrorKind::kFailed, driver.url(), " is damaged: it has no version");
  if (row->integer(0) > kVersion) {
    fail(ErrorKind::kFailed, driver.url(), " has schema version ", row->integer(0),
         ", and this Skep knows only up to ", kVersion, "; use a newer Skep");
  }
  return row->integer(0);
}

}  // namespace

void migrate(const sql::Driver& driver, sql::Connection& sql) {
  sql.begin_read();
  const bool is_current = stored_version(driver, sql) == kVersion;
  sql.rollback();
  if (is_current) return;

  sql.begin_write();
  for (std::int64_t version = stored_version(driver, sql); version < kVersion; ++version) {
    sql.run_script(kMigrations.at(static_cast<size_t>(version)));
  }
  sql.run_script(driver.views());
  sql.execute<"UPDATE skep_state SET schema_version = ?">(kVersion);
  sql.commit();
}

}  // namespace skep::store
