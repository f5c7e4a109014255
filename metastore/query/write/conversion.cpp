#include "query/write/conversion.h"

#include <absl/strings/str_join.h>

#include "base/error.h"
#include "query/engine/sql_text.h"
#include "query/functions/coercion.h"

namespace skep::query {
namespace {

Term converted(Context& context, const Plan& plan, const Slot& slot) {
  const Type& type = slot.field.type;
  if (!slot.source) return literal({}, type);
  Term term{plan.columns[*slot.source].type, sql_field(*slot.source)};
  // Hive names a partition by the value's own text, which is not always that of its cast.
  if (slot.is_key && type.kind == Kind::kString && term.type.kind == Kind::kBoolean) return term;
  try {
    return cast(context.environment, term, type);
  } catch (const Error& error) {
    fail(error.kind(), "Cannot convert column ", slot.field.name, " from ", term.type.name(),
         " to ", type.name(), ": ", error.what());
  }
}

class CheckedRows final : public Rows {
 public:
  CheckedRows(std::unique_ptr<Rows> rows, std::vector<size_t> not_null)
      : Rows(rows->fields()), rows_(std::move(rows)), not_null_(std::move(not_null)) {}

  Batch next() override {
    Batch batch = rows_->next();
    for (const size_t column : not_null_) {
      for (size_t row = 0; row < batch.rows; ++row) {
        if (!batch.columns[column].is_null(row)) continue;
        fail(ErrorKind::kInvalidInput, "The NOT NULL constraint on column ", fields()[column].name,
             " is violated");
      }
    }
    return batch;
  }

 private:
  std::unique_ptr<Rows> rows_;
  std::vector<size_t> not_null_;
};

}  // namespace

std::vector<Slot> slots_for(const std::vector<Field>& columns) {
  std::vector<Slot> slots;
  slots.reserve(columns.size());
  for (const Field& column : columns) slots.push_back({column, slots.size()});
  return slots;
}

std::unique_ptr<Rows> converted_rows(Context& context, const Plan& plan,
                                     const std::vector<Slot>& slots) {
  std::vector<Field> fields;
  std::vector<std::string> items;
  std::vector<std::string> order;
  std::vector<size_t> not_null;
  for (const Slot& slot : slots) {
    const Term term = converted(context, plan, slot);
    if (slot.refuses_null) not_null.push_back(items.size());
    items.push_back(absl::StrCat(term.sql, " AS c", items.size()));
    fields.push_back({slot.field.name, term.type});
    if (slot.is_key) order.push_back(absl::StrCat(items.size(), " NULLS FIRST"));
  }
  std::string sql = absl::StrCat("SELECT ", absl::StrJoin(items, ", "), " FROM (");
  if (order.empty()) {
    absl::StrAppend(&sql, plan.sql, ")");
  } else {
    // The sort spills to disk, and lets one file be open at a time.
    absl::StrAppend(&sql, "SELECT *, row_number() OVER () AS arrival FROM (", plan.sql,
                    ")) ORDER BY ", absl::StrJoin(order, ", "), ", arrival");
  }
  return std::make_unique<CheckedRows>(context.environment.execution.run(sql, std::move(fields)),
                                       std::move(not_null));
}

}  // namespace skep::query
