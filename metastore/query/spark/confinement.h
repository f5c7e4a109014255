#pragma once

#include <vector>

#include "query/context/context.h"
#include "query/syntax/ddl/ddl.h"

// Spark opens whatever the catalog points it to. These keep a client of HiveServer2 from pointing
// it anywhere else than the client could read by itself. They throw `kForbidden`.
namespace skep::query::spark {

/// Before Spark reads a table: all its locations are allowed, and its format names no others.
void check_opens_only_allowed_files(Context& context, const hms::Table& table);

/// After it has: the tables are still those that were checked.
void check_unchanged(Context& context, const std::vector<hms::Table>& tables);

/// The statement sets no property or class that would steer Spark, even for a moment.
void check_cannot_steer_spark(const ast::Ddl& ddl);

}  // namespace skep::query::spark
