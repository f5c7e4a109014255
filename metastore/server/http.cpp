#include "server/http.h"

#include <absl/strings/match.h>
#include <skep/wire/http.h>
#include <thrift/protocol/TProtocolException.h>

#include <array>
#include <optional>

#include "server/streams.h"
#include "server/wire_formats.h"

namespace skep::server {
namespace {

namespace thrift = apache::thrift;
using thrift::protocol::TProtocolException;
using thrift::transport::TTransportException;

/// Reads the body of the present request, and collects that of its response.
class Bodies final : public thrift::transport::TVirtualTransport<Bodies> {
 public:
  explicit Bodies(wire::HttpReader& requests) : requests_(requests) {}

  std::uint32_t read(std::uint8_t* bytes, std::uint32_t size) {
    const std::uint32_t count = requests_.read_body(bytes, size);
    is_at_end = count == 0;
    return count;
  }
  void write(const std::uint8_t* bytes, std::uint32_t size) { response.write(bytes, size); }

  Sink response;
  bool is_at_end = false;

 private:
  wire::HttpReader& requests_;
};

/// What lasts from request to request, while they come from one caller.
struct Calls {
  Calls(const Gate& gate, Channel opened, const Visitor& visitor)
      : identity(visitor.identity),
        channel(std::move(opened)),
        reader(*channel.requests, gate.settings->max_message_size.count),
        serve(gate.open_calls(visitor, channel.replies)) {}

  security::Identity identity;
  Channel channel;
  rpc::MessageReader reader;
  ServeCall serve;
};

std::string response_head(std::string_view status, std::string_view type, size_t size,
                          bool keeps_alive, const std::vector<std::string>& challenges) {
  std::string head =
      absl::StrCat("HTTP/1.1 ", status, "\r\nContent-Type: ", type, "\r\nContent-Length: ", size,
                   "\r\nConnection: ", keeps_alive ? "keep-alive" : "close", "\r\n");
  for (const std::string& challenge : challenges)
    absl::StrAppend(&head, "WWW-Authenticate: ", challenge, "\r\n");
  return head + "\r\n";
}

/// A query is refused, because passing over Hive's `doAs` would leave a proxy with its own rights.
bool is_under(const std::string& target, const std::string& path) {
  return !absl::StrContains(target, '?') &&
         (path.empty() || (target + "/").starts_with("/" + path + "/"));
}

class HttpConversation {
 public:
  HttpConversation(const Gate& gate, const std::shared_ptr<wire::Transport>& transport,
                   const security::Peer& peer, const Visitor& stranger, StallClock& clock)
      : gate_(gate),
        authenticator_(*gate.authenticator),
        transport_(*transport),
        peer_(peer),
        stranger_(stranger),
        clock_(clock),
        requests_(transport, wire::HttpReader::Kind::kRequests, gate.settings->max_login_size.count,
                  gate.settings->max_message_size.count) {}

  /// False if the connection is to end.
  bool serve_request() {
    std::optional<wire::HttpHead> head;
    security::HttpLogin login;
    rpc::Message message;
    try {
      head = requests_.next();
      if (!head) return false;
      login = log_in(*head);
      check(*head);
      clock_.expect_more();
      if (awaits_leave(*head)) wire::send(transport_, "HTTP/1.1 100 Continue\r\n\r\n");
      message = receive_call(*login.identity);
    } catch (const TProtocolException& error) {
      turn_away("400 Bad Request", error.what());
      throw;
    }
    calls_->serve(message);
    calls_->reader.shrink();
    respond(head->keeps_alive, login.challenges);
    requests_.has_read_ahead() ? clock_.expect_more() : clock_.rest();
    return head->keeps_alive;
  }

 private:
  static bool awaits_leave(const wire::HttpHead& head) {
    return absl::EqualsIgnoreCase(head.field("expect"), "100-continue");
  }

