#pragma once

#include <span>
#include <string>
#include <vector>

#include "query/scan/parts.h"

namespace skep::query {

/// Is told what a query computes and reads, while it is planned.
class PlanObserver {
 public:
  virtual ~PlanObserver() = default;

  /// A call or a cast, with its arguments as they were before any conversion.
  virtual void see_call(const ast::Expr& call, std::span<const Term> arguments,
                        const Type& result) = 0;
  /// Two types that are brought to one without a call: by a set operation, USING or `IN (query)`.
  virtual void see_meeting(const Type& left, const Type& right) = 0;
  /// The result's columns. They come before any file is listed.
  virtual void see_result(const std::vector<Field>& columns,
                          const std::vector<std::string>& headings) = 0;
  virtual void see_scan(const ScanRequest& request, const TableScan& scan) = 0;
};

}  // namespace skep::query
