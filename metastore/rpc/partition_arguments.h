#pragma once

#include <utility>

#include "model/selector.h"

namespace skep::rpc {

/// The partitions that a call's arguments select. Values without a limit name one partition; the
/// calls that take a limit beside them take partial values.
Selector selector_in(auto& args) {
  constexpr bool kHasLimit = requires { args.limit; };
  Selector selector;
  if constexpr (kHasLimit) selector.limit = args.limit;
  if constexpr (requires { args.filter; }) {
    selector.choice = Selector::Where{std::move(args.filter)};
  } else if constexpr (requires { args.names; }) {
    selector.choice = Selector::Names{std::move(args.names)};
  } else if constexpr (requires { args.partition_name; }) {
    selector.choice = Selector::Name{std::move(args.partition_name)};
  } else if constexpr (requires { args.values; }) {
    using Values = std::conditional_t<kHasLimit, Selector::PartialValues, Selector::Values>;
    selector.choice = Values{std::move(args.values)};
  }
  return selector;
}

}  // namespace skep::rpc
