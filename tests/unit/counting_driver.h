#pragma once

#include <memory>

#include "sql/driver.h"

namespace skep::test {

/// What has been asked of a database.
struct Effort {
  size_t queries = 0;  ///< Each may be a round trip to a database server.
  size_t rows = 0;     ///< That were read.
  size_t lease_checks = 0;
};

/// The same database, with all that its connections do added to `effort`. For one thread.
std::unique_ptr<sql::Driver> counting(std::unique_ptr<sql::Driver> driver, Effort& effort);

}  // namespace skep::test
