#include <skep/partition_name.h>

#include <algorithm>
#include <set>

#include "rpc/handlers.h"
#include "rpc/partition_arguments.h"
#include "rpc/partition_specs.h"

namespace skep::rpc {
namespace {

using cache::Projection;

std::vector<hms::Partition> with_privileges(Call& call, const TableName& table,
                                            const Selector& selector, const std::string& user,
                                            const std::vector<std::string>& groups) {
  hms::HiveObjectRef object;
  object.objectType = hms::HiveObjectType::PARTITION;
  object.catName = table.database.catalog;
  object.dbName = table.database.name;
  object.objectName = table.name;
  std::vector<hms::Partition> partitions = call.catalog.partitions.get(table, selector);
  for (hms::Partition& partition : partitions) {
    object.partValues = partition.values;
    partition.__set_privileges(call.catalog.grants.privileges_of(object, user, groups));
  }
  return partitions;
}

/// A read that returns one partition, a list of them or a list of names, as its IDL says.
template <class Args, class Result>
auto streams(Rpc<Args, Result> rpc) {
  return method(rpc, Method::Effect::kReads, [](Call& call, Args& args) {
    using Success = decltype(Result::success);
    constexpr bool kIsOne = std::is_same_v<Success, hms::Partition>;
    constexpr Projection kProjection = std::is_same_v<Success, std::vector<std::string>>
                                           ? Projection::kNames
                                           : Projection::kPartitions;
    const TableName table = table_in(args);
    const Selector selector = selector_in(args);
    const auto list = call.partition_reader.read(table, selector, kProjection);
    if constexpr (requires { args.user; }) {
      if (has_partition_grants(list->table().parameters)) {
        const auto handler = [&](Call& /*call*/, Args& /*args*/) -> Success {
          auto partitions = with_privileges(call, table, selector, args.user, args.groups);
          if constexpr (kIsOne) {
            return partitions.front();
          } else {
            return partitions;
          }
        };
        call.reply(result_of<Result>(handler, call, args));
        return;
      }
    }
    kIsOne ? call.reply_element(*list) : call.reply_list(*list, kProjection);
  });
}

constexpr auto kSpecs = [](Call& call, auto& args) {
  const TableName table = table_in(args);
  return to_specs(call.catalog.tables.get(table),
                  call.catalog.partitions.get(table, selector_in(args)));
};

hms::PartitionValuesResponse partition_values(
    Call& call, const hms::Metastore_get_partition_values_args& args) {
  const hms::PartitionValuesRequest& request = args.request;
  if (request.partitionKeys.empty()) fail(ErrorKind::kFailed, "The request names no partition key");
  // The keys to order by are fetched in front of those asked for, and cut off after the sort.
  std::vector<std::string> keys;
  for (const auto* fields : {&request.partitionOrder, &request.partitionKeys}) {
    for (const hms::FieldSchema& field : *fields) keys.push_back(field.name);
  }
  auto rows =
      call.catalog.partitions.values(table_in(args), {Selector::Where{request.filter}}, keys);
  if (!request.partitionOrder.empty()) std::ranges::sort(rows);
  if (!request.ascending) std::ranges::reverse(rows);

  hms::PartitionValuesResponse response;
  std::set<std::vector<std::string>> seen;
  for (std::vector<std::string>& row : rows) {
    if (std::ssize(response.partitionValues) == request.maxParts) break;
    row.erase(row.begin(), row.begin() + std::ssize(request.partitionOrder));
    if (!request.applyDistinct || seen.insert(row).second)
      response.partitionValues.emplace_back().row = std::move(row);
  }
  return response;
}

bool has_valid_characters(Call& call,
                          const hms::Metastore_partition_name_has_valid_characters_args& args) {
  try {
    catalog::check_partition_values(call.caller, args.values);
    return true;
  } catch (const Error&) {
    if (args.throw_exception) throw;
    return false;
  }
}

}  // namespace

void add_partition_read_methods(MethodTable& table) {
  table.insert({
      streams(SKEP_RPC(get_partition)),
      streams(SKEP_RPC(get_partition_by_name)),
      streams(SKEP_RPC(get_partition_with_auth)),
      streams(SKEP_RPC(get_partitions)),
      streams(SKEP_RPC(get_partitions_with_auth)),
      streams(SKEP_RPC(get_partitions_ps)),
      streams(SKEP_RPC(get_partitions_ps_with_auth)),
      streams(SKEP_RPC(get_partitions_by_filter)),
      streams(SKEP_RPC(get_partitions_by_names)),
      streams(SKEP_RPC(get_partition_names)),
      streams(SKEP_RPC(get_partition_names_ps)),
      reads(SKEP_RPC(get_num_partitions_by_filter),
            [](Call& call, auto& args) {
              return static_cast<std::int32_t>(
                  call.partition_reader.read(table_in(args), selector_in(args), Projection::kNames)
                      ->size());
            }),
      reads(SKEP_RPC(get_partitions_pspec), kSpecs),
      reads(SKEP_RPC(get_part_specs_by_filter), kSpecs),
      reads(SKEP_RPC(get_partition_values), partition_values),

      reads(SKEP_RPC(partition_name_has_valid_characters), has_valid_characters),
      reads(SKEP_RPC(partition_name_to_spec),
            [](Call& /*call*/, auto& args) {
              const auto parts = parse_partition_name(args.partition_name);
              return Parameters(parts.begin(), parts.end());
            }),
      reads(SKEP_RPC(partition_name_to_vals),
            [](Call& /*call*/, auto& args) {
              std::vector<std::string> values;
              for (auto& part : parse_partition_name(args.partition_name))
                values.push_back(std::move(part.second));
              return values;
            }),
  });
}

}  // namespace skep::rpc
