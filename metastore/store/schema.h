#pragma once

#include "sql/driver.h"

namespace skep::store {

/// The version that this program writes.
std::int64_t latest_schema_version();

/// Zero for an empty database. Throws if it is not Skep's, or is newer than this program.
std::int64_t schema_version(const sql::Driver& driver, sql::Connection& sql);

/// What takes a store from that version to the latest; nothing if it is there.
std::vector<std::string> upgrade_statements(const sql::Dialect& dialect, std::int64_t version);

/// Creates or upgrades the schema, and returns the version that it found. Any number of processes
/// may do so at once, and one that is interrupted leaves what the next can finish.
std::int64_t upgrade_schema(sql::Driver& driver);

}  // namespace skep::store
