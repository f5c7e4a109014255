#include <skep/partition_name.h>

#include <utility>

#include "cache/spool.h"
#include "rpc/handlers.h"
#include "rpc/partition_arguments.h"
#include "rpc/partition_specs.h"
#include "rpc/projection.h"

namespace skep::rpc {
namespace {

using cache::Projection;

using List = std::unique_ptr<cache::PartitionList>;

void check_request_limit(Call& call, const TableName& table, const Selector& selector) {
  const std::int64_t most = call.caller.settings->partition_request_limit.most;
  if (most < 0) return;
  const size_t count = call.partition_reader.read(table, selector, Projection::kNames)->size();
  if (std::cmp_less_equal(count, most)) return;
  fail(ErrorKind::kFailed, "Number of partitions scanned (=", count, ") on table '", table.name,
       "' exceeds limit (=", most,
       "). This is controlled on the metastore server by metastore.limit.partition.request");
}

List read_partitions(Call& call, auto& args) {
  const auto& fields = fields_of(args);
  const TableName table = table_in(args);
  const Selector selector = selector_in(call, args);
  const PartitionShape shape = shape_in(args);
  check_request_limit(call, table, selector);
  const auto with = [&](const catalog::Partitions::Extras& extras) -> List {
    auto spool = std::make_unique<cache::Spool>();
    Encoder encoder;
    call.catalog.partitions.for_each_batch(table, selector, shape, extras, [&](const auto& batch) {
      for (const hms::Partition& partition : batch) spool->add_encoded(encoder.encode(partition));
    });
    return spool;
  };
  if constexpr (requires { fields.getColumnStats; }) {
    if (fields.getColumnStats) return with({.statistics_engine = fields.engine});
  }
  List list = call.partition_reader.read(table, selector, Projection::kPartitions, shape);
  if constexpr (requires { fields.user; }) {
    if (list->has_grants()) return with({.privileges_of = {{fields.user, fields.groups}}});
  }
  return list;
}

List read_names(Call& call, auto& args) {
  return call.partition_reader.read(table_in(args), selector_in(call, args), Projection::kNames);
}

/// Answers with one partition, a list of them or a list of names, as the IDL says.
template <class Result>
void stream(Call& call, auto& args) {
  using Success = decltype(Result::success);
  Result result;
  result.__isset.success = true;
  if constexpr (requires { result.success.partition; } || std::is_same_v<Success, hms::Partition>) {
    call.reply_element(*read_partitions(call, args),
                       /*is_wrapped=*/!std::is_same_v<Success, hms::Partition>);
  } else if constexpr (requires { result.success.names; } ||
                       std::is_same_v<Success, std::vector<std::string>>) {
    call.reply_with_list(result, std::ranges::range<Success> ? "success" : "names",
                         *read_names(call, args));
  } else {
    if constexpr (requires { result.success.specs; }) {
      result.success.specs = {empty_list_spec(table_in(args))};
    }
    call.reply_with_list(result, std::ranges::range<Success> ? "success" : "partitions",
                         *read_partitions(call, args));
  }
}

template <class Args, class Result>
auto streams(Rpc<Args, Result> rpc) {
  return method(rpc, Method::Effect::kReads,
                [](Call& call, Args& args) { stream<Result>(call, args); });
}

/// Told that the method is unknown, Hive prunes by itself. Any other error fails its query.
template <class Args, class Result>
auto prunes(Rpc<Args, Result> rpc) {
  return method(
      rpc, Method::Effect::kReads,
      undeclared(ErrorKind::kUnsupported, apache::thrift::TApplicationException::UNKNOWN_METHOD,
                 [](Call& call, Args& args) { stream<Result>(call, args); }));
}

/// Hive 3 and 4 find no partitions in a table that does not exist, and know both exceptions.
template <class Result>
void stream_all_names(Call& call, auto& args) {
  try {
    stream<Result>(call, args);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNoSuchObject || table_in(args).name.empty() ||
        database_in(args).name.empty())
      throw;
    call.reply(result_of<Result>([](Call& /*call*/, auto& /*args*/) {}, call, args));
  }
}

/// A client that names no catalog may be older, and take the first exception for MetaException.
/// Or it may be newer, and take that to mean that there is no such table.
void names_for_any_version(Call& call, hms::Metastore_get_partition_names_args& args) {
  using Result = hms::Metastore_get_partition_names_result;
  if (args.db.starts_with('@')) {
    stream_all_names<Result>(call, args);
    return;
  }
  try {
    stream<Result>(call, args);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kNoSuchObject) throw;
    call.reply_failure(apache::thrift::TApplicationException::INTERNAL_ERROR,
                       call.current_error().what());
  }
}

void names_in_order(Call& call, hms::Metastore_get_partition_names_req_args& args) {
  hms::Metastore_get_partition_names_req_result result;
  if (args.request.order.empty()) {
    stream<decltype(result)>(call, args);
    return;
  }
  cache::Spool names;
  call.catalog.partitions.for_each_name(table_in(args), selector_in(call, args), args.request.order,
                                        [&](std::string_view name) { names.add(name); });
  result.__isset.success = true;
  call.reply_with_list(result, "success", names);
}

