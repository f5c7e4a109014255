#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

constexpr auto kCreate = [](Call& call, auto& args) {
  auto& fields = fields_of(args);
  catalog::Tables::Creation creation{context_in(args)};
  if constexpr (requires { fields.primaryKeys; }) {
    append_constraints(creation.constraints, fields.primaryKeys);
    append_constraints(creation.constraints, fields.uniqueConstraints);
    append_constraints(creation.constraints, fields.foreignKeys);
    append_constraints(creation.constraints, fields.notNullConstraints);
    append_constraints(creation.constraints, fields.defaultConstraints);
    append_constraints(creation.constraints, fields.checkConstraints);
  }
  if constexpr (requires { fields.processorCapabilities; })
    creation.client = ProcessorCapabilities(fields.processorCapabilities);
  call.catalog.tables.create(call.caller, std::move(fields.definition), creation);
};

constexpr auto kAlter = [](Call& call, auto& args) {
  auto& fields = fields_of(args);
  Parameters call_context = context_in(args);
  if constexpr (requires { fields.cascade; })
    call_context["CASCADE"] = fields.cascade ? "true" : "false";
  if constexpr (requires { fields.expectedParameterKey; }) {
    if (fields.__isset.expectedParameterKey)
      call_context["expected_parameter_key"] = fields.expectedParameterKey;
    if (fields.__isset.expectedParameterValue)
      call_context["expected_parameter_value"] = fields.expectedParameterValue;
    if (fields.writeId > 0) fields.definition.__set_writeId(fields.writeId);
  }
  call.catalog.tables.alter(call.caller, table_in(args), std::move(fields.definition),
                            call_context);
};

constexpr auto kDrop = [](Call& call, auto& args) {
  call.catalog.tables.drop(call.caller, table_in(args),
                           drop_options(fields_of(args).delete_data, context_in(args)));
};

constexpr auto kTruncate = [](Call& call, auto& args) {
  auto& fields = fields_of(args);
  catalog::Tables::Truncate request{.call_context = context_in(args)};
  if (fields.__isset.names) request.partitions.choice = Selector::Names{std::move(fields.names)};
  if constexpr (requires { fields.writeId; }) request.write_id = fields.writeId;
  call.catalog.tables.truncate(call.caller, table_in(args), request);
};

}  // namespace

void add_table_write_methods(MethodTable& table) {
  table.insert({
      writes(SKEP_RPC(create_table), kCreate),
      writes(SKEP_RPC(create_table_with_environment_context), kCreate),
      writes(SKEP_RPC(create_table_with_constraints), kCreate),
      writes(SKEP_RPC(create_table_req), kCreate),
      reads(SKEP_RPC(translate_table_dryrun),
            [](Call& call, auto& args) {
              return call.catalog.tables.prepare(
                  std::move(args.request.definition),
                  ProcessorCapabilities(args.request.processorCapabilities));
            }),
      writes(SKEP_RPC(alter_table), kAlter),
      writes(SKEP_RPC(alter_table_with_cascade), kAlter),
      writes(SKEP_RPC(alter_table_with_environment_context), kAlter),
      writes(SKEP_RPC(alter_table_req), kAlter),
      writes(SKEP_RPC(update_table_params),
             [](Call& call, auto& args) {
               call.catalog.tables.set_parameters(call.caller, args.updates);
             }),
      writes(SKEP_RPC(drop_table), kDrop),
      writes(SKEP_RPC(drop_table_with_environment_context), kDrop),
      writes(SKEP_RPC(drop_table_req), kDrop),
      writes(SKEP_RPC(truncate_table), kTruncate),
      writes(SKEP_RPC(truncate_table_req), kTruncate),
  });
}

}  // namespace skep::rpc
