#pragma once

#include <memory>
#include <string>

#include "rpc/call.h"

namespace skep::rpc {

/// One client's conversation, over any transport. Used by one thread at a time.
class Session {
 public:
  Session(const Services& services, Caller caller, std::shared_ptr<cache::Output> output)
      : services_(services), caller_(std::move(caller)), codec_(std::move(output)) {}

  /// Serves a call and flushes the reply. If it throws, the connection must be closed.
  void serve(const Message& message);

 private:
  Services services_;
  Caller caller_;
  Codec codec_;
};

}  // namespace skep::rpc
