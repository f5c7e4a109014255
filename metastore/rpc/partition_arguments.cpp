#include "rpc/partition_arguments.h"

#include <absl/strings/str_join.h>
#include <skep/partition_name.h>

namespace skep::rpc {
namespace {

std::string joined(const std::vector<std::string>& filters, std::string_view connective) {
  return absl::StrCat("(", absl::StrJoin(filters, absl::StrCat(") ", connective, " (")), ")");
}

}  // namespace

Selector selector_for_expressions(const Caller& caller, std::vector<std::string> expressions) {
  if (!expressions.empty() &&
      caller.settings->expression_proxy.ends_with("MsckPartitionExpressionProxy")) {
    return {Selector::Where{joined(expressions, "OR"), /*compares_text=*/true}};
  }
  return {Selector::Expressions{std::move(expressions)}};
}

Selector selector_for(const Caller& caller, hms::PartitionsByExprRequest& request) {
  constexpr std::string_view kNoPredicate = "\xff";
  if (!request.defaultPartitionName.empty() && request.defaultPartitionName != kDefaultPartition) {
    fail(ErrorKind::kUnsupported, "A default partition name other than ", kDefaultPartition,
         " is not supported");
  }
  Selector selector;
  if (request.expr != kNoPredicate)
    selector = selector_for_expressions(caller, {std::move(request.expr)});
  selector.limit = request.limit;
  return selector;
}

Selector selector_for(const Caller& /*caller*/, hms::GetPartitionsRequest& request) {
  hms::GetPartitionsFilterSpec& spec = request.filterSpec;
  if (!spec.__isset.filterMode) return {};
  switch (spec.filterMode) {
    case hms::PartitionFilterMode::BY_NAMES:
      return {Selector::Names{std::move(spec.filters)}};
    case hms::PartitionFilterMode::BY_VALUES:
      return {Selector::PartialValues{std::move(spec.filters)}};
    case hms::PartitionFilterMode::BY_EXPR:
      return {Selector::Where{spec.filters.empty() ? "" : joined(spec.filters, "AND")}};
  }
  fail(ErrorKind::kUnsupported, "The filter mode ", spec.filterMode, " is not supported");
}

}  // namespace skep::rpc
