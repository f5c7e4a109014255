#include "rpc/call.h"

#include "base/log.h"

namespace skep::rpc {
namespace {

namespace thrift = apache::thrift;
namespace protocol = thrift::protocol;

constexpr std::int16_t kSuccessField = 0;

}  // namespace

void Call::begin_reply(protocol::TMessageType type) {
  has_replied_ = true;
  codec_.writer().writeMessageBegin(std::string(message_.name), type, message_.sequence_id);
}

void Call::reply_cached(const store::Scope& scope,
                        const std::function<std::string()>& encode_result) {
  if (!cache.is_on()) {
    if (const std::string result = encode_result(); !has_replied_) reply_encoded(result);
    return;
  }
  const std::string key =
      absl::StrCat(message_.name, caller.settings->check_capabilities ? " " : "!", message_.body);
  const auto [cached, ticket] = cache.find_reply(scope, key);
  std::string fresh;
  if (!cached) {
    fresh = encode_result();
    if (has_replied_) return;
    if (is_cacheable_) cache.fill_reply(ticket, key, fresh);
  }
  reply_encoded(cached ? *cached : fresh);
}

void Call::reply_encoded(std::string_view result) {
  begin_reply(protocol::T_REPLY);
  cache::put(codec_.output(), result);
}

void Call::reply_element(cache::PartitionList& list, bool is_wrapped) {
  begin_reply(protocol::T_REPLY);
  protocol::TProtocol& writer = codec_.writer();
  writer.writeFieldBegin("success", protocol::T_STRUCT, kSuccessField);
  if (is_wrapped) writer.writeFieldBegin("partition", protocol::T_STRUCT, 1);
  list.write_to(codec_.output());
  if (is_wrapped) writer.writeFieldStop();
  writer.writeFieldStop();
}

void Call::reply_failure(thrift::TApplicationException::TApplicationExceptionType type,
                         const std::string& text) {
  has_failed_ = true;
  begin_reply(protocol::T_EXCEPTION);
  thrift::TApplicationException(type, text).write(&codec_.writer());
}

Error Call::current_error() {
  has_failed_ = true;
  if (has_replied_) throw;
  try {
    throw;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kUnreachable && error.kind() != ErrorKind::kOutcomeUnknown)
      return error;
    // Hive's clients try again when they find this word.
    return {error.kind(), absl::StrCat(error.what(), " (JDODataStoreException)")};
  } catch (const std::exception& error) {
    const std::string text =
        absl::StrCat("Internal error processing ", message_.name, ": ", error.what());
    log::error(text);
    return {ErrorKind::kFailed, text};
  }
}

}  // namespace skep::rpc
