#include <absl/time/time.h>

#include <algorithm>
#include <map>

#include "base/masking.h"
#include "query/ddl/descriptions.h"

namespace skep::query::ddl {
namespace {

std::string date_text(const Context& context, std::int32_t seconds) {
  if (seconds == 0) return "UNKNOWN";
  return context.environment.zone.java_date(absl::FromUnixSeconds(seconds));
}

std::string or_null(const std::string& text) { return text.empty() ? "null" : text; }

void add_skew(Report& report, hms::SkewedInfo skew) {
  if (skew.skewedColNames.empty()) return;
  std::ranges::sort(skew.skewedColNames);
  std::ranges::sort(skew.skewedColValues);
  report.add_field("Skewed Columns:", java_list(skew.skewedColNames));
  report.add_field("Skewed Values:", java_lists(skew.skewedColValues));
}

void add_storage(Report& report, const hms::StorageDescriptor& storage) {
  report.add_section("# Storage Information");
  report.add_field("SerDe Library:", or_null(storage.serdeInfo.serializationLib));
  report.add_field("InputFormat:", or_null(storage.inputFormat));
  report.add_field("OutputFormat:", or_null(storage.outputFormat));
  report.add_field("Compressed:", storage.compressed ? "Yes" : "No");
  report.add_field("Num Buckets:", absl::StrCat(storage.numBuckets));
  report.add_field("Bucket Columns:", java_list(storage.bucketCols));
  report.add_field("Sort Columns:", java_text(storage.sortCols));
  if (storage.storedAsSubDirectories) report.add_field("Stored As SubDirectories:", "Yes");
  add_skew(report, storage.skewedInfo);
  report.add_parameters("Storage Desc Params:", storage.serdeInfo.parameters);
}

void add_column(Report& report, const hms::SQLForeignKey& row) {
  report.add({padded(absl::StrCat("Parent Column Name:", row.parentDbName, ".", row.parentTblName,
                                  ".", row.parentColumn)),
              padded("Column Name:" + row.column),
              padded(absl::StrCat("Key Sequence:", row.position))});
}

void add_column(Report& report, const hms::SQLUniqueConstraint& row) {
  report.add(
      {padded("Column Name:" + row.column), padded(absl::StrCat("Key Sequence:", row.position))});
}

void add_column(Report& report, const hms::SQLNotNullConstraint& row) {
  report.add_field("Column Name:", row.column);
}

void add_column(Report& report, const hms::SQLDefaultConstraint& row) {
  report.add({padded("Column Name:" + row.column), padded("Default Value:" + row.expression)});
}

void add_column(Report& report, const hms::SQLCheckConstraint& row) {
  report.add(
      {padded("Column Name:" + or_null(row.column)), padded("Check Value:" + row.expression)});
}

template <class Row>
void add_constraints(Report& report, const std::string& title, const hms::Table& table,
                     const std::vector<Row>& rows) {
  if (rows.empty()) return;
  report.add_section(title);
  report.add_field("Table:", full_name(table));
  std::map<std::string, std::vector<const Row*>> by_name;
  for (const Row& row : rows) by_name[row.name].push_back(&row);
  for (const auto& [name, columns] : by_name) {
    report.add_field("Constraint Name:", name);
    for (const Row* column : columns) add_column(report, *column);
    report.add({""});
  }
}

void add_primary_key(Report& report, const hms::Table& table, std::vector<hms::SQLPrimaryKey> key) {
  if (key.empty()) return;
  std::ranges::sort(key, {}, &hms::SQLPrimaryKey::position);
  report.add_section("# Primary Key");
  report.add_field("Table:", full_name(table));
  report.add_field("Constraint Name:", key.front().name);
  // Hive's row has room for two columns, and loses the rest.
  Report::Cells cells = {padded("Column Names:")};
  for (const hms::SQLPrimaryKey& row : key) {
    if (cells.size() < 3) {
      cells.push_back(padded(row.column));
    } else {
      absl::StrAppend(&cells.back(), "\t", padded(row.column));
    }
  }
  report.add(std::move(cells));
}

void add_constraints(Context& context, Report& report, const hms::Table& table) {
  const auto all = context.catalog.client().get_constraints(table.dbName, table.tableName);
  if (all == hms::SQLAllTableConstraints()) return;
  report.add_section("# Constraints");
  add_primary_key(report, table, all.primaryKeys);
  add_constraints(report, "# Foreign Keys", table, all.foreignKeys);
  add_constraints(report, "# Unique Constraints", table, all.uniqueConstraints);
  add_constraints(report, "# Not Null Constraints", table, all.notNullConstraints);
  add_constraints(report, "# Default Constraints", table, all.defaultConstraints);
  add_constraints(report, "# Check Constraints", table, all.checkConstraints);
}

}  // namespace

void add_details(Context& context, Report& report, const hms::Table& table) {
  report.add_section("# Detailed Table Information");
  report.add_field("Database:", table.dbName);
  report.add_field("OwnerType:", principal_name(table.ownerType));
  report.add_field("Owner:", or_null(table.owner));
  report.add_field("CreateTime:", date_text(context, table.createTime));
  report.add_field("LastAccessTime:", date_text(context, table.lastAccessTime));
  report.add_field("Retention:", absl::StrCat(table.retention));
  if (!is_view(table)) report.add_field("Location:", masked_text(table.sd.location));
  report.add_field("Table Type:", table.tableType);
  report.add_parameters("Table Parameters:", table.parameters);
  add_storage(report, table.sd);
  if (is_view(table)) {
    report.add_section("# View Information");
    report.add_field("View Original Text:", table.viewOriginalText);
    report.add_field("View Expanded Text:", table.viewExpandedText);
    report.add_field("View Rewrite Enabled:", table.rewriteEnabled ? "Yes" : "No");
  } else if (!is_temporary(table)) {
    add_constraints(context, report, table);
  }
}

void add_details(Context& context, Report& report, const hms::Partition& partition) {
  report.add_section("# Detailed Partition Information");
  report.add_field("Partition Value:", java_list(partition.values));
  report.add_field("Database:", partition.dbName);
  report.add_field("Table:", partition.tableName);
  report.add_field("CreateTime:", date_text(context, partition.createTime));
  report.add_field("LastAccessTime:", date_text(context, partition.lastAccessTime));
  report.add_field("Location:", or_null(masked_text(partition.sd.location)));
  report.add_parameters("Partition Parameters:", partition.parameters);
  if (!partition.sd.location.empty()) add_storage(report, partition.sd);
}

}  // namespace skep::query::ddl
