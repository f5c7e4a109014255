#include "server/conversation.h"

#include <skep/wire/tls.h>
#include <thrift/protocol/TProtocolException.h>

#include "base/log.h"
#include "security/sasl_login.h"
#include "security/tls.h"
#include "server/http.h"
#include "server/wire_formats.h"

namespace skep::server {
namespace {

using apache::thrift::protocol::TProtocolException;
using TransportPointer = std::shared_ptr<wire::Transport>;

// What signing or encryption may add to a message that is within the limit.
constexpr size_t kWrappingBytes = 1024;

void serve_calls(Metastore& metastore, const TransportPointer& transport,
                 const std::string& address, const security::Identity& identity,
                 StallClock& clock) {
  const size_t most_bytes = metastore.settings().max_message_size.count;
  const auto channel = open_channel(transport, most_bytes);
  if (!channel) return;
  rpc::MessageReader reader(*channel->requests, most_bytes);
  rpc::Session session = metastore.open_session(address, channel->replies, identity);
  while (const auto message = reader.next()) {
    session.serve(*message);
    reader.shrink();
    reader.has_read_ahead() ? clock.expect_more() : clock.rest();
  }
}

/// Goes on from where TLS, if any, has left the connection.
void serve_peer(const Gate& gate, const TransportPointer& transport, const security::Peer& peer,
                StallClock& clock) {
  const security::Authenticator& authenticator = gate.authenticator;
  const Settings& settings = gate.metastore.settings();
  const bool owes_login = authenticator.is_on() && !authenticator.takes_certificate_of(peer);
  if (!owes_login) clock.rest();
  const auto opening = read_opening(transport);
  if (!opening) return;

  if (opening->speech == Speech::kHttp) {
    serve_http(gate.metastore, authenticator, opening->transport, peer, clock);
  } else if (opening->speech == Speech::kSasl) {
    if (!authenticator.is_on()) throw TProtocolException("it speaks SASL, and no login is set up");
    const auto login = security::accept_sasl(
        authenticator, peer, opening->transport,
        {settings.max_login_size.count, settings.max_message_size.count + kWrappingBytes});
    clock.rest();
    serve_calls(gate.metastore, login.transport, peer.address, login.identity, clock);
  } else if (opening->speech == Speech::kTls) {
    throw TProtocolException("it speaks TLS, and hive.metastore.use.SSL is off");
  } else {
    const auto identity = authenticator.is_on() ? authenticator.log_in_by_certificate(peer, "")
                                                : security::Identity();
    serve_calls(gate.metastore, opening->transport, peer.address, identity, clock);
  }
}

void serve_connection(const Gate& gate, TransportPointer transport, const std::string& address,
                      StallClock& clock) {
  // Or strangers could take all the connections by saying nothing.
  if (gate.authenticator.is_on() || security::requires_certificate(gate.metastore.settings()))
    clock.expect_login();
  security::Peer peer{address};
  if (gate.tls) {
    const auto opening = read_opening(transport);
    if (!opening) return;
    if (opening->speech != Speech::kTls) throw TProtocolException("it does not speak TLS");
    const auto tls = std::make_shared<wire::TlsTransport>(opening->transport, *gate.tls);
    tls->accept();
    peer.certificate = tls->peer_certificate();
    transport = tls;
  }
  serve_peer(gate, transport, peer, clock);
}

}  // namespace

Gate::Gate(Metastore& guarded)
    : metastore(guarded), authenticator(guarded.settings(), guarded.catalog().context.store) {
  if (!guarded.settings().uses_tls) return;
  tls = wire::new_tls_context();
  security::configure_tls(*tls, guarded.settings());
}

void converse(const Gate& gate, TransportPointer transport, const std::string& address,
              StallClock& clock) {
  try {
    serve_connection(gate, std::move(transport), address, clock);
  } catch (const apache::thrift::transport::TTransportException&) {
    return;  // The client went away, which is its right.
  } catch (const std::exception& failure) {
    const auto* error = dynamic_cast<const Error*>(&failure);
    const bool is_refusal = error != nullptr && error->kind() == ErrorKind::kForbidden;
    log::warning(absl::StrCat(is_refusal ? "refused a login from " : "closed the connection from ",
                              address, ": ", failure.what()));
  }
}

}  // namespace skep::server
