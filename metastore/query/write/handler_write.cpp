#include "query/write/handler_write.h"

#include "base/error.h"
#include "query/handlers/definition.h"
#include "query/scan/scan.h"
#include "query/write/statistics.h"

namespace skep::query {
namespace {

void write_rows(Context& context, const HandlerInsert& insert, RowSink& sink) {
  const std::unique_ptr<Rows> rows = converted_rows(context, insert.plan, insert.slots);
  for (Batch batch = rows->next(); batch.rows > 0; batch = rows->next())
    sink.write(batch.columns, batch.rows);
}

/// Another engine would trust the counts. It is also where the catalog refuses a user who may not
/// change the table.
void announce_change(Context& context, const hms::Table& table) {
  hms::Table after = table;
  forget_counts(after.parameters);
  after.parameters.erase(kLastDdlTime);
  context.catalog.alter_table(table, std::move(after), kAsGiven);
}

}  // namespace

void insert_through_handlers(Context& context, std::span<const HandlerInsert> inserts,
                             const std::function<void()>& commit_files) {
  std::vector<std::unique_ptr<RowSink>> sinks;
  for (const HandlerInsert& insert : inserts) announce_change(context, insert.table);
  for (const HandlerInsert& insert : inserts)
    sinks.push_back(insert.handler->write(insert.overwrites));
  // A sink sends nothing before `finish`, so no query sees the statement's own rows.
  for (size_t i = 0; i < sinks.size(); ++i) write_rows(context, inserts[i], *sinks[i]);
  std::string written;
  try {
    for (size_t i = 0; i < sinks.size(); ++i) {
      context.environment.execution.check_cancelled();
      sinks[i]->finish();
      absl::StrAppend(&written, ". The rows for ", full_name(inserts[i].table), " were written");
    }
    commit_files();
  } catch (const Error& error) {
    if (written.empty()) throw;
    fail(ErrorKind::kOutcomeUnknown, error.what(), written);
  }
}

void create_with_handler(Context& context, hms::Table table,
                         const std::function<void(const hms::Table&)>& store) {
  const std::unique_ptr<Handler> handler = find_handler(context, table);
  if (is_temporary(table) && !has_external_rows(table)) {
    fail(ErrorKind::kUnsupported,
         "A temporary table with a storage handler is not supported unless it is EXTERNAL");
  }
  handler->create();
  handler->record(table.parameters);
  try {
    store(table);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kOutcomeUnknown) drop_with_handler(context, table);
    throw;
  }
}

void create_with_handler_as(Context& context, hms::Table table, const Plan& plan) {
  // First, since the catalog may refuse it, and rows cannot be taken back.
  hms::Table stored;
  create_with_handler(context, std::move(table), [&](const hms::Table& made) {
    context.catalog.create_table(made);
    stored = context.catalog.table({made.dbName, made.tableName});
  });
  try {
    const HandlerInsert insert{.table = stored,
                               .handler = find_handler(context, stored),
                               .plan = plan,
                               .slots = slots_for(table_columns(context, stored))};
    insert_through_handlers(context, {&insert, 1}, [] {});
  } catch (const Error&) {
    context.catalog.drop_table(stored, {});
    drop_with_handler(context, stored);
    throw;
  }
}

void drop_with_handler(Context& context, const hms::Table& table) {
  if (!has_handler(table) || has_external_rows(table)) return;
  try {
    find_handler(context, table)->drop();
  } catch (const Error& error) {
    context.notify(absl::StrCat("The rows of ", full_name(table),
                                " may still be on their server: ", error.what()));
  }
}

}  // namespace skep::query
