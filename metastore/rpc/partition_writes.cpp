#include <set>

#include <span>
#include "catalog/definitions.h"
#include "rpc/handlers.h"
#include "rpc/partition_arguments.h"
#include "rpc/partition_specs.h"

namespace skep::rpc {
namespace {

/// The call's one partition or its several. A list stays in the arguments, which are freed only
/// after the reply is sent.
decltype(auto) partitions_in(auto& args) {
  auto& fields = fields_of(args);
  if constexpr (requires { fields.partition; }) {
    std::vector<hms::Partition> one;
    one.push_back(std::move(fields.partition));
    return one;

  } else {
    if constexpr (requires { fields.partitionColSchema; }) {
      if (fields.skipColumnSchemaForPartition && fields.__isset.partitionColSchema) {
        for (hms::Partition& partition : fields.partitions)
          partition.sd.__set_cols(fields.partitionColSchema);
      }
    }
    return (fields.partitions);
  }
}

/// For the calls whose partitions name their own table.
void add(Call& call, std::vector<hms::Partition>& partitions, const Parameters& call_context) {
  if (partitions.empty()) return;
  call.catalog.partitions.add(call.caller, catalog::table_of(partitions.front()), partitions,
                              /*if_not_exists=*/false, call_context);
}

TableName table_of(const hms::PartitionSpec& spec) {
  require_field(spec.__isset.dbName && spec.__isset.tableName,
                "name of a table or of its database");
  return {spec.dbName, spec.tableName, spec.catName};
}

std::int32_t add_specs(Call& call, hms::Metastore_add_partitions_pspec_args& args) {
  if (args.partitions.empty()) return 0;
  const TableName table = table_of(args.partitions.front());
  std::vector<hms::Partition> partitions = from_specs(std::move(args.partitions));
  for (hms::Partition& partition : partitions) {  // Only here does Hive let the spelling vary.
    partition.dbName = normalize_name(partition.dbName);
    partition.tableName = normalize_name(partition.tableName);
  }
  call.catalog.partitions.add(call.caller, table, partitions, /*if_not_exists=*/false, {});
  return static_cast<std::int32_t>(partitions.size());
}

constexpr auto kAddOne = [](Call& call, auto& args) {
  std::vector<hms::Partition> one = partitions_in(args);
  add(call, one, context_in(args));
  return std::move(one.front());
};

constexpr auto kAddSeveral = [](Call& call, auto& args) {
  auto&& partitions = partitions_in(args);
  add(call, partitions, context_in(args));
  return static_cast<std::int32_t>(partitions.size());
};

void omit_columns(std::vector<hms::Partition>& partitions) {
  for (hms::Partition& partition : partitions) partition.sd.cols.clear();
}

hms::AddPartitionsResult add_by_request(Call& call, hms::Metastore_add_partitions_req_args& args) {
  hms::AddPartitionsRequest& request = args.request;
  hms::AddPartitionsResult result;
  if (request.partitions.empty()) return result;
  call.catalog.partitions.add(call.caller, table_in(args), partitions_in(args), request.ifNotExists,
                              request.context.properties);
  result.partitions = std::move(request.partitions);
  if (request.skipColumnSchemaForPartition && !result.partitions.empty()) {
    result.__set_partitionColSchema(result.partitions.front().sd.cols);
    omit_columns(result.partitions);
  }
  result.__isset.partitions = request.needResult;
  return result;
}

constexpr auto kAppend = [](Call& call, auto& args) {
  return call.catalog.partitions.append(call.caller, table_in(args), selector_in(call, args),
                                        context_in(args));
};

constexpr auto kAlter = [](Call& call, auto& args) {
  auto&& partitions = partitions_in(args);
  if constexpr (requires { args.request.writeId; }) {
    for (hms::Partition& partition : partitions) {
      if (args.request.writeId > 0) partition.__set_writeId(args.request.writeId);
    }
  }
  call.catalog.partitions.alter(call.caller, table_in(args), std::move(partitions),
                                context_in(args));
};

constexpr auto kDrop = [](Call& call, auto& args) {
  call.catalog.partitions.drop(
      call.caller, table_in(args), selector_in(call, args),
      {.options = drop_options(fields_of(args).delete_data, context_in(args))});
  return true;
};

/// Without IF EXISTS, each must select something.
Selector expressions_to_drop(Call& call, const TableName& table,
                             const hms::DropPartitionsRequest& request) {
  std::vector<std::string> expressions;
  expressions.reserve(request.parts.exprs.size());
  for (const hms::DropPartitionsExpr& expression : request.parts.exprs)
    expressions.push_back(expression.expr);
  if (!request.ifExists) {
    for (const std::string& expression : expressions) {
      Selector first = selector_for_expressions(call.caller, {expression});
      first.limit = 1;
      if (call.partition_reader.read(table, first, cache::Projection::kNames)->size() == 0) {
        fail(ErrorKind::kNoSuchObject, "Some partitions to drop are missing");
      }
    }
  }
  return selector_for_expressions(call.caller, std::move(expressions));
}

hms::DropPartitionsResult drop_by_request(Call& call,
                                          const hms::Metastore_drop_partitions_req_args& args) {
  const hms::DropPartitionsRequest& request = args.request;
  if (request.parts.__isset.names == request.parts.__isset.exprs) {
    fail(ErrorKind::kFailed, "The partitions to drop must be given by either names or expressions");
  }
  const TableName table = table_in(args);
  const std::vector<std::string>& names = request.parts.names;
  hms::DropPartitionsResult result;
  result.partitions = call.catalog.partitions.drop(
      call.caller, table,
      request.parts.__isset.names ? Selector{Selector::Names{names}}
                                  : expressions_to_drop(call, table, request),
      {.options = drop_options(request.deleteData, request.context.properties),
       .at_least = request.ifExists ? 0 : std::set(names.begin(), names.end()).size(),
       .returns_partitions = request.needResult});
  if (request.skipColumnSchemaForPartition) omit_columns(result.partitions);
  result.__isset.partitions = request.needResult;
  return result;
}

constexpr auto kRename = [](Call& call, auto& args) {
  auto& fields = fields_of(args);
  if constexpr (requires { fields.clonePart; }) {
    if (fields.clonePart)
      fail(ErrorKind::kUnsupported, "Renaming a partition by copying its files is not supported");
  }
  call.catalog.partitions.rename(call.caller, table_in(args), fields.values,
                                 std::move(fields.partition));
};

constexpr auto kExchange = [](Call& call, auto& args) {
  return call.catalog.partitions.exchange(call.caller, {args.source_db, args.source_table},
                                          {args.dest_db, args.dest_table}, args.spec);
};

Demands to_define(const TableName& table, std::span<const hms::Partition> partitions) {
  demand::PartitionDefinitions batch{table};
  batch.partitions.reserve(partitions.size());
  for (const hms::Partition& partition : partitions)
    batch.partitions.push_back({partition.values, partition.sd.location});
  Demands demands;
  demands.emplace_back(std::move(batch));
  return demands;
}

std::span<const hms::Partition> sent_partitions(const auto& args) {
  if constexpr (requires { fields_of(args).partition; }) {
    return {&fields_of(args).partition, 1};
  } else {
    return fields_of(args).partitions;
  }
}

constexpr auto kToAdd = [](const auto& args) {
  const auto partitions = sent_partitions(args);
  return partitions.empty() ? Demands()
                            : to_define(catalog::table_of(partitions.front()), partitions);
};

constexpr auto kToDefine = [](const auto& args) {
  return to_define(table_in(args), sent_partitions(args));
};

Demands to_add_specs(const hms::Metastore_add_partitions_pspec_args& args) {
  if (args.partitions.empty()) return {};
  return to_define(table_of(args.partitions.front()), from_specs(args.partitions));
}

/// For the calls that choose partitions by values, names or expressions.
constexpr auto on_partitions(Right right) {
  return [right](const auto& args) {
    const auto& fields = fields_of(args);
    std::vector<std::string> chosen;
    if constexpr (requires { fields.parts; }) chosen = fields.parts.names;
    if constexpr (requires { fields.values; }) chosen = fields.values;
    if constexpr (requires { fields.partition_name; }) {
      if (chosen.empty()) chosen = {fields.partition_name};
    }
    return Demands{demand::OnTable{
        right, table_in(args),
        chosen.empty() ? "partitions by expression" : "partition " + bracketed(chosen)}};
  };
}

constexpr auto kToExchange = [](const auto& args) {
  const TableName source(args.source_db, args.source_table);
  const TableName target(args.dest_db, args.dest_table);
  return Demands{demand::OnTable{Right::kDelete, source}, demand::OnTable{Right::kWrite, target},
                 demand::PartitionMoves{source}, demand::PartitionMoves{target}};
};

}  // namespace

void add_partition_write_methods(MethodTable& table) {
  table.insert({
      writes(SKEP_RPC(add_partition), kToAdd, kAddOne),
      writes(SKEP_RPC(add_partition_with_environment_context), kToAdd, kAddOne),
      writes(SKEP_RPC(add_partitions), kToAdd, kAddSeveral),
      writes(SKEP_RPC(add_partitions_pspec), to_add_specs, add_specs),
      writes(SKEP_RPC(add_partitions_req), kToDefine, add_by_request),
      writes(SKEP_RPC(append_partition), on_partitions(Right::kWrite), kAppend),
      writes(SKEP_RPC(append_partition_with_environment_context), on_partitions(Right::kWrite),
             kAppend),
      writes(SKEP_RPC(append_partition_by_name), on_partitions(Right::kWrite), kAppend),
      writes(SKEP_RPC(append_partition_by_name_with_environment_context),
             on_partitions(Right::kWrite), kAppend),

      writes(SKEP_RPC(append_partition_req), on_partitions(Right::kWrite), kAppend),
      writes(SKEP_RPC(alter_partition), kToDefine, kAlter),
      writes(SKEP_RPC(alter_partition_with_environment_context), kToDefine, kAlter),
      writes(SKEP_RPC(alter_partitions), kToDefine, kAlter),
      writes(SKEP_RPC(alter_partitions_with_environment_context), kToDefine, kAlter),
      writes(SKEP_RPC(alter_partitions_req), kToDefine, kAlter),
      writes(SKEP_RPC(rename_partition), on_partitions(Right::kAlter), kRename),
      writes(SKEP_RPC(rename_partition_req), on_partitions(Right::kAlter), kRename),
      writes(SKEP_RPC(exchange_partition), kToExchange,
             [](Call& call, auto& args) { kExchange(call, args); }),
      writes(SKEP_RPC(exchange_partitions), kToExchange, kExchange),

      writes(SKEP_RPC(drop_partition), on_partitions(Right::kDelete), kDrop),
      writes(SKEP_RPC(drop_partition_with_environment_context), on_partitions(Right::kDelete),
             kDrop),
      writes(SKEP_RPC(drop_partition_by_name), on_partitions(Right::kDelete), kDrop),
      writes(SKEP_RPC(drop_partition_by_name_with_environment_context),
             on_partitions(Right::kDelete), kDrop),
      writes(SKEP_RPC(drop_partition_req), on_partitions(Right::kDelete), kDrop),
      writes(SKEP_RPC(drop_partitions_req), on_partitions(Right::kDelete), drop_by_request),
  });
}

}  // namespace skep::rpc
