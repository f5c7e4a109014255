#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/settings.h"
#include "sql/connection.h"

namespace skep::sql {

/// Held until it is destroyed or its process ends, however that happens.
class Lease {
 public:
  virtual ~Lease() = default;

  /// A lease on a server lapses with its connection, and is taken again as soon as can be. False if
  /// someone else has it now.
  [[nodiscard]] virtual bool is_held() = 0;
};

/// One database, and what differs between kinds of database. Thread-safe.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual std::unique_ptr<Connection> connect() = 0;

  /// Null if anyone, in any process, holds the lease with this positive number.
  virtual std::unique_ptr<Lease> try_lease(std::int64_t number) = 0;

  /// How long a lease must be free before its holder counts as dead.
  [[nodiscard]] virtual std::chrono::milliseconds lease_grace() const = 0;

  /// How many connections may read at once.
  [[nodiscard]] virtual size_t most_readers() const = 0;

  /// The database's URL, without any secret.
  [[nodiscard]] virtual std::string url() const = 0;

  /// The local file that holds the database; empty if a server does.
  [[nodiscard]] virtual std::string file() const = 0;
};

enum class IfMissing : std::uint8_t { kCreate, kFail };

/// Used where the URL has none.
struct Credentials {
  std::string user;
  std::string password;
};

/// The driver for a store URL, in Skep's spelling or JDBC's. Throws if the kind of database is not
/// supported. No message shows a password.
std::unique_ptr<Driver> open_driver(std::string_view url, IfMissing if_missing,
                                    const Credentials& credentials = {});

/// For the store, user and password that the settings name.
std::unique_ptr<Driver> open_driver(const Settings& settings, IfMissing if_missing);
/// Null where `IfMissing::kCreate` would have to create the file or the database.
std::unique_ptr<Driver> open_if_present(const Settings& settings);

/// Empty if it is no URL.
std::string_view scheme_of(std::string_view url);
const Dialect& dialect_of(std::string_view url);

/// The URL as it may be shown, even if it is not valid.
std::string without_secrets(std::string_view url);

}  // namespace skep::sql
