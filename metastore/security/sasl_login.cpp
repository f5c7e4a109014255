#include "security/sasl_login.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "security/cyrus_server.h"

namespace skep::security {
namespace {

using wire::SaslStatus;

constexpr int kMostRounds = 8;  // Kerberos takes three.

class Negotiation {
 public:
  Negotiation(const Authenticator& authenticator, const Peer& peer, wire::Transport& client,
              size_t most_bytes)
      : authenticator_(authenticator), peer_(peer), client_(client), most_bytes_(most_bytes) {}

  /// Returns the identity, and what has to protect the frames.
  std::pair<Identity, wire::Cyrus> run() {
    const wire::SaslMessage start = wire::receive_sasl_message(client_, most_bytes_);
    if (start.status != SaslStatus::kStart) refuse("the login does not start with a mechanism");
    // Read before any refusal, which a reset for unread bytes could overtake.
    const std::string first = receive_response();
    if (start.payload == "PLAIN" && authenticator_.takes_password_of(peer_))
      return {plain(first), nullptr};
    if (start.payload == "GSSAPI" && authenticator_.kerberos() != nullptr) return kerberos(first);
    if (start.payload == "DIGEST-MD5" && authenticator_.tokens() != nullptr) return token(first);
    std::vector<std::string_view> offered;
    if (authenticator_.takes_password_of(peer_)) offered.emplace_back("PLAIN");
    if (authenticator_.kerberos() != nullptr) offered.emplace_back("GSSAPI");
    if (authenticator_.tokens() != nullptr) offered.emplace_back("DIGEST-MD5");
    refuse("the SASL mechanism is not one that this server accepts: ",
           offered.empty() ? "it has none" : absl::StrJoin(offered, ", "));
  }

  void send(SaslStatus status, std::string_view payload) {
    wire::send(client_, wire::encode_sasl_message(status, payload));
  }

 private:
  std::string receive_response() {
    wire::SaslMessage message = wire::receive_sasl_message(client_, most_bytes_);
    if (message.status != SaslStatus::kOk && message.status != SaslStatus::kComplete)
      refuse("the client gave up the login");
    return std::move(message.payload);
  }

  /// Returns what goes to the client with the news of success.
  std::string exchange(CyrusServer& server, std::string response) {
    for (int round = 0; round < kMostRounds; ++round) {
      std::string challenge = server.step(response);
      if (server.is_complete()) return challenge;
      send(SaslStatus::kOk, challenge);
      response = receive_response();
    }
    refuse("the login takes too many rounds");
  }

  Identity plain(const std::string& response) {
    const std::vector<std::string> parts = absl::StrSplit(response, '\0');
    if (parts.size() != 3) refuse("the PLAIN message is malformed");
    Identity identity = authenticator_.log_in_by_password(parts[1], parts[2], peer_, parts[0]);
    send(SaslStatus::kComplete, "");
    return identity;
  }

  std::pair<Identity, wire::Cyrus> kerberos(const std::string& first) {
    // To any other message Kerberos says "go on" and has no context, on which Cyrus crashes.
    if (!presents_ticket(first))
      refuse("GSSAPI failed: the first message holds no Kerberos ticket");
    CyrusServer server(*authenticator_.kerberos(), authenticator_.protection());
    const std::string last = exchange(server, first);
    Identity identity = authenticator_.log_in_as(server.name(), peer_, server.actor());
    send(SaslStatus::kComplete, last);
    return {std::move(identity), server.release()};
  }

  std::pair<Identity, wire::Cyrus> token(const std::string& first) {
    const Tokens& tokens = *authenticator_.tokens();
    const auto identifier = [](const std::string& name) {
      return wire::from_base64(name).value_or("");
    };
    CyrusServer server(
        [&](const std::string& name) { return tokens.password_of(identifier(name)); },
        authenticator_.protection());
    const std::string last = exchange(server, first);
    if (!server.actor().empty()) refuse("a delegation token cannot act for another user");
    Identity identity = tokens.holder_of(identifier(server.name()));
    send(SaslStatus::kComplete, last);
    return {std::move(identity), server.release()};
  }

  const Authenticator& authenticator_;
  const Peer& peer_;
  wire::Transport& client_;
  size_t most_bytes_;
};

}  // namespace

SaslLogin accept_sasl(const Authenticator& authenticator, const Peer& peer,
                      const std::shared_ptr<wire::Transport>& transport, SaslLimits limits) {
  Negotiation negotiation(authenticator, peer, *transport, limits.most_login_bytes);
  try {
    auto [identity, cyrus] = negotiation.run();
    return {std::move(identity), std::make_shared<wire::SaslTransport>(transport, std::move(cyrus),
                                                                       limits.most_frame_bytes)};
  } catch (const Error& error) {
    // Any other failure is the store's, whose address is no business of a stranger.
    const bool is_refusal = error.kind() == ErrorKind::kForbidden;
    try {
      negotiation.send(is_refusal ? SaslStatus::kBad : SaslStatus::kError,
                       is_refusal ? error.what() : "the server cannot check logins now");
    } catch (const apache::thrift::TException&) {
      throw Error(error);  // A client that has not waited for its refusal is logged all the same.
    }
    throw;
  }
}

}  // namespace skep::security