  security::HttpLogin log_in(const wire::HttpHead& head) {
    security::HttpLogin login;
    if (authenticator_.protection().least == 0) {
      login = authenticator_.log_in_by_http(head.field("authorization"), peer_,
                                            head.field(wire::kActorField));
    } else {
      login.refusal =
          absl::StrCat(authenticator_.rules().protection_key, " allows HTTP only under TLS");
    }
    if (login.identity) return login;
    turn_away("401 Unauthorized", login.refusal, login.challenges);
    if (!awaits_leave(head)) skip_body();
    security::refuse(login.refusal);
  }

  /// A web page can make a browser post to any address, but not with these types.
  void check(const wire::HttpHead& head) const {
    if (gate_.http_path && !is_under(head.target, *gate_.http_path))
      throw TProtocolException("an HTTP request is not for /" + *gate_.http_path +
                               ", with no query");
    const std::string type = head.field("content-type");
    if (head.method == "POST" &&
        (absl::StartsWithIgnoreCase(type, wire::kThriftContentType) ||
         absl::StartsWithIgnoreCase(type, "application/vnd.apache.thrift")))
      return;
    throw TProtocolException(
        absl::StrCat("an HTTP request is not a POST of ", wire::kThriftContentType));
  }

  rpc::Message receive_call(const security::Identity& identity) {
    std::optional<rpc::Message> message;
    bodies_->is_at_end = false;
    try {
      if (!calls_ || calls_->identity != identity) {
        calls_.reset();
        if (auto channel = open_channel(bodies_, gate_.settings->max_message_size.count))
          calls_.emplace(gate_, std::move(*channel),
                         Visitor{stranger_.address, stranger_.has_hung_up, identity, true});
      }
      if (calls_) message = calls_->reader.next();
      // Bytes that were left over would be served with the next request.
      std::uint8_t extra = 0;
      if (message && !calls_->reader.has_read_ahead() &&
          calls_->channel.requests->read(&extra, 1) == 0)
        return *message;
    } catch (const TTransportException&) {
      if (!bodies_->is_at_end) throw;
    }
    throw TProtocolException("an HTTP body is not exactly one call");
  }

  void respond(bool keeps_alive, const std::vector<std::string>& challenges) {
    Sink& body = bodies_->response;
    std::string start =
        response_head("200 OK", wire::kThriftContentType, body.size(), keeps_alive, challenges);
    for (std::string_view piece = start.append(body.next_piece()); !piece.empty();
         piece = body.next_piece())
      wire::send(transport_, piece);
  }

  /// It throws nothing, so that the cause is logged even if the client has gone.
  void turn_away(std::string_view status, std::string_view reason,
                 const std::vector<std::string>& challenges = {}) {
    try {
      wire::send(transport_, absl::StrCat(response_head(status, "text/plain; charset=utf-8",
                                                        reason.size() + 1, false, challenges),
                                          reason, "\n"));
    } catch (const thrift::TException&) {
      return;
    }
  }

  /// Closing on unread bytes resets the connection, and the client may then miss the response.
  void skip_body() {
    std::array<std::uint8_t, 4096> piece{};
    try {
      while (requests_.read_body(piece.data(), piece.size()) > 0) {
      }
    } catch (const thrift::TException&) {
      return;
    }
  }

  const Gate& gate_;
  const security::Authenticator& authenticator_;
  wire::Transport& transport_;
  const security::Peer& peer_;
  const Visitor& stranger_;
  StallClock& clock_;
  wire::HttpReader requests_;
  std::shared_ptr<Bodies> bodies_ = std::make_shared<Bodies>(requests_);
  std::optional<Calls> calls_;
};

}  // namespace

void serve_http(const Gate& gate, const std::shared_ptr<wire::Transport>& transport,
                const security::Peer& peer, const Visitor& stranger, StallClock& clock) {
  HttpConversation conversation(gate, transport, peer, stranger, clock);
  while (conversation.serve_request()) {
  }
}

}  // namespace skep::server
