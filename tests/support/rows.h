#pragma once

#include "sql/driver.h"
#include "support/sandbox.h"

namespace skep::test {

/// How many rows a table of the sandbox's store has.
template <sql::Text kTable>
std::int64_t rows_in(const Sandbox& sandbox) {
  const auto driver = sql::open_driver(sandbox.store(), sql::IfMissing::kFail);
  const auto connection = driver->connect();
  return sql::integers(connection->query<sql::Text("SELECT count(*) FROM ") + kTable>()).front();
}

}  // namespace skep::test
