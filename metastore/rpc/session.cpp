#include "rpc/session.h"

#include "rpc/method_table.h"
#include "warehouse/acting_user.h"

namespace skep::rpc {

void Session::serve(const Message& message) {
  namespace thrift = apache::thrift;
  // The only one-way calls are fb303's. Hive's client sends `shutdown` as it closes.
  if (message.type == thrift::protocol::T_ONEWAY) return;
  if (message.type != thrift::protocol::T_CALL) {
    throw thrift::protocol::TProtocolException("it sent a reply, not a call");
  }
  const ActingUser acting(caller_.user);
  Call call(services_, caller_, message, codec_);
  if (const auto method = method_table().find(message.name); method != method_table().end()) {
    if (method->second.shows_hive_4) caller_.is_hive_4 = true;
    method->second.serve(call);
  } else {
    call.reply_failure(thrift::TApplicationException::UNKNOWN_METHOD,
                       absl::StrCat("Invalid method name: '", message.name, "'"));
  }
  codec_.output().flush();
}

}  // namespace skep::rpc
