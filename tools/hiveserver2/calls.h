#pragma once

#include "hs2/service.h"
#include "server/gate.h"

namespace skep::tools {

/// Hands a gate's calls to the service, which must outlive the connections.
server::OpenCalls calls_of(hs2::Service& service);

}  // namespace skep::tools
