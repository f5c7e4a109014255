#include "link.h"

#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <charconv>

#include "errors.h"

namespace skep::detail {
namespace {

namespace thrift = apache::thrift;
using thrift::transport::TBufferBase;
using thrift::transport::TTransport;

constexpr std::uint32_t kBufferBytes = 64 * 1024;

/// Until a call is sent, a failure of the connection changes nothing.
auto connecting(const auto& open) {
  try {
    return open();
  } catch (const thrift::TException& failure) {
    throw Error(ErrorKind::kUnreachable, failure.what());
  }
}

std::shared_ptr<thrift::protocol::TProtocol> protocol_over(const std::shared_ptr<TTransport>& raw,
                                                           const ClientOptions& options) {
  std::shared_ptr<TBufferBase> buffer;
  // As in Hive, SASL and HTTP have their own framing, which takes the place of Thrift's.
  if (options.framed_transport && !options.http && options.login == Login::kNone) {
    buffer = std::make_shared<thrift::transport::TFramedTransport>(raw, wire::no_size_limit());
  } else {
    buffer = std::make_shared<thrift::transport::TBufferedTransport>(raw, kBufferBytes,
                                                                     wire::no_size_limit());
  }
  if (options.compact_protocol) {
    return std::make_shared<thrift::protocol::TCompactProtocolT<TBufferBase>>(buffer);
  }
  auto binary = std::make_shared<thrift::protocol::TBinaryProtocolT<TBufferBase>>(buffer);
  binary->setStrict(true, true);  // Or another kind of server's first bytes pass for a length.
  return binary;
}

}  // namespace

bool succeeds_unless(ErrorKind kind, const std::function<void()>& call) {
  try {
    call();
    return true;
  } catch (const Error& error) {
    if (error.kind() != kind) throw;
    return false;
  }
}

Link::Link(const wire::Address& address, const ClientOptions& options)
    : options_(options),
      socket_(connecting(
          [&] { return std::make_shared<wire::Socket>(address, options.connect_timeout); })),
      service_(protocol_over(connecting([&] { return open_transport(socket_, address, options); }),
                             options)) {
  greet();
  peer_ = address.uri;  // Until now, those who report a failure name the address.
  socket_->set_patience(options.call_timeout);
}

Link::Link(const std::shared_ptr<TTransport>& transport, const ClientOptions& options)
    : options_(options), service_(protocol_over(transport, options)) {
  greet();
}

bool Link::is_usable() const {
  // Between calls, all that a server can have sent is the end of the stream. Seeing that before a
  // write is what lets the write go safely to another connection.
  return is_in_step_ && !(socket_ && socket_->has_input());
}

std::string Link::catalog() const { return kind_ == ServerKind::kHive2 ? "" : options_.catalog; }

std::string Link::qualified(const std::string& database) const {
  if (catalog().empty()) return database;
  return "@" + catalog() + "#" + (database.empty() ? "!" : database);
}

void Link::guard(ErrorKind if_lost, const std::function<void()>& round_trip) {
  // Until a reply has been read to its end, the next call could take a part of it for its own.
  is_in_step_ = false;
  try {
    round_trip();
    is_in_step_ = true;
  } catch (const thrift::TException& failure) {
    if (const auto answer = error_from_server()) {
      is_in_step_ = true;
      throw Error(*answer);
    }
    std::string message = "no answer from " + peer_ + ": " + failure.what();
    if (if_lost == ErrorKind::kOutcomeUnknown) message += "; the change may have been made";
    throw Error(if_lost, message);
  }
}

void Link::greet() {
  if (options_.send_user && !options_.http && options_.login == Login::kNone) {
    succeeds_unless(ErrorKind::kUnsupported,
                    [&] { call(&Service::set_ugi, user_name(options_), options_.groups); });
  }
  identify_server();
  if (kind_ == ServerKind::kHive2 && !options_.catalog.empty() && options_.catalog != "hive") {
    throw Error(ErrorKind::kUnsupported,
                "this metastore is older than Hive 3, so it has no catalog " + options_.catalog);
  }
  for (const auto& [key, value] : options_.settings) call(&Service::setMetaConf, key, value);
}

void Link::identify_server() {
  std::string name;
  succeeds_unless(ErrorKind::kUnsupported, [&] { name = call(&Service::getName); });
  if (name == "Skep") {
    kind_ = ServerKind::kSkep;
    honours_conditions_ = true;
    return;
  }
  std::string version;
  succeeds_unless(ErrorKind::kUnsupported, [&] { version = call(&Service::getVersion); });
  int major = 0;
  std::from_chars(version.data(), version.data() + version.size(), major);
  if (major >= 4) {
    kind_ = ServerKind::kHive4;
    honours_conditions_ = version.find("alpha") == std::string::npos;
    return;
  }
  // Hive 1.2 and 2.3 call themselves 3.0. Even a refusal shows that the method exists.
  succeeds_unless(ErrorKind::kFailed, [&] {
    kind_ = ServerKind::kHive3;
    if (!succeeds_unless(ErrorKind::kUnsupported, [&] { call(&Service::get_catalogs); })) {
      kind_ = ServerKind::kHive2;
    }
  });
}

}  // namespace skep::detail
