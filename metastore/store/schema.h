#pragma once

#include "sql/driver.h"

namespace skep::store {

/// The version that this program writes.
std::int64_t latest_schema_version();

/// Zero for an empty database. Throws if it is not Skep's, or is newer than this program.
std::int64_t schema_version(const sql::Driver& driver, sql::Connection& sql);

/// What takes a store from one version to another; nothing if they are the same.
std::vector<std::string> upgrade_statements(const sql::Dialect& dialect, std::int64_t version,
                                            std::int64_t target = latest_schema_version());
/// What makes the views anew, which an upgrade to the latest version also does.
std::vector<std::string> view_statements(const sql::Dialect& dialect);

/// Creates or upgrades the schema, and returns the version that it found. Any number of processes
/// may do so at once, and one that is interrupted leaves what the next can finish.
std::int64_t upgrade_schema(sql::Driver& driver);

}  // namespace skep::store
