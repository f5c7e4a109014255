#include "base/error.h"
#include "model/location.h"
#include "query/write/conversion.h"
#include "query/write/file_series.h"
#include "query/write/statistics.h"
#include "query/write/table_write.h"
#include "query/write/write.h"

namespace skep::query {
namespace {

/// For a table that names none, the metastore has the last word.
std::string expected_location(Context& context, const hms::Table& table) {
  if (!table.sd.location.empty()) return table.sd.location;
  const hms::Database database = context.catalog.client().get_database(table.dbName);
  return child_location(
      database.managedLocationUri.empty() ? database.locationUri : database.managedLocationUri,
      table.tableName);
}

void copy_files(const Files& files, const Delivery& from, Delivery& to) {
  for (const DataFile& file : from.files) {
    const std::string copy = child_location(to.staged, base_name(file.location));
    to.files.push_back({copy, files.copy(file, copy)});
  }
}

/// For a table that had to be created first. What is in its directory is replaced, as in Hive.
void fill(Context& context, Publication& publication, const WriteLocks& locks,
          const hms::Table& table, Delivery delivery, std::int64_t rows) {
  std::deque<TableWrite> writes;
  writes.emplace_back(context, publication, table, WriteMode::kOverwrite)
      .adopt(std::move(delivery), rows);
  commit(context, publication, locks, writes);
}

hms::Table create(Context& context, Publication& publication, const hms::Table& table) {
  try {
    context.catalog.create_table(table);
    return context.catalog.table({table.dbName, table.tableName});
  } catch (const Error& error) {
    // The table may be there, and then needs its files.
    if (error.kind() == ErrorKind::kOutcomeUnknown || error.kind() == ErrorKind::kUnreachable)
      publication.keep();
    throw;
  }
}

}  // namespace

void create_table_as(Context& context, hms::Table table, const Plan& plan) {
  if (!table.sd.location.empty() && !context.files.data_files(table.sd.location).empty()) {
    fail(ErrorKind::kInvalidInput, "CREATE TABLE AS SELECT cannot create a table in ",
         table.sd.location, ", which is not empty");
  }
  if (is_temporary(table) && table.sd.location.empty())
    table.sd.__set_location(context.catalog.new_temporary_location());
  const Layout layout = writable_layout(context, table, table.sd);
  if (layout.columns.size() != plan.columns.size()) {
    fail(ErrorKind::kInvalidInput, "The format of ", full_name(table), " has ",
         layout.columns.size(), " columns, but the query has ", plan.columns.size());
  }
  const Target subject{table.dbName, table.tableName};
  const WriteLocks locks(context,
                         is_temporary(table) ? std::vector<Target>() : std::vector{subject});
  Publication publication(context);
  const std::string expected = expected_location(context, table);
  Delivery delivery = publication.stage(expected, expected, subject);
  FilePolicy policy(context.settings);
  const std::int64_t rows =
      FileSeries(context.files, policy, layout, delivery, policy.tag)
          .write_all(*converted_rows(context, plan, slots_for(layout.columns)));

  locks.confirm();
  check_may_change(context, {expected});
  const bool is_free = context.files.type_of(expected) == FileSystem::Type::kMissing;
  if (is_free) {
    publication.publish({&delivery});
    set_counts(table.parameters, delivery.files, rows);
  }
  table = create(context, publication, table);
  const bool is_as_expected = canonical_location(table.sd.location) == canonical_location(expected);
  try {
    if (!is_as_expected) {
      publication.undo();
      const Delivery first =
          std::exchange(delivery, publication.stage(table.sd.location, table.sd.location, subject));
      copy_files(context.files, first, delivery);
    }
    if (!is_free || !is_as_expected)
      fill(context, publication, locks, table, std::move(delivery), rows);
  } catch (const Error&) {
    context.catalog.drop_table(table, {.delete_data = false});
    throw;
  }
  publication.keep();
}

}  // namespace skep::query
