#pragma once

#include <optional>

#include "sql/driver.h"
#include "support/process.h"

namespace skep::test {

/// A real PostgreSQL or MySQL on loopback, with a password and TLS. It dies with the thread that
/// started it.
class DatabaseServer {
 public:
  static constexpr const char* kUser = "skep";
  static constexpr const char* kPassword = "p@ss/w:rd & é";

  /// The one that this process's sandboxes share, started when it is first asked for.
  static DatabaseServer& shared(Backend backend);

  explicit DatabaseServer(Backend backend);
  DatabaseServer(const DatabaseServer&) = delete;
  DatabaseServer& operator=(const DatabaseServer&) = delete;
  ~DatabaseServer();

  /// With the user and the password. It ends in its options, so more can follow.
  [[nodiscard]] std::string url(const std::string& database) const;
  /// `scheme://localhost:port/database`
  [[nodiscard]] std::string plain_url(const std::string& database) const;
  [[nodiscard]] int port() const { return port_; }
  /// It signs itself, and is for `localhost`.
  [[nodiscard]] std::string certificate() const { return home_.path("cert.pem"); }

  void create_database(const std::string& name) const;
  void drop_database(const std::string& name) const;
  /// Ends every session of a database, as a restart of a proxy would.
  void cut_connections(const std::string& database) const;

  /// Without any warning to its clients.
  void crash();
  void start();
  /// SIGSTOP or SIGCONT, for all of its processes.
  void signal(int number) const;

 private:
  void initialise() const;
  [[nodiscard]] Strings command(const std::string& program, const Strings& arguments) const;
  void run(const Strings& words) const;
  [[nodiscard]] std::unique_ptr<sql::Driver> administrator() const;

  Backend backend_;
  Sandbox home_{Backend::kSqlite};
  int port_;
  std::optional<Process> process_;
};

}  // namespace skep::test
