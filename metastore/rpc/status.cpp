// fb303, the status service that monitoring tools call.

#include "base/clock.h"
#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

auto answers(auto rpc, auto value) {
  return reads(rpc, [value](Call& /*call*/, auto& /*args*/) { return value; });
}

}  // namespace

void add_status_methods(MethodTable& table) {
  constexpr std::int32_t kAlive = 2;
  // These two are one-way, but old Thrift libraries do not mark them so. Hive's client sends
  // `shutdown` as it closes, and no metastore stops for it.
  const Method no_reply{Method::Effect::kReads, [](Call& /*call*/) {}};
  table.insert({
      answers(SKEP_RPC(getName), "Skep"),
      answers(SKEP_RPC(getVersion), "4.0"),  // Of the protocol: clients choose their calls by it.
      answers(SKEP_RPC(getStatus), kAlive),
      answers(SKEP_RPC(getStatusDetails), "serving"),
      answers(SKEP_RPC(aliveSince), now_seconds()),
      finds_nothing(SKEP_RPC(getCounters)),
      finds_nothing(SKEP_RPC(getOptions)),
      {"shutdown", no_reply},
      {"reinitialize", no_reply},
  });
}

}  // namespace skep::rpc
