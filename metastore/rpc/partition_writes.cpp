#include <set>

#include "catalog/definitions.h"
#include "rpc/handlers.h"
#include "rpc/partition_arguments.h"
#include "rpc/partition_specs.h"

namespace skep::rpc {
namespace {

/// The call's one partition or its several. A list stays in the arguments, which are freed only
/// after the reply is sent.
decltype(auto) partitions_in(auto& args) {
  if constexpr (requires { args.partition; }) {
    std::vector<hms::Partition> one;
    one.push_back(std::move(args.partition));
    return one;
  } else if constexpr (std::is_same_v<decltype(args.partitions), std::vector<hms::PartitionSpec>>) {
    return from_specs(std::move(args.partitions));
  } else {
    return (args.partitions);
  }
}

/// For the calls whose partitions name their own table.
void add(Call& call, std::vector<hms::Partition>& partitions, const Parameters& call_context) {
  if (partitions.empty()) return;
  call.catalog.partitions.add(call.caller, catalog::table_of(partitions.front()), partitions,
                              /*if_not_exists=*/false, call_context);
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

hms::AddPartitionsResult add_by_request(Call& call, hms::Metastore_add_partitions_req_args& args) {
  hms::AddPartitionsRequest& request = args.request;
  hms::AddPartitionsResult result;
  if (request.partitions.empty()) return result;
  if (request.skipColumnSchemaForPartition && request.__isset.partitionColSchema) {
    for (hms::Partition& partition : request.partitions) partition.sd.cols = request.partitionColSchema;
  }
  call.catalog.partitions.add(call.caller, table_in(args), request.partitions, request.ifNotExists,
                              request.context.properties);
  result.partitions = std::move(request.partitions);
  result.__isset.partitions = request.needResult;
  return result;
}

constexpr auto kAppend = [](Call& call, auto& args) {
  return call.catalog.partitions.append(call.caller, table_in(args), selector_in(args),
                                        context_in(args));
};

constexpr auto kAlter = [](Call& call, auto& args) {
  auto&& partitions = partitions_in(args);
  call.catalog.partitions.alter(call.caller, table_in(args), std::move(partitions),
                                context_in(args));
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
      {.options = drop_options(request.deleteData, request.context.properties),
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