/// Each batch of partitions gets specs of its own, so that no reply has to be held whole.
List grouped_specs(Call& call, auto& args, const FieldProjection& projection = {}) {
  const TableName name = table_in(args);
  const Selector selector = selector_in(call, args);
  check_request_limit(call, name, selector);
  const hms::Table table = call.catalog.tables.get(name);
  auto specs = std::make_unique<cache::Spool>();
  call.catalog.partitions.for_each_batch(
      name, selector, shape_in(args), {}, [&](std::vector<hms::Partition> batch) {
        for (const hms::PartitionSpec& spec : to_specs(table, std::move(batch)))
          specs->add_encoded(projection.encode(spec));
      });
  return specs;
}

/// One spec that lists them all, unless the table asks for them to be grouped.
template <class Args, class Result>
auto lists_specs(Rpc<Args, Result> rpc) {
  return method(rpc, Method::Effect::kReads, [](Call& call, Args& args) {
    if (!args.__isset.table &&
        !requires { args.filter; }) {  // Hive's clients know it by this form.
      call.reply_failure(apache::thrift::TApplicationException::INTERNAL_ERROR,
                         "The table name cannot be null");
      return;
    }
    const hms::Table table = call.catalog.tables.get(table_in(args));
    Result result;
    result.__isset.success = true;
    if (is_true(table.parameters, "hive.hcatalog.partition.spec.grouping.enabled")) {
      call.reply_with_list(result, "success", *grouped_specs(call, args));
      return;
    }
    result.success = {empty_list_spec(table_in(args))};
    result.success.front().__set_rootPath(table.sd.location);
    call.reply_with_list(result, "partitions", *read_partitions(call, args));
  });
}

void projected_specs(Call& call, hms::Metastore_get_partitions_with_specs_args& args) {
  const auto projection = FieldProjection::of_partitions(args.request.projectionSpec.fieldList);
  hms::Metastore_get_partitions_with_specs_result result;
  result.__isset.success = true;
  call.reply_with_list(result, "specs", *grouped_specs(call, args, projection));
}

/// A short answer is cached, and a long one streamed.
void partition_values(Call& call, hms::Metastore_get_partition_values_args& args) {
  constexpr size_t kMostCachedBytes = size_t{4} * 1024 * 1024;
  const hms::PartitionValuesRequest& request = args.request;
  if (request.partitionKeys.empty()) fail(ErrorKind::kFailed, "The request names no partition key");
  catalog::Partitions::Values wanted{.is_descending = !request.ascending,
                                     .is_distinct = request.applyDistinct};
  for (const hms::FieldSchema& key : request.partitionKeys) wanted.keys.push_back(key.name);
  for (const hms::FieldSchema& key : request.partitionOrder) wanted.order.push_back(key.name);

  call.reply_cached(store::Scope::partitions_of(table_in(args)), [&] {
    hms::Metastore_get_partition_values_result result;
    result.__isset.success = true;
    std::vector<hms::PartitionValuesRow>& held = result.success.partitionValues;
    size_t held_bytes = 0;
    cache::Spool spool;
    const auto spool_held = [&] {
      held_bytes = 0;
      Encoder encoder;
      for (const auto& row : std::exchange(held, {})) spool.add_encoded(encoder.encode(row));
    };
    failing_as(ErrorKind::kFailed, [&] {
      call.catalog.partitions.for_each_values(table_in(args),
                                              {Selector::Where{request.filter}, request.maxParts},
                                              wanted, [&](std::vector<std::string> row) {
                                                for (const std::string& value : row)
                                                  held_bytes += sizeof(std::string) + value.size();
                                                held.emplace_back().row = std::move(row);
                                                if (held_bytes > kMostCachedBytes) spool_held();
                                              });
    });
    if (spool.size() == 0) return encode(result);
    spool_held();
    call.reply_with_list(result, "partitionValues", spool);
    return std::string();
  });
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
      method(SKEP_RPC(get_partition_names), Method::Effect::kReads, names_for_any_version),
      streams(SKEP_RPC(get_partition_names_ps)),
      streams(SKEP_RPC(get_partition_req)),
      streams(SKEP_RPC(get_partitions_req)),
      streams(SKEP_RPC(get_partitions_ps_with_auth_req)),
      streams(SKEP_RPC(get_partitions_by_filter_req)),
      streams(SKEP_RPC(get_partitions_by_names_req)),
      method(SKEP_RPC(fetch_partition_names_req), Method::Effect::kReads,
             [](Call& call, auto& args) {
               stream_all_names<hms::Metastore_fetch_partition_names_req_result>(call, args);
             }),
      streams(SKEP_RPC(get_partition_names_ps_req)),
      prunes(SKEP_RPC(get_partitions_by_expr)),
      prunes(SKEP_RPC(get_partitions_spec_by_expr)),
      method(SKEP_RPC(get_partition_names_req), Method::Effect::kReads, names_in_order),
      method(SKEP_RPC(get_partitions_with_specs), Method::Effect::kReads, projected_specs),
      reads(SKEP_RPC(get_num_partitions_by_filter),
            [](Call& call, auto& args) {
              return static_cast<std::int32_t>(read_names(call, args)->size());
            }),
      lists_specs(SKEP_RPC(get_partitions_pspec)),
      lists_specs(SKEP_RPC(get_part_specs_by_filter)),
      method(SKEP_RPC(get_partition_values), Method::Effect::kReads, partition_values),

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
