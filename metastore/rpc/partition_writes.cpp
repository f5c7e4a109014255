#include <set>

#include "catalog/definitions.h"
#include "rpc/handlers.h"
#include "rpc/partition_arguments.h"
#include "rpc/partition_specs.h"

namespace skep::rpc {
namespace {

/// The call's one partition or its several.
std::vector<hms::Partition> partitions_in(auto& args) {
  std::vector<hms::Partition> partitions;
  if constexpr (requires { args.partition; }) {
    partitions.push_back(std::move(args.partition));
  } else if constexpr (std::is_same_v<decltype(args.partitions), std::vector<hms::PartitionSpec>>) {
    partitions = from_specs(std::move(args.partitions));
  } else {
    partitions = std::move(args.partitions);
  }
  return partitions;
}

/// For the calls whose partitions name their own table.
std::vector<hms::Partition> add(Call& call, auto& args) {
  std::vector<hms::Partition> partitions = partitions_in(args);
  if (partitions.empty()) return {};
  const TableName table = catalog::table_of(partitions.front());
  return call.catalog.partitions.add(call.caller, table, std::move(partitions),
                                     /*if_not_exists=*/false, context_in(args));
}

constexpr auto kAddOne = [](Call& call, auto& args) { return std::move(add(call, args).front()); };
constexpr auto kAddSeveral = [](Call& call, auto& args) {
  return static_cast<std::int32_t>(add(call, args).size());
};

hms::AddPartitionsResult add_by_request(Call& call, hms::Metastore_add_partitions_req_args& args) {
  hms::AddPartitionsRequest& request = args.request;
  hms::AddPartitionsResult result;
  if (request.parts.empty()) return result;
  if (request.skipColumnSchemaForPartition && request.__isset.partitionColSchema) {
    for (hms::Partition& partition : request.parts) partition.sd.cols = request.partitionColSchema;
  }
  result.partitions =
      call.catalog.partitions.add(call.caller, table_in(args), std::move(request.parts),
                                  request.ifNotExists, request.environmentContext.properties);
  result.__isset.partitions = request.needResult;
  return result;
}

constexpr auto kAppend = [](Call& call, auto& args) {
  return call.catalog.partitions.append(call.caller, table_in(args), selector_in(args),
                                        context_in(args));
};

constexpr auto kAlter = [](Call& call, auto& args) {
  call.catalog.partitions.alter(call.caller, table_in(args), partitions_in(args), context_in(args));
};

constexpr auto kDrop = [](Call& call, auto& args) {
  call.catalog.partitions.drop(call.caller, table_in(args), selector_in(args),
                               {.options = drop_options(args.delete_data, context_in(args))});
  return true;
};

hms::DropPartitionsResult drop_by_request(Call& call,
                                          const hms::Metastore_drop_partitions_req_args& args) {
  const hms::DropPartitionsRequest& request = args.request;
  if (!request.parts.__isset.names) {
    fail(ErrorKind::kUnsupported,
         "Dropping partitions by serialised expression is not supported; give their names");
  }
  const std::vector<std::string>& names = request.parts.names;
  hms::DropPartitionsResult result;
  result.partitions = call.catalog.partitions.drop(
      call.caller, table_in(args), {Selector::Names{names}},
      {.options = drop_options(request.deleteData, request.environmentContext.properties),
       .at_least = request.ifExists ? 0 : std::set(names.begin(), names.end()).size(),
       .returns_partitions = request.needResult});
  result.__isset.partitions = request.needResult;
  return result;
}

constexpr auto kExchange = [](Call& call, auto& args) {
  return call.catalog.partitions.exchange(call.caller, {args.source_db, args.source_table},
                                          {args.dest_db, args.dest_table}, args.spec);
};

}  // namespace

void add_partition_write_methods(MethodTable& table) {
  table.insert({
      writes(SKEP_RPC(add_partition), kAddOne),
      writes(SKEP_RPC(add_partition_with_environment_context), kAddOne),
      writes(SKEP_RPC(add_partitions), kAddSeveral),
      writes(SKEP_RPC(add_partitions_pspec), kAddSeveral),
      writes(SKEP_RPC(add_partitions_req), add_by_request),
      writes(SKEP_RPC(append_partition), kAppend),
      writes(SKEP_RPC(append_partition_with_environment_context), kAppend),
      writes(SKEP_RPC(append_partition_by_name), kAppend),
      writes(SKEP_RPC(append_partition_by_name_with_environment_context), kAppend),

      writes(SKEP_RPC(alter_partition), kAlter),
      writes(SKEP_RPC(alter_partition_with_environment_context), kAlter),
      writes(SKEP_RPC(alter_partitions), kAlter),
      writes(SKEP_RPC(alter_partitions_with_environment_context), kAlter),
      writes(SKEP_RPC(rename_partition),
             [](Call& call, auto& args) {
               call.catalog.partitions.rename(call.caller, table_in(args), args.values,
                                              std::move(args.partition));
             }),
      writes(SKEP_RPC(exchange_partition),
             [](Call& call, auto& args) { return kExchange(call, args).front(); }),
      writes(SKEP_RPC(exchange_partitions), kExchange),

      writes(SKEP_RPC(drop_partition), kDrop),
      writes(SKEP_RPC(drop_partition_with_environment_context), kDrop),
      writes(SKEP_RPC(drop_partition_by_name), kDrop),
      writes(SKEP_RPC(drop_partition_by_name_with_environment_context), kDrop),
      writes(SKEP_RPC(drop_partitions_req), drop_by_request),
  });
}

}  // namespace skep::rpc
