#include "monitor/http_server.h"

#include <absl/strings/match.h>
#include <arpa/inet.h>
#include <httplib.h>
#include <openssl/ssl.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/log.h"
#include "monitor/peer.h"

namespace skep::monitor {
namespace {

constexpr size_t kIdleThreads = 2;
constexpr size_t kMostThreads = 64;
constexpr size_t kMostWaiting = 256;

/// httplib's own streams limit the time of each read, but not that of a request.
class PeerStream final : public httplib::Stream {
 public:
  explicit PeerStream(Peer& peer) : peer_(peer) {}

  bool is_readable() const override { return true; }
  bool wait_readable() const override { return true; }
  bool wait_writable() const override { return true; }
  ssize_t read(char* bytes, size_t size) override { return peer_.read({bytes, size}); }
  ssize_t write(const char* bytes, size_t size) override { return peer_.write({bytes, size}); }
  void get_remote_ip_and_port(std::string& address, int& port) const override {
    httplib::detail::get_remote_ip_and_port(socket(), address, port);
  }
  void get_local_ip_and_port(std::string& address, int& port) const override {
    httplib::detail::get_local_ip_and_port(socket(), address, port);
  }
  socket_t socket() const override { return peer_.socket(); }
  time_t duration() const override { return 0; }

 private:
  Peer& peer_;
};

/// The connection that this thread serves. httplib has no way to hand it to a handler.
thread_local const Peer* current_peer = nullptr;

Response respond(const HttpServer::Handler& handler, const httplib::Request& request) {
  if (request.method != "GET" && request.method != "HEAD")
    return {
        .status = 405, .body = "This port is read-only.\n", .headers = {{"Allow", "GET, HEAD"}}};
  const std::string authorization = request.get_header_value("Authorization");
  try {
    return handler(
        {.path = request.path,
         .query = {request.params.begin(), request.params.end()},
         .host = request.get_header_value("Host"),
         .credentials = {authorization, current_peer->certificate(), request.remote_addr}});
  } catch (const std::exception& error) {
    log::error("an HTTP request failed", {{"path", request.path}, {"error", error.what()}});
    return {500, "The request failed; the server's log says why.\n"};
  }
}

}  // namespace

class HttpServer::Engine final : public httplib::Server {
 public:
  explicit Engine(const HttpServer::Options& options) : time_limit_(options.time_limit) {
    new_task_queue = [] {
      return new httplib::ThreadPool(kIdleThreads, kMostThreads, kMostWaiting);
    };
    // httplib's default would let a second server share the port.
    set_socket_options(
        [](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    set_tcp_nodelay(true);
    set_payload_max_length(0);
    set_default_headers({
        {"Cache-Control", "no-store"},
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
         " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
         " require-trusted-types-for 'script'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "no-referrer"},
        {"X-Content-Type-Options", "nosniff"},
    });
    if (!options.configure_tls) return;
    tls_.reset(SSL_CTX_new(TLS_server_method()));
    if (!tls_) fail(ErrorKind::kFailed, "cannot set up TLS for the HTTP port");
    SSL_CTX_set_min_proto_version(tls_.get(), TLS1_2_VERSION);
    // Without one, a browser that resumes a session fails wherever certificates are asked for.
    constexpr std::array<unsigned char, 4> kSessionContext = {'s', 'k', 'e', 'p'};
    SSL_CTX_set_session_id_context(tls_.get(), kSessionContext.data(), kSessionContext.size());
    options.configure_tls(tls_.get());
  }

  [[nodiscard]] std::string bound_address() const {
    std::string address;
    int port = 0;
    httplib::detail::get_local_ip_and_port(svr_sock_, address, port);
    return address;
  }

  /// httplib closes only a port that it has served.
  void close_unused() { ::close(svr_sock_); }

  void end() {
    stopping_.request_stop();
    stop();
  }

 private:
  bool process_and_close_socket(socket_t socket) override {
    Peer peer(socket, tls_.get(), time_limit_, stopping_.get_token());
    PeerStream stream(peer);
    std::string address;
    int port = 0;
    stream.get_remote_ip_and_port(address, port);
    bool is_closed = false;
    current_peer = &peer;
    const bool has_responded = process_request(stream, address, port, "", 0,
                                               /*close_connection=*/true, is_closed, nullptr);
    current_peer = nullptr;
    peer.finish();
    return has_responded;
  }

  std::chrono::milliseconds time_limit_;
  std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> tls_{nullptr, SSL_CTX_free};
  std::stop_source stopping_;
};

HttpServer::HttpServer(const Options& options) : engine_(std::make_unique<Engine>(options)) {
  const std::string host =
      absl::StrContains(options.host, ':') ? "[" + options.host + "]" : options.host;
  errno = 0;
  if (options.port == 0) {
    port_ = engine_->bind_to_any_port(options.host);
  } else if (engine_->bind_to_port(options.host, options.port)) {
    port_ = options.port;
  }
  if (port_ <= 0) {
    const int cause = errno;  // NOLINT(clang-analyzer-unix.Errno): httplib gives no other.
    fail(ErrorKind::kFailed, "cannot listen for HTTP on ", host, ":", options.port, ": ",
         cause != 0 ? std::generic_category().message(cause) : "no such address");
  }
  url_ = absl::StrCat(options.configure_tls ? "https://" : "http://", host, ":", port_);
}

HttpServer::~HttpServer() { acceptor_.joinable() ? engine_->end() : engine_->close_unused(); }

bool HttpServer::is_on_loopback() const { return is_loopback_address(engine_->bound_address()); }

void HttpServer::start(Handler handler) {
  engine_->set_pre_routing_handler(
      [handler = std::move(handler)](const httplib::Request& request, httplib::Response& sent) {
        Response response = respond(handler, request);
        sent.status = response.status;
        for (const auto& [name, value] : response.headers) sent.set_header(name, value);
        sent.set_content(std::move(response.body), std::string(response.type));
        return httplib::Server::HandlerResponse::Handled;
      });
  acceptor_ = std::jthread([this] {
    if (!engine_->listen_after_bind()) log::error("the HTTP port no longer accepts connections");
  });
  engine_->wait_until_ready();  // Until then it would not hear `stop`.
}

bool is_loopback_address(const std::string& text) {
  constexpr unsigned char kLoopbackNetwork = 127;
  in6_addr address{};
  if (inet_pton(AF_INET, text.c_str(), &address) == 1)
    return address.s6_addr[0] == kLoopbackNetwork;
  return inet_pton(AF_INET6, text.c_str(), &address) == 1 &&
         (IN6_IS_ADDR_LOOPBACK(&address) ||
          (IN6_IS_ADDR_V4MAPPED(&address) && address.s6_addr[12] == kLoopbackNetwork));
}

}  // namespace skep::monitor
