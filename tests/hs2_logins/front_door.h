#pragma once

#include <map>
#include <memory>
#include <string>

#include "security/fixtures/logins.h"

namespace skep::tcli {
class TCLIServiceClient;
class TSessionHandle;
}  // namespace skep::tcli

// Settings are KEY=VALUE. Those of a visit are the metastore client's, whose transports it uses.
namespace skep::test {

/// `skep hiveserver2` on the sandbox's store, unless the settings name a metastore. The test fails
/// if it does not stop cleanly.
class FrontDoor : public Process {
 public:
  explicit FrontDoor(const Sandbox& sandbox, const Strings& settings = {},
                     const Strings& environment = {});
  FrontDoor(const FrontDoor&) = delete;
  FrontDoor& operator=(const FrontDoor&) = delete;
  ~FrontDoor();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] int http_port() const;

 private:
  int port_;
};

/// Waits for the line that ends so after the port. Throws if the process exits first.
int announced_port(Process& process, const std::string& after_port = "");

/// What `skep hiveserver2` says as it refuses to start.
std::string refusal_to_start(const Sandbox& sandbox, const Strings& settings,
                             const Strings& environment = {});

/// A connection with a session. Every failure is an exception.
class Visit {
 public:
  Visit(const FrontDoor& server, const Strings& settings,
        const std::map<std::string, std::string>& configuration = {});
  Visit(int port, const Strings& settings,
        const std::map<std::string, std::string>& configuration = {});
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  /// Leaves the reply unread.
  void send(const std::string& statement);
  /// The first column of the rows, which must be text.
  Strings run(const std::string& statement);

 private:
  ClientOptions options_;
  std::unique_ptr<tcli::TCLIServiceClient> client_;
  std::unique_ptr<tcli::TSessionHandle> session_;
};

/// The user of a new session, or why there is none.
std::string visitor(const FrontDoor& server, const Strings& settings,
                    const std::map<std::string, std::string>& configuration = {});

/// Gives each user the password `password_of(user)`. Returns the settings for HiveServer2.
Strings hiveserver2_passwords(const Sandbox& sandbox, const Strings& users);
Strings over_cliservice();
Strings on_both_ports();

}  // namespace skep::test
