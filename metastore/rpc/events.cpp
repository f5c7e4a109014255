#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

std::vector<hms::InsertEventRequestData> inserts_in(Call& call,
                                                    const hms::FireEventRequest& request) {
  if (request.data.__isset.insertDatas) return request.data.insertDatas;
  if (!request.data.__isset.insertData)
    fail(ErrorKind::kUnsupported, "This kind of event is not supported");
  hms::InsertEventRequestData insert = request.data.insertData;
  insert.partitionVal = request.partitionVals;
  const auto older = call.decode<hms::OlderFireEventArguments>().request.data.insertData;
  if (older.__isset.filesAdded) insert.filesAdded = older.filesAdded;
  return {insert};
}

hms::FireEventResponse fire(Call& call, const hms::Metastore_fire_listener_event_args& args) {
  const hms::FireEventRequest& request = args.request;
  hms::FireEventResponse response;
  if (request.data.__isset.refreshEvent) {
    const auto& batch = request.batchPartitionValsForRefresh;
    response.eventIds = call.catalog.events.report_reloads(
        call.caller, table_in(args), batch.empty() ? std::vector(1, request.partitionVals) : batch,
        request.data.refreshEvent);
  } else {
    response.eventIds =
        call.catalog.events.report_inserts(call.caller, table_in(args), inserts_in(call, request));
  }
  return response;
}

Demands to_report(const std::vector<hms::WriteNotificationLogRequest>& writes) {
  Demands demands;
  for (const hms::WriteNotificationLogRequest& write : writes) {
    demands.emplace_back(demand::OnTable{Right::kWrite, {write.dbName, write.tblName}});
    demands.emplace_back(demand::OwnTxn{write.txnId});
  }
  return demands;
}

}  // namespace

void add_event_methods(MethodTable& table) {
  table.insert({
      reads(SKEP_RPC(get_current_notificationEventId),
            [](Call& call, auto& /*args*/) {
              hms::CurrentNotificationEventId response;
              response.eventId = call.catalog.events.current_id();
              return response;
            }),
      reads(SKEP_RPC(get_next_notification),
            [](Call& call, auto& args) {
              hms::NotificationEventResponse response;
              response.events = call.catalog.events.next(args.request);
              return response;
            }),
      reads(SKEP_RPC(get_notification_events_count),
            [](Call& call, auto& args) {
              hms::NotificationEventsCountResponse response;
              response.eventsCount = call.catalog.events.count(args.request);
              return response;
            }),
      writes(SKEP_RPC(fire_listener_event), on_table(Right::kWrite), fire),
      writes(
          SKEP_RPC(add_write_notification_log),
          [](const auto& args) { return to_report({args.request}); },
          [](Call& call, auto& args) {
            call.catalog.events.report_writes(call.caller, {args.request});
          }),
      writes(
          SKEP_RPC(add_write_notification_log_in_batch),
          [](const auto& args) { return to_report(args.request.requestList); },
          [](Call& call, auto& args) {
            call.catalog.events.report_writes(call.caller, args.request.requestList);
          }),
      reads(SKEP_RPC(get_all_write_event_info),
            [](Call& call, auto& args) { return call.catalog.events.writes_of(args.request); }),
      writes(SKEP_RPC(markPartitionForEvent), on_table(Right::kWrite),
             [](Call& call, auto& args) {
               call.catalog.events.mark_loaded(call.caller, table_in(args), args.spec);
             }),
      reads(SKEP_RPC(isPartitionMarkedForEvent),
            [](Call& call, auto& args) {
              return call.catalog.events.is_marked_loaded(table_in(args), args.spec);
            }),
  });
}

}  // namespace skep::rpc
