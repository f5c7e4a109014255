#include "hs2/client_session.h"

#include <absl/strings/strip.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace skep::hs2 {
namespace {

using tcli::TProtocolVersion;

constexpr const char* kProxyKey = "hive.server2.proxy.user";
constexpr const char* kFetchSizeKey = "hive.server2.thrift.resultset.default.fetch.size";

security::Identity user_of(const Surroundings& surroundings, Peer peer,
                           const tcli::TOpenSessionReq& request) {
  std::string& user = peer.identity.user;
  if (user.empty() && peer.identity.login.empty()) user = request.username;
  if (user.empty()) user = "anonymous";
  const auto other = request.configuration.find(kProxyKey);
  if (other == request.configuration.end() || other->second.empty()) return peer.identity;
  return surroundings.act_for(peer, other->second);
}

}  // namespace

Commons::Commons(Settings given, std::vector<Property> given_properties,
                 Surroundings given_surroundings)
    : settings(std::move(given)),
      properties(std::move(given_properties)),
      surroundings(std::move(given_surroundings)) {}

TProtocolVersion::type agreed_version(const tcli::TOpenSessionReq& request) {
  return std::clamp(request.client_protocol, TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V1,
                    TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V10);
}

ClientSession::ClientSession(Commons& commons, const Peer& peer,
                             const tcli::TOpenSessionReq& request)
    : commons_(commons),
      version_(agreed_version(request)),
      fetch_rows_(commons.limits.default_fetch_rows),
      user_(user_of(commons.surroundings, peer, request)),
      client_(commons.surroundings.connect(user_)),
      runner_(commons.engine, commons.files, *client_, commons.settings,
              {.user = user_.user,
               .properties = commons.properties,
               .notify = [this](const std::string& line) { notify(line); },
               .pads_descriptions = false,
               .is_remote = true}) {
  for (const auto& [key, value] : request.configuration) configure(key, value);
}

void ClientSession::configure(std::string_view key, const std::string& value) {
  if (key == "use:database") {
    // Catalogs need not let everyone look at the default database.
    const std::string database = lower_case(value);
    if (!database.empty() && database != runner_.catalog().database())
      runner_.catalog().use(database);
    return;
  }
  absl::ConsumePrefix(&key, "set:");
  if (absl::StripPrefix(key, "hiveconf:") == kFetchSizeKey) {
    if (const std::int64_t rows = parse_integer(value).value_or(0); rows > 0)
      fetch_rows_ = std::min(static_cast<size_t>(rows), commons_.limits.max_fetch_rows);
  } else if (key != kProxyKey) {
    runner_.configuration().set(key, value);
  }
}

Layout ClientSession::layout() const {
  return version_ < TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V6 ? Layout::kRows
                                                                   : Layout::kColumns;
}

std::map<std::string, std::string> ClientSession::greeting() const {
  return {{kFetchSizeKey, std::to_string(fetch_rows_)}};
}

std::shared_ptr<Notices> ClientSession::new_notices() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(has_had_statement_, true) ? std::make_shared<Notices>() : notices_;
}

void ClientSession::notify_through(std::shared_ptr<Notices> notices) {
  const std::scoped_lock lock(mutex_);
  notices_ = std::move(notices);
}

void ClientSession::notify(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  notices_->add(line);
}

}  // namespace skep::hs2
