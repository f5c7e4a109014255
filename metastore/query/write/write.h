#pragma once

#include <skep/hms/objects_types.h>

#include <vector>

#include "query/context/context.h"
#include "query/plan/plan.h"
#include "query/syntax/write.h"

// The statements that write files. One that fails, or is killed, leaves the old data readable.
namespace skep::query {

void run_insert(Context& context, const ast::Insert& insert);
void run_load(Context& context, const ast::Load& load);

/// Creates the table, whose columns are the plan's, only once all its rows are written.
void create_table_as(Context& context, hms::Table table, const Plan& plan);

/// Rewrites the small files of those partitions, or of a table that has no keys, as few large ones.
void concatenate(Context& context, const hms::Table& table,
                 const std::vector<hms::Partition>& partitions);

}  // namespace skep::query
