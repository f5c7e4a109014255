#include "server/gate.h"

#include <skep/wire/tls.h>

#include "security/tls.h"
#include "server/metastore.h"

namespace skep::server {
namespace {

OpenCalls calls_of(Metastore& metastore) {
  return [&metastore](const Visitor& visitor, std::shared_ptr<cache::Output> replies) -> ServeCall {
    // NOLINTNEXTLINE(modernize-make-shared): that would have to move the session
    const std::shared_ptr<rpc::Session> session(new rpc::Session(
        metastore.open_session(visitor.address, std::move(replies), visitor.identity)));
    return [session](const rpc::Message& call) { session->serve(call); };
  };
}

}  // namespace

Gate::Gate(Metastore& guarded)
    : Gate(guarded.settings(), security::kMetastoreLogins, calls_of(guarded),
           &guarded.catalog().context.store) {}

Gate::Gate(const Settings& given, const security::LoginRules& rules, OpenCalls service,
           store::Store* tokens)
    : settings(std::make_shared<const Settings>(given)),
      authenticator(std::make_shared<const security::Authenticator>(given, rules, tokens)),
      open_calls(std::move(service)) {
  if (!given.uses_tls) return;
  tls = wire::new_tls_context();
  security::configure_tls(*tls, given, rules);
}

}  // namespace skep::server
