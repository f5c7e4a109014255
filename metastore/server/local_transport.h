#pragma once

#include <thrift/transport/TTransport.h>

#include <memory>

#include "server/metastore.h"

namespace skep::server {

/// A transport for `skep::Client` that serves each call in this process, on the calling thread.
std::shared_ptr<apache::thrift::transport::TTransport> connect_locally(
    Metastore& metastore, const security::Identity& caller = {});

}  // namespace skep::server
