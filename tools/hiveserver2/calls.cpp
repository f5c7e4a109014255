#include "hiveserver2/calls.h"

#include <thrift/protocol/TBinaryProtocol.h>

#include <limits>

namespace skep::tools {
namespace {

namespace thrift = apache::thrift;
using thrift::transport::TMemoryBuffer;
using Protocol = thrift::protocol::TBinaryProtocolT<cache::Output>;

/// The generated processor, for messages that have been read and checked already.
class CheckedCalls final : private tcli::TCLIServiceProcessor {
 public:
  CheckedCalls(std::shared_ptr<tcli::TCLIServiceIf> handler, std::shared_ptr<cache::Output> replies)
      : TCLIServiceProcessor(std::move(handler)), replies_(std::move(replies)) {}

  void serve(const rpc::Message& call) {
    if (call.type != thrift::protocol::T_CALL)
      throw thrift::protocol::TProtocolException("it sent a message that is not a call");
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the buffer only observes
    auto* bytes = reinterpret_cast<std::uint8_t*>(const_cast<char*>(call.body.data()));
    Protocol arguments(std::make_shared<TMemoryBuffer>(
        bytes, static_cast<std::uint32_t>(call.body.size()), TMemoryBuffer::OBSERVE, no_limit_));
    dispatchCall(&arguments, &replies_, std::string(call.name), call.sequence_id, nullptr);
  }

 private:
  std::shared_ptr<thrift::TConfiguration> no_limit_ =
      std::make_shared<thrift::TConfiguration>(std::numeric_limits<int>::max());
  Protocol replies_;
};

}  // namespace

server::OpenCalls calls_of(hs2::Service& service) {
  return [&service](const server::Visitor& visitor,
                    std::shared_ptr<cache::Output> replies) -> server::ServeCall {
    const auto calls =
        std::make_shared<CheckedCalls>(service.handler({.identity = visitor.identity,
                                                        .address = visitor.address,
                                                        .is_http = visitor.is_http,
                                                        .has_hung_up = visitor.has_hung_up}),
                                       std::move(replies));
    return [calls](const rpc::Message& call) { calls->serve(call); };
  };
}

}  // namespace skep::tools
