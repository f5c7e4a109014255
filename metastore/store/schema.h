#pragma once

#include "sql/driver.h"

namespace skep::store {

/// Applies the migrations that the database lacks, all or none. Safe to run concurrently.
void migrate(const sql::Driver& driver, sql::Connection& sql);

}  // namespace skep::store
