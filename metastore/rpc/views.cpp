// Materialized views.

#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

std::vector<std::string> names_for_rewriting(
    Call& call, const hms::Metastore_get_materialized_views_for_rewriting_args& args) {
  const DatabaseName database = database_in(args);
  std::vector<std::string> names;
  for (const hms::Table& view : call.catalog.views.for_rewriting(database)) {
    if (view.dbName == database.name) names.push_back(view.tableName);
  }
  return names;
}

constexpr auto kClaim = [](Call& call, auto& args) {
  hms::LockResponse response;
  response.lockid = fields_of(args).txnId;
  response.state = call.catalog.views.claim_rebuild(call.caller, table_in(args), response.lockid)
                       ? hms::LockState::ACQUIRED
                       : hms::LockState::NOT_ACQUIRED;
  return response;
};

constexpr auto kRenew = [](Call& call, auto& args) {
  return call.catalog.views.renew_rebuild(call.caller, table_in(args), fields_of(args).txnId);
};

constexpr auto kToRebuild = [](const auto& args) {
  return Demands{demand::OnTable{Right::kWrite, table_in(args)},
                 demand::OwnTxn{fields_of(args).txnId}};
};

}  // namespace

void add_view_methods(MethodTable& table) {
  table.insert({
      cached(
          SKEP_RPC(get_materialized_views_for_rewriting),
          [](const auto& args) { return store::Scope::tables_of(database_in(args)); },
          names_for_rewriting),
      reads(SKEP_RPC(get_all_materialized_view_objects_for_rewriting),
            [](Call& call, auto& /*args*/) {
              return call.catalog.views.for_rewriting(DatabaseName("*"));
            }),
      reads(SKEP_RPC(get_materialization_invalidation_info),
            [](Call& call, auto& args) { return call.catalog.views.invalidation(args.metadata); }),
      writes(SKEP_RPC(update_creation_metadata), on_table(Right::kWrite),
             [](Call& call, auto& args) {
               call.catalog.views.record_rebuild(call.caller, table_in(args), args.metadata);
             }),
      writes(
          SKEP_RPC(update_transaction_statistics),
          [](const auto& args) {
            return Demands{demand::OnTableById{Right::kWrite, args.request.tableId}};
          },
          [](Call& call, auto& args) {
            call.catalog.views.count_changed_rows(call.caller, args.request);
          }),
      writes(SKEP_RPC(get_lock_materialization_rebuild), kToRebuild, kClaim),
      writes(SKEP_RPC(get_lock_materialization_rebuild_req), kToRebuild, kClaim),
      renews(SKEP_RPC(heartbeat_lock_materialization_rebuild), kToRebuild, kRenew),
      renews(SKEP_RPC(heartbeat_lock_materialization_rebuild_req), kToRebuild, kRenew),
  });
}

}  // namespace skep::rpc
