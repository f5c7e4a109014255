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

void serve_calls(const Gate& gate, const TransportPointer& transport, const Visitor& visitor,
                 StallClock& clock) {
  const size_t most_bytes = gate.settings->max_message_size.count;
  const auto channel = open_channel(transport, most_bytes);
  if (!channel) return;
  rpc::MessageReader reader(*channel->requests, most_bytes);
  const ServeCall serve = gate.open_calls(visitor, channel->replies);
  while (const auto message = reader.next()) {
    serve(*message);
    reader.shrink();
    reader.has_read_ahead() ? clock.expect_more() : clock.rest();
  }
}

void check_speech(const Gate& gate, Speech speech) {
  const security::LoginRules& rules = gate.authenticator->rules();
  if (speech == Speech::kTls)
    throw TProtocolException(absl::StrCat("it speaks TLS, and ", rules.tls_key, " is off"));
  if (speech == Speech::kHttp && !gate.takes_http)
    throw TProtocolException("it speaks HTTP, which this port is not for");
  if (speech != Speech::kHttp && gate.takes_only_http)
    throw TProtocolException("it does not speak HTTP, which this port is for");
  if (speech == Speech::kSasl && !gate.authenticator->is_on() && !rules.expects_idle_passwords)
    throw TProtocolException("it speaks SASL, and no login is set up");
}

/// Goes on from where TLS, if any, has left the connection.
void serve_peer(const Gate& gate, TransportPointer transport, const security::Peer& peer,
                Visitor visitor, StallClock& clock) {
  const security::Authenticator& authenticator = *gate.authenticator;
  const Settings& settings = *gate.settings;
  const bool owes_login = authenticator.is_on() && !authenticator.takes_certificate_of(peer);
  if (!owes_login) clock.rest();
  const auto opening = read_opening(transport);
  if (!opening) return;
  check_speech(gate, opening->speech);
  transport = opening->transport;

  if (opening->speech == Speech::kHttp) {
    serve_http(gate, transport, peer, visitor, clock);
    return;
  }
  if (opening->speech == Speech::kSasl) {
    auto login = security::accept_sasl(
        authenticator, peer, transport,
        {settings.max_login_size.count, settings.max_message_size.count + kWrappingBytes});
    clock.rest();
    visitor.identity = std::move(login.identity);
    transport = std::move(login.transport);
  } else if (authenticator.is_on()) {
    visitor.identity = authenticator.log_in_by_certificate(peer, "");
  }
  serve_calls(gate, transport, visitor, clock);
}

void serve_connection(const Gate& gate, TransportPointer transport, const Visitor& stranger,
                      StallClock& clock) {
  // Or strangers could take all the connections by saying nothing.
  if (gate.authenticator->is_on() || security::requires_certificate(*gate.settings))
    clock.expect_login();
  security::Peer peer{stranger.address};
  if (gate.tls) {
    const auto opening = read_opening(transport);
    if (!opening) return;
    if (opening->speech != Speech::kTls) throw TProtocolException("it does not speak TLS");
    const auto tls = std::make_shared<wire::TlsTransport>(opening->transport, *gate.tls);
    tls->accept();
    peer.certificate = tls->peer_certificate();
    transport = tls;
  }
  serve_peer(gate, transport, peer, stranger, clock);
}

}  // namespace

void converse(const Gate& gate, TransportPointer transport, const Visitor& stranger,
              StallClock& clock) {
  try {
    serve_connection(gate, std::move(transport), stranger, clock);
  } catch (const apache::thrift::transport::TTransportException&) {
    return;  // The client went away, which is its right.
  } catch (const std::exception& failure) {
    const auto* error = dynamic_cast<const Error*>(&failure);
    const bool is_refusal = error != nullptr && error->kind() == ErrorKind::kForbidden;
    log::warning(absl::StrCat(is_refusal ? "refused a login from " : "closed the connection from ",
                              stranger.address, ": ", failure.what()));
  }
}

}  // namespace skep::server
