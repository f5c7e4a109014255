#include <span>
#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

catalog::Statistics::Query query_in(const auto& args) {
  if constexpr (requires { args.request; }) {
    return {table_in(args), args.request.colNames, args.request.engine};
  } else {
    return {table_in(args), {args.column}};
  }
}

std::optional<std::string> partition_in(const auto& args) {
  if constexpr (requires { args.partition_name; }) {
    return args.partition_name;
  } else {
    return std::nullopt;
  }
}

constexpr auto kGetOne = [](Call& call, auto& args) {
  hms::ColumnStatistics statistics =
      call.catalog.statistics.get(query_in(args), partition_in(args));
  if (statistics.statsObj.empty())
    fail(ErrorKind::kNoSuchObject, "Column ", args.column, " has no statistics");
  return statistics;
};

/// The method says which level is meant, whatever the descriptor does.
auto update(bool is_table_level) {
  return [is_table_level](Call& call, auto& args) {
    args.statistics.statsDesc.isTblLevel = is_table_level;
    call.catalog.statistics.update(call.caller, {std::move(args.statistics)}, /*merge=*/false);
    return true;
  };
}

constexpr auto kUpdateSeveral = [](Call& call, auto& args) {
  const hms::SetPartitionsStatsRequest& request = args.request;
  call.catalog.statistics.update(call.caller, request.colStats, request.needMerge, request.engine);
  return true;
};

auto update_by_request(bool is_table_level) {
  return [is_table_level](Call& call, auto& args) {
    for (hms::ColumnStatistics& statistics : args.request.colStats)
      statistics.statsDesc.isTblLevel = is_table_level;
    hms::SetPartitionsStatsResponse response;
    response.result = kUpdateSeveral(call, args);
    return response;
  };
}

constexpr auto kDelete = [](Call& call, auto& args) {
  std::vector<std::string> partitions;
  if (const auto partition = partition_in(args)) partitions = {*partition};
  call.catalog.statistics.remove(call.caller, {table_in(args), {args.column}, args.engine},
                                 partitions);
  return true;
};

bool delete_by_request(Call& call, const hms::Metastore_delete_column_statistics_req_args& args) {
  std::vector<std::string> partitions = args.request.partNames;
  if (args.request.tableLevel) {
    partitions.clear();
  } else if (partitions.empty()) {
    call.catalog.partitions.for_each_name(
        table_in(args), {}, "", [&](std::string_view name) { partitions.emplace_back(name); });
  }
  call.catalog.statistics.remove(call.caller, query_in(args), partitions);
  return true;
}

Demands to_update(std::span<const hms::ColumnStatistics> batch) {
  Demands demands;
  for (const hms::ColumnStatistics& statistics : batch) {
    const hms::ColumnStatisticsDesc& about = statistics.statsDesc;
    demands.emplace_back(
        demand::OnTable{Right::kWrite, {about.dbName, about.tableName, about.catName}});
  }
  return demands;
}

constexpr auto kToUpdateOne = [](const auto& args) { return to_update({&args.statistics, 1}); };
constexpr auto kToUpdateSeveral = [](const auto& args) { return to_update(args.request.colStats); };

}  // namespace

void add_statistics_methods(MethodTable& table) {
  table.insert({
      reads(SKEP_RPC(get_table_column_statistics), kGetOne),
      reads(SKEP_RPC(get_partition_column_statistics), kGetOne),
      cached(SKEP_RPC(get_table_statistics_req), kTableScope,
             [](Call& call, auto& args) {
               hms::TableStatsResult result;
               result.tableStats = call.catalog.statistics.get(query_in(args)).statsObj;
               return result;
             }),
      reads(SKEP_RPC(get_partitions_statistics_req),
            [](Call& call, auto& args) {
              hms::PartitionsStatsResult result;
              result.partStats =
                  call.catalog.statistics.get_by_partition(query_in(args), args.request.partNames);
              return result;
            }),
      reads(SKEP_RPC(get_aggr_stats_for),
            [](Call& call, auto& args) {
              return call.catalog.statistics.aggregate(query_in(args), args.request.partNames);
            }),
      writes(SKEP_RPC(update_table_column_statistics), kToUpdateOne,
             update(/*is_table_level=*/true)),
      writes(SKEP_RPC(update_partition_column_statistics), kToUpdateOne,
             update(/*is_table_level=*/false)),
      writes(SKEP_RPC(update_table_column_statistics_req), kToUpdateSeveral,
             update_by_request(/*is_table_level=*/true)),
      writes(SKEP_RPC(update_partition_column_statistics_req), kToUpdateSeveral,
             update_by_request(/*is_table_level=*/false)),
      writes(SKEP_RPC(set_aggr_stats_for), kToUpdateSeveral, kUpdateSeveral),
      writes(SKEP_RPC(delete_column_statistics_req), on_table(Right::kWrite), delete_by_request),
      writes(SKEP_RPC(delete_table_column_statistics), on_table(Right::kWrite), kDelete),
      writes(SKEP_RPC(delete_partition_column_statistics), on_table(Right::kWrite), kDelete),

      reads(SKEP_RPC(get_runtime_stats),
            [](Call& call, auto& args) { return call.catalog.statistics.runtime(args.request); }),
      writes(SKEP_RPC(add_runtime_stats), for_anyone("runtime statistics"),
             [](Call& call, auto& args) {
               call.catalog.statistics.add_runtime(call.caller, std::move(args.request));
             }),
  });
}

}  // namespace skep::rpc
