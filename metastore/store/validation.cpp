#include "store/validation.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "store/shape.h"

namespace skep::store {
namespace {

/// In the rows `c` of `table` that meet `condition`, `column` holds the key of a row in one of
/// `parents`, or else 0 or NULL. Table names lack their prefix.
struct Reference {
  std::string_view table;
  std::string_view column;
  std::vector<std::string_view> parents;
  std::string_view condition;
  std::string_view key = "id";
};

const std::vector<Reference>& references() {
  static const std::vector<Reference> kReferences = {
      {"databases", "catalog_id", {"catalogs"}, "c.trash_id = 0"},
      {"databases", "trash_id", {"trash"}},
      {"tables", "database_id", {"databases"}, "c.trash_id = 0"},
      {"tables", "trash_id", {"trash"}},
      {"descriptors", "table_id", {"tables"}},
      {"long_parameters", "table_id", {"tables"}, "c.last_event_id IS NULL"},
      {"partitions", "table_id", {"tables", "trash"}},
      {"partitions", "column_list_id", {"descriptors"}},
      {"partitions", "storage_format_id", {"descriptors"}},
      {"partition_marks", "table_id", {"tables"}},
      {"commits", "table_id", {"tables"}},
      {"column_statistics", "owner_id", {"tables", "partitions"}},
      {"functions", "database_id", {"databases"}},
      {"role_members", "role_name", {"roles"}, "", "name"},
      {"grants", "database_id", {"databases"}},
      {"grants", "table_id", {"tables"}},
      {"grants", "partition_id", {"partitions"}},
      {"constraints", "table_id", {"tables"}},
      {"constraints", "parent_table_id", {"tables"}},
      {"view_sources", "view_id", {"tables"}},
      {"view_sources", "table_id", {"tables"}},
      {"claims", "table_id", {"tables", "trash"}},
      {"trash", "table_id", {"tables"}, "c.kind = 'table'"},
      {"trash", "database_id", {"databases"}, "c.kind = 'database'"},
      {"trash_directories", "trash_id", {"trash"}},
      {"lock_components", "lock_id", {"locks"}},
      {"locks", "transaction_id", {"transactions"}},
      {"rebuilds", "transaction_id", {"transactions"}},
      {"write_events", "event_id", {"events"}},
      {"write_counters", "dropped_table_id", {"tables"}},
      {"write_ids", "counter_id", {"write_counters"}},
      {"write_sets", "counter_id", {"write_counters"}},
      {"write_sets", "transaction_id", {"transactions"}},
  };
  return kReferences;
}

void check_reference(const Snapshot& snapshot, const Reference& reference,
                     std::vector<std::string>& faults) {
  // Grouped and not joined: some keys have no index, and then some servers compare every pair.
  std::string keys = absl::StrCat(
      "SELECT ", reference.column, " AS k, count(*) AS n, 0 AS found FROM skep_", reference.table,
      " c WHERE ", reference.column, reference.key == "id" ? " <> 0" : " <> ''",
      reference.condition.empty() ? "" : " AND ", reference.condition, " GROUP BY ",
      reference.column);
  for (const std::string_view parent : reference.parents)
    absl::StrAppend(&keys, " UNION ALL SELECT ", reference.key, ", 0, 1 FROM skep_", parent);
  const auto row = snapshot.sql.query(
      sql::Generated(absl::StrCat("SELECT sum(n), min(k) FROM (SELECT k, sum(n) AS n FROM (", keys,
                                  ") u GROUP BY k HAVING max(found) = 0) dangling")));
  row->next();
  if (row->integer(0) == 0) return;
  faults.push_back(absl::StrCat("skep_", reference.table, " has ", row->integer(0), " dangling row",
                                row->integer(0) == 1 ? "" : "s", ": ", reference.column, " ",
                                row->text(1), " is not in skep_",
                                absl::StrJoin(reference.parents, " or skep_")));
}

}  // namespace

std::vector<std::string> find_faults(const Snapshot& snapshot) {
  const Shape expected = expected_shape();
  const Shape found = read_shape(snapshot.sql);
  std::vector<std::string> faults;
  for (const auto& [table, columns] : expected.tables) {
    if (!found.tables.contains(table)) {
      faults.push_back("the table " + table + " is missing");
      continue;
    }
    for (const Shape::Column& column : columns) {
      if (std::ranges::count(found.tables.at(table), column.name, &Shape::Column::name) == 0)
        faults.push_back(absl::StrCat("the column ", table, ".", column.name, " is missing"));
    }
  }
  if (!faults.empty()) return faults;  // All else would only follow from these.

  for (const std::string& index : expected.indexes) {
    if (!found.indexes.contains(index)) faults.push_back("the index on " + index + " is missing");
  }
  for (const std::string& view : expected.views) {
    if (!found.views.contains(view)) faults.push_back("the view " + view + " is missing");
  }
  for (const Reference& reference : references()) check_reference(snapshot, reference, faults);
  return faults;
}

}  // namespace skep::store
