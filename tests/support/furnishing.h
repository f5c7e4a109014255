#pragma once

#include "support/api.h"

// For tests that need a catalog with every kind of object. The tables are `sample_table`s.
namespace skep::test {

/// A primary key of the parent, and a foreign key of the child to it.
void add_keys(Api& api, const hms::Table& child, const hms::Table& parent);
/// One constraint of each other kind.
void constrain(Api& api, const hms::Table& table);

/// To the role `readers`: from all the server down to `db.facts`, its partition `a/b` and a column.
void grant_at_every_level(Api& api);

/// Opens a transaction that has the table's next write id.
std::int64_t begin_write(Api& api, const hms::Table& table);
void commit_write(Api& api, const hms::Table& table);

}  // namespace skep::test
