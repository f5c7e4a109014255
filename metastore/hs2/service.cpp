#include "hs2/service.h"

#include "hs2/handler.h"

namespace skep::hs2 {

class Service::State {
 public:
  State(const Settings& settings, std::vector<Property> properties, Surroundings surroundings)
      : commons(settings, std::move(properties), std::move(surroundings)) {}

  Commons commons;
  Registry registry{commons.limits};
};

Service::Service(const Settings& settings, std::vector<Property> properties,
                 Surroundings surroundings)
    : state_(std::make_unique<State>(settings, std::move(properties), std::move(surroundings))) {}

Service::~Service() = default;

std::shared_ptr<tcli::TCLIServiceIf> Service::handler(Peer peer) {
  return make_handler(state_->commons, state_->registry, std::move(peer));
}

void Service::stop() { state_->registry.stop(); }

}  // namespace skep::hs2
