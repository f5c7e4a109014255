#pragma once

#include <skep/hms/objects_types.h>

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "query/handlers/handler.h"
#include "query/write/conversion.h"

// Changes to tables that have a storage handler. Their servers have no transactions to offer, so a
// write that fails may leave some of its rows.
namespace skep::query {

/// One branch of an INSERT.
struct HandlerInsert {
  hms::Table table;
  std::unique_ptr<Handler> handler;
  bool overwrites = false;
  Plan plan;
  std::vector<Slot> slots;
};

/// No branch sees the rows that it, or another, writes. `commit_files` ends the statement's other
/// branches. Any failure after rows have been sent is `kOutcomeUnknown`, and says so.
void insert_through_handlers(Context& context, std::span<const HandlerInsert> inserts,
                             const std::function<void()>& commit_files);

/// Makes what the table needs on its server, and then calls `store` to put it in the catalog. If
/// that is refused, what was made is removed.
void create_with_handler(Context& context, hms::Table table,
                         const std::function<void(const hms::Table&)>& store);

/// For CREATE TABLE AS. If the query fails, the table is dropped again.
void create_with_handler_as(Context& context, hms::Table table, const Plan& plan);

/// For any table that the catalog has just dropped. It is too late to fail, so trouble is a notice.
void drop_with_handler(Context& context, const hms::Table& table);

}  // namespace skep::query
