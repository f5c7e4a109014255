#pragma once

#include <memory>

#include "hs2/registry.h"

namespace skep::hs2 {

/// See `Service::handler`.
std::shared_ptr<tcli::TCLIServiceIf> make_handler(Commons& commons, Registry& registry, Peer peer);

}  // namespace skep::hs2
