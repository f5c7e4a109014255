// Transactions and write ids.

#include "model/valid_lists.h"
#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

namespace protocol = apache::thrift::protocol;

/// Field 2 is a required set before Hive 3 and a required list since. Each reader passes over the
/// other's, so it is written as both.
std::string encode_for_all_versions(const hms::GetOpenTxnsResponse& response) {
  Encoder set;
  set.protocol().writeFieldBegin("open_txns", protocol::T_SET, 2);
  set.protocol().writeSetBegin(protocol::T_I64,
                               static_cast<std::uint32_t>(response.open_txns.size()));
  for (const std::int64_t id : response.open_txns) set.protocol().writeI64(id);
  hms::Metastore_get_open_txns_result result;
  result.success = response;
  result.__isset.success = true;
  std::string bytes = encode(result);
  constexpr size_t kStopBytes = 2;
  return bytes.insert(bytes.size() - kStopBytes, set.bytes());
}

void reply_with_open_txns(Call& call, const std::vector<hms::TxnType::type>& excluded) {
  const auto uncommitted = call.catalog.txns.uncommitted_statuses();
  hms::GetOpenTxnsResponse response;
  response.txn_high_water_mark = uncommitted.last_id;
  std::vector<bool> aborted;
  for (const store::TxnStatus& txn : uncommitted.txns) {
    if (txn.state == hms::TxnState::OPEN && !response.__isset.min_open_txn)
      response.__set_min_open_txn(txn.id);
    if (std::ranges::count(excluded, txn.type) > 0) continue;
    response.open_txns.push_back(txn.id);
    aborted.push_back(txn.state == hms::TxnState::ABORTED);
  }
  response.abortedBits = bit_set_bytes(aborted);
  call.reply_encoded(encode_for_all_versions(response));
}

hms::GetOpenTxnsInfoResponse describe_open_txns(
    Call& call, const hms::Metastore_get_open_txns_info_args& /*args*/) {
  const auto uncommitted = call.catalog.txns.uncommitted();
  hms::GetOpenTxnsInfoResponse response;
  response.txn_high_water_mark = uncommitted.last_id;
  for (const store::TxnRecord& txn : uncommitted.txns) {
    hms::TxnInfo& info = response.open_txns.emplace_back();
    info.id = txn.id;
    info.state = txn.state;
    info.user = txn.owner.user;
    info.hostname = txn.owner.hostname;
    info.__set_agentInfo(txn.owner.agentInfo);
    info.__set_startedTime(txn.started_at);
    info.__set_lastHeartbeatTime(txn.heartbeat_at);
  }
  return response;
}

hms::AddDynamicPartitions dynamic_partitions_in(Call& call, hms::AddDynamicPartitions request) {
  if (!request.__isset.writeid) {
    auto older = call.decode<hms::OlderAddDynamicPartitionsArguments>().request;
    request.dbName = older.dbName;
    request.tblName = older.tblName;
    request.names = std::move(older.names);
    request.operationType = older.operationType;
  }
  return request;
}

void add_dynamic_partitions(Call& call, hms::Metastore_add_dynamic_partitions_args& args) {
  args.request = dynamic_partitions_in(call, std::move(args.request));
  gated(
      SKEP_RPC(add_dynamic_partitions),
      [](const auto& sent) {
        return Demands{demand::OwnTxn{sent.request.txnid},
                       demand::OnTable{Right::kWrite, {sent.request.dbName, sent.request.tblName}}};
      },
      [](Call& same, auto& sent) { same.catalog.txns.add_partitions(same.caller, sent.request); })(
      call, args);
}

Demands own_txns(const std::vector<std::int64_t>& ids) {
  Demands demands;
  for (const std::int64_t id : ids) demands.emplace_back(demand::OwnTxn{id});
  return demands;
}

Demands to_commit(const hms::Metastore_commit_txn_args& args) {
  Demands demands = own_txns({args.request.txnid});
  if (args.request.__isset.keyValue)
    demands.emplace_back(demand::OnTableById{Right::kWrite, args.request.keyValue.tableId});
  return demands;
}

