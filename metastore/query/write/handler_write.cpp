#include "query/write/handler_write.h"

#include "base/error.h"
#include "query/scan/scan.h"
#include "query/write/statistics.h"

namespace skep::query {
namespace {

/// A query that has given its first rows, and so has ended its reading of handlers' tables.
class StartedQuery {
 public:
  StartedQuery(Context& context, Plan plan, const std::vector<Slot>& slots) {
    if (plan.reads_handlers) {
      // A sort takes in all its rows before it gives one, and spills to disk.
      plan.sql = absl::StrCat("SELECT *, row_number() OVER () AS turn FROM (", plan.sql,
                              ") ORDER BY turn");
    }
    rows_ = converted_rows(context, plan, slots);
    batch_ = rows_->next();
  }

  void write_to(RowSink& sink) {
    for (; batch_.rows > 0; batch_ = rows_->next()) sink.write(batch_.columns, batch_.rows);
  }

 private:
  std::unique_ptr<Rows> rows_;
  Batch batch_;
};

/// Another engine would trust the counts. It is also where the catalog refuses a user who may not
/// change the table.
void announce_change(Context& context, const hms::Table& table) {
  hms::Table after = table;
  forget_counts(after.parameters);
  after.parameters.erase(kLastDdlTime);
  context.catalog.alter_table(table, std::move(after), kAsGiven);
}

}  // namespace

void insert_through_handlers(Context& context, std::span<const HandlerInsert> inserts) {
  std::vector<StartedQuery> queries;
  std::vector<std::unique_ptr<RowSink>> sinks;
  for (const HandlerInsert& insert : inserts) announce_change(context, insert.table);
  for (const HandlerInsert& insert : inserts)
    queries.emplace_back(context, insert.plan, insert.slots);
  for (const HandlerInsert& insert : inserts)
    sinks.push_back(insert.handler->write(insert.overwrites));
  for (size_t i = 0; i < sinks.size(); ++i) queries[i].write_to(*sinks[i]);
  for (const auto& sink : sinks) sink->finish();
}

void create_with_handler(Context& context, hms::Table table,
                         const std::function<void(const hms::Table&)>& store) {
  const std::unique_ptr<Handler> handler = find_handler(context, table);
  if (is_temporary(table) && !is_external(table.parameters)) {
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
  create_with_handler(context, std::move(table), [&](const hms::Table& made) {
    // First, since the catalog may refuse it, and rows cannot be taken back.
    context.catalog.create_table(made);
    const hms::Table stored = context.catalog.table({made.dbName, made.tableName});
    try {
      const HandlerInsert insert{.table = stored,
                                 .handler = find_handler(context, stored),
                                 .plan = plan,
                                 .slots = slots_for(table_columns(context, stored))};
      insert_through_handlers(context, {&insert, 1});
    } catch (const Error&) {
      context.catalog.drop_table(stored, {});
      throw;
    }
  });
}

void drop_with_handler(Context& context, const hms::Table& table) {
  if (!has_handler(table) || is_external(table.parameters)) return;
  try {
    find_handler(context, table)->drop();
  } catch (const Error& error) {
    context.notify(absl::StrCat("The rows of ", full_name(table),
                                " may still be on their server: ", error.what()));
  }
}

}  // namespace skep::query
