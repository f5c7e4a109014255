#include "rpc/session.h"

#include <absl/cleanup/cleanup.h>

#include <chrono>
#include <format>
#include <unordered_map>

#include "base/log.h"
#include "base/metrics.h"
#include "rpc/method_table.h"
#include "warehouse/acting_user.h"

namespace skep::rpc {
namespace {

using Clock = std::chrono::steady_clock;

/// A row of the method table beside its metrics, so that one look-up finds both.
struct Route {
  std::string_view label;
  const Method* method;
  metrics::Timings& timings;
};

Route route_to(std::string_view label, const Method* method) {
  return {label, method, metrics::registry().calls.of({std::string(label)})};
}

/// All the names that no Hive has share one route, or a client could make series without end.
const Route& find_route(std::string_view name) {
  static const Route kUnknown = route_to("unknown", nullptr);
  static const auto kRoutes = [] {
    std::unordered_map<std::string_view, Route> routes;
    for (const auto& [label, method] : method_table())
      routes.emplace(label, route_to(label, &method));
    return routes;
  }();
  const auto found = kRoutes.find(name);
  return found == kRoutes.end() ? kUnknown : found->second;
}

void record(const Route& route, const Caller& caller, Clock::duration duration, bool has_failed) {
  route.timings.record(duration, has_failed);
  if (!log::is_slow(duration)) return;
  const std::chrono::duration<double, std::milli> millis = duration;
  log::warning("slow call", {{"method", route.label},
                             {"duration_ms", std::format("{:.3f}", millis.count())},
                             {"user", caller.user},
                             {"address", caller.address}});
}

}  // namespace

void Session::serve(const Message& message) {
  namespace thrift = apache::thrift;
  // The only one-way calls are fb303's. Hive's client sends `shutdown` as it closes.
  if (message.type == thrift::protocol::T_ONEWAY) return;
  if (message.type != thrift::protocol::T_CALL) {
    throw thrift::protocol::TProtocolException("it sent a reply, not a call");
  }
  const Route& route = find_route(message.name);
  bool has_failed = true;  // Until the reply has left.
  const absl::Cleanup measure = [&, start = Clock::now()] {
    record(route, caller_, Clock::now() - start, has_failed);
  };
  const ActingUser acting(caller_.user);
  Call call(services_, caller_, message, codec_);
  if (route.method != nullptr) {
    if (route.method->shows_hive_4) caller_.is_hive_4 = true;
    route.method->serve(call);
  } else {
    call.reply_failure(thrift::TApplicationException::UNKNOWN_METHOD,
                       absl::StrCat("Invalid method name: '", message.name, "'"));
  }
  codec_.output().flush();
  has_failed = call.has_failed();
}

}  // namespace skep::rpc