Demands to_allocate(const hms::Metastore_allocate_table_write_ids_args& args) {
  Demands demands = own_txns(args.request.txnIds);
  demands.emplace_back(demand::OnTable{Right::kWrite, {args.request.dbName, args.request.tblName}});
  return demands;
}

}  // namespace

void add_txn_methods(MethodTable& table) {
  table.insert({
      method(SKEP_RPC(get_open_txns), Method::Effect::kReads,
             [](Call& call, auto& /*args*/) {
               reply_with_open_txns(call, {hms::TxnType::READ_ONLY});
             }),
      since_hive_4(method(SKEP_RPC(get_open_txns_req), Method::Effect::kReads,
                          [](Call& call, auto& args) {
                            reply_with_open_txns(call, args.request.excludeTxnTypes);
                          })),
      reads(SKEP_RPC(get_open_txns_info), describe_open_txns),
      writes(SKEP_RPC(open_txns), for_anyone("new transactions"),
             [](Call& call, auto& args) {
               hms::OpenTxnsResponse response;
               response.txn_ids = call.catalog.txns.open(call.caller, args.request);
               return response;
             }),
      writes(SKEP_RPC(commit_txn), to_commit,
             [](Call& call, auto& args) { call.catalog.txns.commit(call.caller, args.request); }),
      writes(
          SKEP_RPC(abort_txn), [](const auto& args) { return own_txns({args.request.txnid}); },
          [](Call& call, auto& args) {
            catalog::refuse_replication(args.request);
            call.catalog.txns.abort(call.caller, args.request.txnid);
          }),
      writes(
          SKEP_RPC(abort_txns), [](const auto& args) { return own_txns(args.request.txn_ids); },
          [](Call& call, auto& args) {
            call.catalog.txns.abort_several(call.caller, args.request.txn_ids);
          }),
      renews(
          SKEP_RPC(heartbeat_txn_range),
          [](const auto& args) {
            return own_txns(catalog::txn_range(args.request.min, args.request.max));
          },
          [](Call& call, auto& args) {
            return call.catalog.txns.heartbeat_range(call.caller, args.request.min,
                                                     args.request.max);
          }),
      method(SKEP_RPC(add_dynamic_partitions), Method::Effect::kWrites, add_dynamic_partitions),
      reads(
          SKEP_RPC(get_latest_txnid_in_conflict),
          [](Call& call, auto& args) { return call.catalog.txns.latest_in_conflict(args.txnId); }),
      writes(SKEP_RPC(seed_txn_id), for_admins("the next transaction id"),
             [](Call& call, auto& args) {
               call.catalog.txns.seed(call.caller, args.request.seedTxnId);
             }),

      writes(SKEP_RPC(allocate_table_write_ids), to_allocate,
             [](Call& call, auto& args) {
               hms::AllocateTableWriteIdsResponse response;
               response.txnToWriteIds = call.catalog.write_ids.allocate(call.caller, args.request);
               return response;
             }),
      reads(SKEP_RPC(get_valid_write_ids),
            [](Call& call, auto& args) {
              hms::GetValidWriteIdsResponse response;
              response.tblValidWriteIds = call.catalog.write_ids.valid(args.request);
              return response;
            }),
      reads(SKEP_RPC(get_max_allocated_table_write_id),
            [](Call& call, auto& args) {
              hms::MaxAllocatedTableWriteIdResponse response;
              response.maxWriteId = call.catalog.write_ids.last(table_in(args));
              return response;
            }),
      writes(SKEP_RPC(seed_write_id), on_table(Right::kAlter),
             [](Call& call, auto& args) {
               call.catalog.write_ids.seed(call.caller, table_in(args), args.request.seedWriteId);
             }),
      // It asks that no file which the transaction reads be cleaned away, and Skep cleans none.
      reads(SKEP_RPC(add_write_ids_to_min_history), [](Call& /*call*/, auto& /*args*/) {}),
  });
}

}  // namespace skep::rpc
