#pragma once

#include <skep/client.h>
#include <skep/tcli/TCLIService.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/settings.h"
#include "security/identity.h"

namespace skep::hs2 {

/// Who makes calls: one connection, or one HTTP request.
struct Peer {
  /// With no `login`, its user is only a claim, and may be empty.
  security::Identity identity;
  std::string address;
  /// Over HTTP a session outlives its connection. Elsewhere it ends with the handler that opened
  /// it.
  bool is_http = false;
  /// Whether the client has gone. It does not block, and is asked while a call waits.
  std::function<bool()> has_hung_up = [] { return false; };
};

/// What the service needs of the metastore and of the login. Each may throw `Error`.
struct Surroundings {
  /// A connection to the catalog whose calls come from that user.
  std::function<std::unique_ptr<Client>(const security::Identity& user)> connect;
  /// Whom a session is for when it asks to be another's, with `hive.server2.proxy.user`.
  std::function<security::Identity(const Peer& peer, const std::string& other)> act_for;
};

/// The sessions and statements of a HiveServer2. It knows nothing of sockets. Thread-safe.
class Service {
 public:
  /// `properties` are those that the settings came from. Throws if a setting cannot be used.
  Service(const Settings& settings, std::vector<Property> properties, Surroundings surroundings);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  ~Service();

  /// Answers one peer's calls, one at a time. It reports failures in its replies, and must not
  /// outlive the service.
  std::shared_ptr<tcli::TCLIServiceIf> handler(Peer peer);

  /// Cancels every statement and refuses new ones, so that calls that wait return.
  void stop();

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace skep::hs2
