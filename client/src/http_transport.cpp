// Thrift over HTTP, as Hive 4 speaks it: one POST for each call. Thrift's own client for it cannot
// send a header.

#include <skep/error.h>
#include <skep/wire/http.h>
#include <thrift/protocol/TProtocolException.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "transports.h"

namespace skep::detail {
namespace {

namespace thrift = apache::thrift;

constexpr size_t kMostHeadBytes = size_t{128} * 1024;
constexpr size_t kShownBytes = 300;

std::string line(const std::string& text) {
  if (text.find_first_of("\r\n") != std::string::npos)
    throw Error(ErrorKind::kInvalidInput, "a name, path or token for HTTP holds a line break");
  return text + "\r\n";
}

class HttpTransport final : public thrift::transport::TVirtualTransport<HttpTransport> {
 public:
  HttpTransport(std::shared_ptr<wire::Transport> below, const wire::Address& address,
                const ClientOptions& options)
      : below_(std::move(below)),
        options_(options),
        responses_(below_, wire::HttpReader::Kind::kResponses, kMostHeadBytes,
                   std::numeric_limits<size_t>::max()) {
    const std::string& path = options.http_path;
    const bool is_ipv6 = address.host.find(':') != std::string::npos;
    head_ = line("POST " + std::string(path.starts_with('/') ? "" : "/") + path + " HTTP/1.1") +
            line("Host: " + (is_ipv6 ? "[" + address.host + "]" : address.host) + ":" +
                 std::to_string(address.port)) +
            line("Content-Type: " + std::string(wire::kThriftContentType));
    std::string actor = options.proxy_user;
    if (actor.empty() && options.login == Login::kNone && options.tls.certificate.empty())
      actor = user_name(options);
    if (!actor.empty()) head_ += line(std::string(wire::kActorField) + ": " + actor);
  }

  void write(const std::uint8_t* bytes, std::uint32_t size) {
    request_.append(reinterpret_cast<const char*>(bytes), size);
  }

  /// Reads the response to its end, so that nothing of it is left on an idle connection.
  void flush() override {
    const std::string body = std::exchange(request_, {});
    wire::send(*below_, head_ + authorization() +
                            line("Content-Length: " + std::to_string(body.size())) + line("") +
                            body);
    const auto head = responses_.next();
    if (!head) throw thrift::transport::TTransportException("the connection was closed");
    reply_ = {};
    std::array<std::uint8_t, 16384> piece{};
    while (const size_t size = responses_.read_body(piece.data(), piece.size()))
      reply_.append({reinterpret_cast<const char*>(piece.data()), size});
    if (head->status == 200) return;
    std::string text(reinterpret_cast<const char*>(piece.data()), read(piece.data(), kShownBytes));
    text.erase(text.find_last_not_of("\r\n") + 1);
    if (head->status == 401 || head->status == 403)
      throw Error(ErrorKind::kForbidden, "the metastore refused the login: " + text);
    throw thrift::protocol::TProtocolException("HTTP " + std::to_string(head->status) + ": " +
                                               text);
  }

  std::uint32_t read(std::uint8_t* bytes, std::uint32_t size) { return reply_.take(bytes, size); }

 private:
  [[nodiscard]] std::string authorization() const {
    if (options_.login == Login::kNone) return "";
    const std::string secret = current_secret(options_);
    if (options_.login == Login::kJwt) return line("Authorization: Bearer " + secret);
    return line("Authorization: Basic " + wire::to_base64(user_name(options_) + ":" + secret));
  }

  std::shared_ptr<wire::Transport> below_;
  const ClientOptions& options_;
  wire::HttpReader responses_;
  std::string head_;
  std::string request_;
  wire::Backlog reply_;
};

}  // namespace

std::shared_ptr<wire::Transport> speak_http(std::shared_ptr<wire::Transport> below,
                                            const wire::Address& address,
                                            const ClientOptions& options) {
  return std::make_shared<HttpTransport>(std::move(below), address, options);
}

}  // namespace skep::detail
