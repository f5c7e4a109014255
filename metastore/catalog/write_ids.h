#pragma once

#include <skep/hms/transactions_types.h>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "model/names.h"

namespace skep::catalog {

/// Each table numbers the writes of transactions from 1. The numbers follow a rename, and come
/// back with an undrop. An aborted one is remembered for as long as the table is, because nothing
/// deletes its files.
class WriteIds {
 public:
  explicit WriteIds(const Context& context) : context_(context) {}

  /// A transaction that has one for the table gets it again, unless it asks for another.
  [[nodiscard]] std::vector<hms::TxnToWriteId> allocate(
      const Caller& caller, const hms::AllocateTableWriteIdsRequest& request) const;

  /// Which writes a reader may see: by its snapshot of transactions, or else by the present one.
  [[nodiscard]] std::vector<hms::TableValidWriteIds> valid(
      const hms::GetValidWriteIdsRequest& request) const;

  [[nodiscard]] std::int64_t last(const TableName& table) const;
  /// Later ids will be above this one.
  void seed(const Caller& caller, const TableName& table, std::int64_t id) const;

 private:
  const Context& context_;
};

}  // namespace skep::catalog
