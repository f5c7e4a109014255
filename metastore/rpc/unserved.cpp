// The calls on things that Skep does not keep. A read finds nothing, which is true, and lets Hive
// start and plan queries. Anything else is refused by name. Most need no entry in the IDL, because
// every exception has the same shape: only its id in the result differs.

#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

using Row = MethodTable::value_type;

void reply_with_exception(Call& call, std::int16_t id, const std::string& text) {
  hms::MetaException exception;
  exception.message = text;
  Encoder encoder;
  encoder.protocol().writeFieldBegin("exception", apache::thrift::protocol::T_STRUCT, id);
  exception.write(&encoder.protocol());
  encoder.protocol().writeFieldStop();
  call.reply_encoded(encoder.bytes());
}

std::string_view subject_of(std::string_view name) { return method_table().at(name).subject; }

/// A look-up of one thing by its name.
Row misses(std::string_view name, std::int16_t no_such_object_id) {
  const auto serve = [=](Call& call) {
    reply_with_exception(
        call, no_such_object_id,
        absl::StrCat("There is no such object; not supported by Skep: ", subject_of(name)));
  };
  return {name, {Method::Effect::kFindsNothing, serve}};
}

/// Without a MetaException to say it in, the call counts as unknown, which no client retries.
Row refuses(std::string_view name, std::int16_t meta_id = 0) {
  const auto serve = [=](Call& call) {
    const std::string text =
        absl::StrCat(name, " (", subject_of(name), ") is not supported by Skep");
    if (meta_id == 0) {
      call.reply_failure(apache::thrift::TApplicationException::UNKNOWN_METHOD, text);
    } else {
      reply_with_exception(call, meta_id, text);
    }
  };
  return {name, {Method::Effect::kUnsupported, serve}};
}

void add(MethodTable& table, std::string_view subject, std::initializer_list<Row> rows) {
  for (const Row& row : rows) table.insert(row).first->second.subject = subject;
}

}  // namespace

void add_unserved_methods(MethodTable& table) {
  add(table, "compaction",
      {finds_nothing(SKEP_RPC(find_next_compact)), finds_nothing(SKEP_RPC(find_next_compact2)),
       finds_nothing(SKEP_RPC(get_latest_committed_compaction_info)),
       finds_nothing(SKEP_RPC(show_compact)), refuses("abort_Compactions"), refuses("compact"),
       refuses("compact2"), refuses("find_columns_with_stats"), refuses("mark_cleaned", 1),
       refuses("mark_compacted", 1), refuses("mark_failed", 1), refuses("mark_refused", 1),
       refuses("remove_compaction_metrics_data", 1), refuses("set_hadoop_jobid"),
       refuses("submit_for_cleanup", 1), refuses("update_compaction_metrics_data", 1),
       refuses("update_compactor_state")});
  add(table, "data connectors",
      {finds_nothing(SKEP_RPC(get_dataconnectors)), misses("get_dataconnector_req", 1),
       refuses("alter_dataconnector", 1), refuses("alter_dataconnector_req", 1),
       refuses("create_dataconnector", 3), refuses("create_dataconnector_req", 3),
       refuses("drop_dataconnector", 3), refuses("drop_dataconnector_req", 3)});
  add(table, "file metadata",
      {finds_nothing(SKEP_RPC(get_file_metadata)),
       finds_nothing(SKEP_RPC(get_file_metadata_by_expr)), refuses("cache_file_metadata"),
       refuses("clear_file_metadata"), refuses("put_file_metadata")});
  add(table, "indexes",
      {finds_nothing(SKEP_RPC(get_index_names)), finds_nothing(SKEP_RPC(get_indexes)),
       misses("get_index_by_name", 2), refuses("add_index", 3), refuses("alter_index", 2),
       refuses("drop_index_by_name", 2)});
  add(table, "named types",
      {finds_nothing(SKEP_RPC(get_type_all)), misses("get_type", 2), refuses("create_type", 3),
       refuses("drop_type", 1)});
  add(table, "property maps", {refuses("get_properties", 1), refuses("set_properties", 1)});
  add(table, "replication",
      {finds_nothing(SKEP_RPC(get_replication_metrics)), refuses("add_replication_metrics", 1),
       refuses("cm_recycle", 1), refuses("get_replayed_txns_for_policy", 1),
       refuses("repl_tbl_writeid_state")});
  add(table, "scheduled queries",
      {finds_nothing(SKEP_RPC(scheduled_query_poll)), misses("get_scheduled_query", 2),
       refuses("scheduled_query_maintenance", 1), refuses("scheduled_query_progress", 1)});
  add(table, "schema registry",
      {finds_nothing(SKEP_RPC(get_schemas_by_cols)), misses("get_ischema", 1),
       misses("get_schema_all_versions", 1), misses("get_schema_latest_version", 1),
       misses("get_schema_version", 1), misses("get_serde", 1), refuses("add_schema_version", 3),
       refuses("add_serde", 2), refuses("alter_ischema", 2), refuses("create_ischema", 3),
       refuses("drop_ischema", 3), refuses("drop_schema_version", 2),
       refuses("map_schema_version_to_serde", 2), refuses("set_schema_version_state", 3)});
  add(table, "status",
      {refuses("getCounter"), refuses("getCpuProfile"), refuses("getOption"),
       refuses("setOption")});
  add(table, "stored procedures",
      {finds_nothing(SKEP_RPC(get_all_packages)),
       finds_nothing(SKEP_RPC(get_all_stored_procedures)), misses("find_package", 2),
       misses("get_stored_procedure", 2), refuses("add_package", 1),
       refuses("create_stored_procedure", 2), refuses("drop_package", 1),
       refuses("drop_stored_procedure", 1)});
  add(table, "workload management",
      {finds_nothing(SKEP_RPC(get_active_resource_plan)),
       finds_nothing(SKEP_RPC(get_all_resource_plans)), misses("get_resource_plan", 1),
       misses("get_triggers_for_resourceplan", 1), refuses("alter_resource_plan", 3),
       refuses("alter_wm_pool", 4), refuses("alter_wm_trigger", 3),
       refuses("create_or_drop_wm_trigger_to_pool_mapping", 4),
       refuses("create_or_update_wm_mapping", 4), refuses("create_resource_plan", 3),
       refuses("create_wm_pool", 4), refuses("create_wm_trigger", 4),
       refuses("drop_resource_plan", 3), refuses("drop_wm_mapping", 3), refuses("drop_wm_pool", 3),
       refuses("drop_wm_trigger", 3), refuses("validate_resource_plan", 2)});
}

}  // namespace skep::rpc
