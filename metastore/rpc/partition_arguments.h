#pragma once

#include <skep/hms/partitions_types.h>

#include "model/capabilities.h"
#include "model/partition_shape.h"
#include "model/selector.h"
#include "rpc/arguments.h"
#include "rpc/call.h"

namespace skep::rpc {

/// The partitions that pass any of the expressions, in whichever form this connection sends them.
Selector selector_for_expressions(const Caller& caller, std::vector<std::string> expressions);

Selector selector_for(const Caller& caller, hms::PartitionsByExprRequest& request);
Selector selector_for(const Caller& caller, hms::GetPartitionsRequest& request);

/// Values without a limit name one partition; the calls that take a limit beside them take partial
/// values. A request that has several ways to select uses one.
template <class Fields>
Selector selector_for(const Caller& /*caller*/, Fields& fields) {
  constexpr bool kHasLimit = requires { fields.limit; };
  constexpr bool kHasNames = requires { fields.names; };
  Selector selector;
  if constexpr (kHasLimit) selector.limit = fields.limit;
  if constexpr (requires { fields.filter; })
    selector.choice = Selector::Where{std::move(fields.filter)};
  if constexpr (requires { fields.values; }) {
    using Values = std::conditional_t<kHasLimit, Selector::PartialValues, Selector::Values>;
    if (!kHasNames || fields.__isset.values) selector.choice = Values{std::move(fields.values)};
  }
  constexpr bool kHasChoice = requires { fields.values; };
  if constexpr (kHasNames) {
    require_field(kHasChoice || fields.__isset.names, "list of partition names");
    if (!kHasChoice || !fields.names.empty())
      selector.choice = Selector::Names{std::move(fields.names)};
  }
  if constexpr (requires { fields.partition_name; }) {
    if (!kHasChoice || fields.__isset.partition_name)
      selector.choice = Selector::Name{std::move(fields.partition_name)};
  }
  return selector;
}

/// The partitions that a call's arguments select.
Selector selector_in(const Call& call, auto& args) {
  return selector_for(call.caller, fields_of(args));
}

/// What the arguments want left out of the partitions.
PartitionShape shape_in(const auto& args) {
  const auto& fields = fields_of(args);
  PartitionShape shape;
  const auto take_patterns = [&](const auto& from) {
    if (!from.includeParamKeyPattern.empty())
      shape.included_keys = Pattern::for_like(from.includeParamKeyPattern);
    if (!from.excludeParamKeyPattern.empty())
      shape.excluded_keys = Pattern::for_like(from.excludeParamKeyPattern);
  };
  if constexpr (requires { fields.includeParamKeyPattern; }) take_patterns(fields);
  if constexpr (requires { fields.projectionSpec; }) take_patterns(fields.projectionSpec);
  if constexpr (requires { fields.skipColumnSchemaForPartition; })
    shape.omits_columns = fields.skipColumnSchemaForPartition;
  if constexpr (requires { fields.processorCapabilities; })
    shape.hides_buckets = ProcessorCapabilities(fields.processorCapabilities).misreads_buckets();
  return shape;
}

}  // namespace skep::rpc
