#include <skep/wire/http.h>

#include <thrift/protocol/TProtocolException.h>

#include <algorithm>
#include <boost/beast/http/basic_parser.hpp>
#include <cctype>
#include <limits>

namespace skep::wire {
namespace {

namespace http = boost::beast::http;
using apache::thrift::protocol::TProtocolException;
using boost::beast::error_code;
using Text = boost::beast::string_view;

constexpr size_t kAnySize = std::numeric_limits<size_t>::max();

}  // namespace

/// The state of one message.
class HttpReader::Parser {
 public:
  virtual ~Parser() = default;

  /// Returns how many bytes it has used.
  virtual size_t parse(std::string_view bytes, error_code& error) = 0;

  HttpHead head;
  Backlog body;
  bool has_head = false;
  bool is_whole = false;
};

template <bool kIsRequest>
class HttpReader::ParserOf final : public Parser, http::basic_parser<kIsRequest> {
 public:
  ParserOf(size_t most_head_bytes, size_t most_body_bytes) {
    this->header_limit(static_cast<std::uint32_t>(
        std::min<size_t>(most_head_bytes, std::numeric_limits<std::uint32_t>::max())));
    this->body_limit(std::uint64_t{most_body_bytes});
  }

  size_t parse(std::string_view bytes, error_code& error) override {
    const size_t used = this->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
    has_head = this->is_header_done();
    is_whole = this->is_done();
    if (has_head) head.keeps_alive = this->keep_alive();
    return used;
  }

 private:
  void on_request_impl(http::verb, Text method, Text target, int, error_code&) override {
    head.target.assign(target.data(), target.size());
    head.method.assign(method.data(), method.size());
  }
  void on_response_impl(int status, Text, int, error_code&) override { head.status = status; }

  void on_field_impl(http::field, Text name, Text value, error_code&) override {
    std::string key(name.data(), name.size());
    for (char& letter : key)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    const auto [field, is_new] = head.fields.try_emplace(std::move(key));
    field->second.append(is_new ? "" : ", ").append(value.data(), value.size());
  }

  size_t on_body_impl(Text piece, error_code&) override {
    body.append({piece.data(), piece.size()});
    return piece.size();
  }
  size_t on_chunk_body_impl(std::uint64_t, Text piece, error_code& error) override {
    return on_body_impl(piece, error);
  }

#if BOOST_VERSION >= 109000
  void on_trailer_field_impl(http::field, Text, Text, error_code&) override {}
#endif
  void on_header_impl(error_code&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, error_code&) override {}
  void on_chunk_header_impl(std::uint64_t, Text, error_code&) override {}
  void on_finish_impl(error_code&) override {}
};

std::string HttpHead::field(std::string_view name) const {
  const auto found = fields.find(name);
  return found == fields.end() ? "" : found->second;
}

HttpReader::HttpReader(std::shared_ptr<Transport> source, Kind kind, size_t most_head_bytes,
                       size_t most_body_bytes)
    : source_(std::move(source)),
      kind_(kind),
      most_head_bytes_(most_head_bytes),
      most_body_bytes_(most_body_bytes) {}

HttpReader::~HttpReader() = default;

std::optional<HttpHead> HttpReader::next() {
  if (received_.empty() && !receive_some(*source_, received_, kAnySize)) return std::nullopt;
  if (kind_ == Kind::kRequests) {
    parser_ = std::make_unique<ParserOf<true>>(most_head_bytes_, most_body_bytes_);
  } else {
    parser_ = std::make_unique<ParserOf<false>>(most_head_bytes_, most_body_bytes_);
  }
  while (!parser_->has_head) advance();
  return parser_->head;
}

std::uint32_t HttpReader::read_body(std::uint8_t* bytes, std::uint32_t size) {
  while (parser_->body.empty() && !parser_->is_whole) advance();
  return parser_->body.take(bytes, size);
}

void HttpReader::advance() {
  error_code error = http::error::need_more;
  if (!received_.empty()) {
    error = {};
    received_.erase(0, parser_->parse(received_, error));
  }
  if (!error) return;
  // Beast has no limit for the lines around a chunk.
  if (error == http::error::header_limit ||
      (error == http::error::need_more && received_.size() > most_head_bytes_)) {
    throw TProtocolException("an HTTP header is larger than " + std::to_string(most_head_bytes_) +
                             " bytes");
  }
  if (error == http::error::body_limit) {
    throw TProtocolException("an HTTP body is larger than " + std::to_string(most_body_bytes_) +
                             " bytes");
  }
  if (error != http::error::need_more)
    throw TProtocolException("an HTTP message is malformed: " + error.message());
  if (!receive_some(*source_, received_, kAnySize))
    throw apache::thrift::transport::TTransportException("the connection was closed");
}

}  // namespace skep::wire
