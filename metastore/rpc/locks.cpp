#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

Demands to_lock(const hms::Metastore_lock_args& args) {
  Demands demands;
  for (const hms::LockComponent& component : args.request.component)
    demands.emplace_back(demand::NewLock{
        component.type, {component.dbname, component.tablename, component.catName}});
  if (args.request.txnid > 0) demands.emplace_back(demand::OwnTxn{args.request.txnid});
  return demands;
}

constexpr auto kOwnLock = [](const auto& args) {
  return Demands{demand::OwnLock{args.request.lockid}};
};

}  // namespace

void add_lock_methods(MethodTable& table) {
  table.insert({
      writes(SKEP_RPC(lock), to_lock,
             [](Call& call, auto& args) {
               for (const hms::LockComponent& component : args.request.component) {
                 if (component.type == hms::LockType::EXCL_WRITE) call.caller.is_hive_4 = true;
               }
               return call.catalog.locks.lock(call.caller, args.request);
             }),
      renews(SKEP_RPC(check_lock), kOwnLock,
             [](Call& call, auto& args) {
               return call.catalog.locks.check(call.caller, args.request.lockid);
             }),
      renews(
          SKEP_RPC(heartbeat),
          [](const auto& args) {
            return Demands{demand::OwnLock{args.request.lockid},
                           demand::OwnTxn{args.request.txnid}};
          },
          [](Call& call, auto& args) {
            const hms::HeartbeatRequest& ids = args.request;
            if (ids.txnid > 0) call.catalog.txns.heartbeat(call.caller, ids.txnid);
            if (ids.lockid != 0) std::ignore = call.catalog.locks.check(call.caller, ids.lockid);
          }),
      writes(SKEP_RPC(unlock), kOwnLock,
             [](Call& call, auto& args) {
               call.catalog.locks.unlock(call.caller, args.request.lockid);
             }),
      reads(SKEP_RPC(show_locks),
            [](Call& call, auto& args) {
              hms::ShowLocksResponse response;
              response.locks = call.catalog.locks.show(call.caller, args.request);
              return response;
            }),
  });
}

}  // namespace skep::rpc
