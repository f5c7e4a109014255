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

/// Files that are at a table's default place before it is are replaced, as in Hive.
void publish_to(Context& context, Publication& publication, const hms::Table& table,
                Delivery& delivery) {
  check_may_clear(context, {{delivery.target, {table.dbName, table.tableName}}});
  delivery.replaces = true;
  publication.publish({&delivery});
}

void copy_files(const Files& files, const Delivery& from, Delivery& to) {
  for (const DataFile& file : from.files) {
    to.files.push_back({child_location(to.staged, base_name(file.location)), file.size});
    copy_file(files, file, to.files.back().location);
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
  std::optional<Publication> publication(std::in_place, context);
  const std::string expected = expected_location(context, table);
  Delivery delivery = publication->stage(expected, expected, subject);
  FilePolicy policy(context.settings);
  const std::int64_t rows =
      FileSeries(context.files, policy, layout, delivery, policy.tag)
          .write_all(*converted_rows(context, plan, slots_for(layout.columns)));

  context.catalog.create_table(table);
  table = context.catalog.table({table.dbName, table.tableName});
  try {
    if (canonical_location(table.sd.location) != canonical_location(expected)) {
      const Delivery first = std::exchange(
          delivery, publication->stage(table.sd.location, table.sd.location, subject));
      copy_files(context.files, first, delivery);
    }
    hms::Table after = table;
    if (forget_counts(after.parameters)) context.catalog.alter_table(table, after, kAsGiven);
    publish_to(context, *publication, table, delivery);
    set_counts(after.parameters, delivery.files, rows);
    context.catalog.alter_table(table, after, kAsGiven);
    publication->keep();
  } catch (const Error&) {
    publication.reset();
    context.catalog.drop_table(table, {.delete_data = false});
    throw;
  }
}

}  // namespace skep::query
