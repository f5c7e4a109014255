#pragma once

#include <skep/tcli/hiveserver2_types.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "hs2/limits.h"
#include "hs2/notices.h"
#include "hs2/queue.h"
#include "hs2/service.h"
#include "hs2/wire_rows.h"
#include "query/session/session.h"

namespace skep::hs2 {

/// What all sessions have in common.
struct Commons {
  Commons(Settings given, std::vector<Property> given_properties, Surroundings given_surroundings);

  Settings settings;
  std::vector<Property> properties;
  Surroundings surroundings;
  Limits limits{settings};
  query::Files files{settings, true};
  query::Engine engine{settings};
  Queue running{limits.max_running};  ///< Of statements.
};

/// The lower of the client's and ours.
tcli::TProtocolVersion::type agreed_version(const tcli::TOpenSessionReq& request);

/// One client's connection to the catalog, settings, variables and temporary tables.
class ClientSession {
 public:
  /// Throws if the request asks for what cannot be.
  ClientSession(Commons& commons, const Peer& peer, const tcli::TOpenSessionReq& request);

  [[nodiscard]] tcli::TProtocolVersion::type version() const { return version_; }
  [[nodiscard]] Layout layout() const;
  [[nodiscard]] const std::string& user() const { return user_.user; }
  /// The settings that drivers ask for when they connect.
  [[nodiscard]] std::map<std::string, std::string> greeting() const;

  [[nodiscard]] Commons& commons() const { return commons_; }
  [[nodiscard]] Client& client() const { return *client_; }

  /// Statements take turns. Only the one that is admitted may use the runner.
  Queue& turns() { return turns_; }
  query::Session& runner() { return runner_; }

  /// For a statement. The first also has the warnings from the opening of the session.
  std::shared_ptr<Notices> new_notices();
  /// Where the runner's lines go from now on.
  void notify_through(std::shared_ptr<Notices> notices);

 private:
  void configure(std::string_view key, const std::string& value);
  void notify(const std::string& line);

  Commons& commons_;
  tcli::TProtocolVersion::type version_;
  size_t fetch_rows_;
  security::Identity user_;
  std::unique_ptr<Client> client_;
  Queue turns_{1};
  std::mutex mutex_;
  std::shared_ptr<Notices> notices_ = std::make_shared<Notices>();
  bool has_had_statement_ = false;
  query::Session runner_;
};

}  // namespace skep::hs2
