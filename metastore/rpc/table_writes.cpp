#include "catalog/definitions.h"
#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

ConstraintColumns constraints_in(const auto& args) {
  const auto& fields = fields_of(args);
  ConstraintColumns columns;
  if constexpr (requires { fields.primaryKeys; }) {
    append_constraints(columns, fields.primaryKeys);
    append_constraints(columns, fields.uniqueConstraints);
    append_constraints(columns, fields.foreignKeys);
    append_constraints(columns, fields.notNullConstraints);
    append_constraints(columns, fields.defaultConstraints);
    append_constraints(columns, fields.checkConstraints);
  }
  return columns;
}

constexpr auto kToCreate = [](const auto& args) {
  const hms::Table& definition = fields_of(args).definition;
  const std::string catalog_name = catalog::name_of(definition).database.catalog;
  Demands demands;
  demands.emplace_back(demand::TableDefinition{std::nullopt, definition});
  ConstraintColumns constraints = constraints_in(args);
  for (ConstraintColumn& column : constraints) column.catalog = catalog_name;
  add_demands(demands, constraints);
  add_demands(demands, definition.creationMetadata, catalog_name);
  return demands;
};

constexpr auto kToAlter = [](const auto& args) {
  Demands demands;
  demands.emplace_back(demand::TableDefinition{table_in(args), fields_of(args).definition});
  return demands;
};

Demands to_set_parameters(const hms::Metastore_update_table_params_args& args) {
  Demands demands;
  for (const hms::TableParamsUpdate& update : args.updates)
    demands.emplace_back(demand::TableParameters{{update.dbName, update.tblName, update.catName},
                                                 update.parameters});
  return demands;
}

constexpr auto kCreate = [](Call& call, auto& args) {
  auto& fields = fields_of(args);
  vouch_for_owner(call, fields.definition);
  catalog::Tables::Creation creation{context_in(args)};
  creation.constraints = constraints_in(args);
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
      writes(SKEP_RPC(create_table), kToCreate, kCreate),
      writes(SKEP_RPC(create_table_with_environment_context), kToCreate, kCreate),
      writes(SKEP_RPC(create_table_with_constraints), kToCreate, kCreate),
      writes(SKEP_RPC(create_table_req), kToCreate, kCreate),
      reads(SKEP_RPC(translate_table_dryrun),
            [](Call& call, auto& args) {
              return call.catalog.tables.prepare(
                  std::move(args.request.definition),
                  ProcessorCapabilities(args.request.processorCapabilities));
            }),
      writes(SKEP_RPC(alter_table), kToAlter, kAlter),
      writes(SKEP_RPC(alter_table_with_cascade), kToAlter, kAlter),
      writes(SKEP_RPC(alter_table_with_environment_context), kToAlter, kAlter),
      writes(SKEP_RPC(alter_table_req), kToAlter, kAlter),
      writes(SKEP_RPC(update_table_params), to_set_parameters,
             [](Call& call, auto& args) {
               call.catalog.tables.set_parameters(call.caller, args.updates);
             }),
      writes(SKEP_RPC(drop_table), on_table(Right::kDrop), kDrop),
      writes(SKEP_RPC(drop_table_with_environment_context), on_table(Right::kDrop), kDrop),
      writes(SKEP_RPC(drop_table_req), on_table(Right::kDrop), kDrop),
      writes(SKEP_RPC(truncate_table), on_table(Right::kDelete), kTruncate),
      writes(SKEP_RPC(truncate_table_req), on_table(Right::kDelete), kTruncate),
  });
}

}  // namespace skep::rpc
