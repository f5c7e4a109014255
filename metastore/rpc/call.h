#pragma once

#include <thrift/TApplicationException.h>

#include <functional>
#include <string>

#include "cache/partition_reader.h"
#include "catalog/catalog.h"
#include "model/encoding.h"
#include "rpc/argument_reader.h"
#include "rpc/list_splicer.h"

namespace skep::rpc {

/// What calls are served from.
struct Services {
  const catalog::Catalog& catalog;
  cache::Cache& cache;
  const cache::PartitionReader& partition_reader;
};

/// Turns a connection's messages into generated structs and its results into bytes. It keeps its
/// buffers from call to call.
class Codec {
 public:
  explicit Codec(std::shared_ptr<cache::Output> output)
      : output_(std::move(output)), writer_(output_), splicer_(output_) {}

  ArgumentReader& reader() { return reader_; }
  cache::Output& output() { return *output_; }
  apache::thrift::protocol::TProtocol& writer() { return writer_; }
  apache::thrift::protocol::TProtocol& splicer(std::string_view field, cache::PartitionList& list) {
    splicer_.start(field, list);
    return splicer_;
  }

 private:
  ArgumentReader reader_;
  std::shared_ptr<cache::Output> output_;
  apache::thrift::protocol::TBinaryProtocolT<cache::Output> writer_;
  ListSplicer splicer_;
};

/// One call in progress. Once a reply has begun, a failure can only close the connection.
class Call : public Services {
 public:
  Call(const Services& services, Caller& who, const Message& message, Codec& codec)
      : Services(services), caller(who), message_(message), codec_(codec) {}

  template <class Args>
  Args decode() {
    return codec_.reader().read<Args>(message_);
  }

  template <class Result>
  void reply(const Result& result) {
    begin_reply(apache::thrift::protocol::T_REPLY);
    result.write(&codec_.writer());
    codec_.output()
        .flush();  // Now, so that the client need not wait while a large request is freed.
  }

  /// Replies with the cached answer to this very request, or else with what `encode_result`
  /// returns, which is then cached until something in `scope` changes. For an answer that is too
  /// long for that, `encode_result` may send the reply itself.
  void reply_cached(const store::Scope& scope, const std::function<std::string()>& encode_result);

  /// For an answer that depends on more than its scope. Call it from `encode_result`.
  void forgo_cache() { is_cacheable_ = false; }

  void reply_encoded(std::string_view result);

  /// Replies with `result`, and the elements of `list` in place of its empty list `field`.
  template <class Result>
  void reply_with_list(const Result& result, std::string_view field, cache::PartitionList& list) {
    begin_reply(apache::thrift::protocol::T_REPLY);
    result.write(&codec_.splicer(field, list));
  }

  /// The result is the only element of the list, or a struct with that as its first field.
  void reply_element(cache::PartitionList& list, bool is_wrapped);

  /// For a failure that the method declares no exception for.
  void reply_failure(apache::thrift::TApplicationException::TApplicationExceptionType type,
                     const std::string& text);

  /// The exception being handled, as an `Error`. Rethrows it if it is too late to reply.
  Error current_error();

  /// Whether it has met an error, which is then its reply.
  [[nodiscard]] bool has_failed() const { return has_failed_; }

  Caller& caller;

 private:
  void begin_reply(apache::thrift::protocol::TMessageType type);

  const Message& message_;
  Codec& codec_;
  bool has_replied_ = false;
  bool has_failed_ = false;
  bool is_cacheable_ = true;
};

}  // namespace skep::rpc
