#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "sql/connection.h"

namespace skep::sql {

/// Held until it is destroyed or its process ends, however that happens.
class Lease {
 public:
  virtual ~Lease() = default;
};

/// One database, and what differs between kinds of database. Thread-safe.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual std::unique_ptr<Connection> connect() = 0;

  /// Null if anyone, in any process, holds the lease with this positive number.
  virtual std::unique_ptr<Lease> try_lease(std::int64_t number) = 0;

  /// Statements that make the views with Hive's names.
  [[nodiscard]] virtual std::string_view views() const = 0;

  /// The database's URL, without any secret.
  [[nodiscard]] virtual std::string url() const = 0;

  /// The local file that holds the database; empty if a server does.
  [[nodiscard]] virtual std::string file() const = 0;
};

enum class IfMissing : std::uint8_t { kCreate, kFail };

/// The driver for a store URL. Throws if the kind of database is not supported.
std::unique_ptr<Driver> open_driver(std::string_view url, IfMissing if_missing);

}  // namespace skep::sql
