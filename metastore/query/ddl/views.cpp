#include <absl/strings/str_join.h>

#include <algorithm>

#include "model/column_type.h"
#include "query/context/storage.h"
#include "query/ddl/definitions.h"
#include "query/ddl/statements.h"
#include "query/plan/plan.h"

namespace skep::query::ddl {
namespace {

using IfExists = ast::CreateView::IfExists;

/// Puts the query inside one that gives its columns the names in the view's list.
void rename_columns(const ast::CreateView& create, hms::Table& view) {
  Columns& columns = view.sd.cols;
  if (create.columns.size() != columns.size()) {
    fail_at(create.name.place, ErrorKind::kInvalidInput, "The view names ", create.columns.size(),
            " columns, but its query gives ", columns.size());
  }
  std::vector<std::string> items;
  for (size_t i = 0; const ast::ColumnDefinition& given : create.columns) {
    hms::FieldSchema& column = columns[i++];
    items.push_back(absl::StrCat(quoted_name(column.name), " AS ", quoted_name(given.name)));
    column.name = given.name;
    if (given.comment) column.__set_comment(*given.comment);
  }
  view.viewExpandedText = absl::StrCat("SELECT ", absl::StrJoin(items, ", "), " FROM (",
                                       view.viewExpandedText, ") ", quoted_name(view.tableName));
}

/// A view's keys are its last columns.
void split_off_keys(const ast::CreateView& create, hms::Table& view) {
  Columns& columns = view.sd.cols;
  if (create.keys.size() >= columns.size()) {
    fail_at(create.name.place, ErrorKind::kInvalidInput,
            "A view needs at least one column that is not a partition column");
  }
  const auto first = columns.end() - static_cast<std::ptrdiff_t>(create.keys.size());
  view.partitionKeys.assign(first, columns.end());
  columns.erase(first, columns.end());
  if (column_names(view.partitionKeys) != create.keys) {
    fail_at(create.name.place, ErrorKind::kInvalidInput,
            "PARTITIONED ON must name the view's last columns, in order");
  }
}

void define(Context& context, const ast::CreateView& create, hms::Table& view) {
  const ViewDefinition definition =
      define_view(context, *create.query, create.statement, full_name(view));
  view.__set_viewOriginalText(create.query_text);
  view.__set_viewExpandedText(definition.expanded_text);
  view.sd.cols.clear();
  for (const Field& column : definition.columns) view.sd.cols.push_back(stored_column(column));
  check_names(view.sd.cols, {});
  if (!create.columns.empty()) rename_columns(create, view);
  split_off_keys(create, view);
  check_names(view.sd.cols, view.partitionKeys);
  put_all(view.parameters, create.properties);
  if (create.comment) view.parameters[kComment] = *create.comment;
}

hms::Table new_view(Context& context, const ast::TableName& name) {
  hms::Table view = new_table(context, name);
  view.tableType = table_type::kView;
  view.__set_sd(new_storage({}, {}, context.settings));
  view.sd.serdeInfo = {};
  return view;
}

void replace(Context& context, const ast::CreateView& create, const hms::Table& before) {
  if (!is_view(before)) {
    fail_at(create.name.place, ErrorKind::kInvalidOperation, full_name(before),
            " is a table, which a view cannot replace");
  }
  hms::Table view = before;
  define(context, create, view);
  view.parameters.erase(kLastDdlTime);
  if (view.partitionKeys != before.partitionKeys && !before.partitionKeys.empty() &&
      !context.catalog.client().partition_names(before.dbName, before.tableName).empty()) {
    fail(ErrorKind::kInvalidOperation, "View ", full_name(before),
         " has partitions, so its partition columns cannot change");
  }
  context.catalog.alter_table(before, std::move(view));
}

}  // namespace

void run(Context& context, const ast::CreateView& create) {
  const std::optional<hms::Table> before = create.if_exists == IfExists::kAlter
                                               ? context.catalog.table(create.name)
                                               : context.catalog.find_table(create.name);
  if (!before) {
    hms::Table view = new_view(context, create.name);
    define(context, create, view);
    context.catalog.create_table(std::move(view));
  } else if (create.if_exists == IfExists::kFail) {
    fail(ErrorKind::kAlreadyExists, "Table ", full_name(*before), " already exists");
  } else if (create.if_exists != IfExists::kKeep) {
    replace(context, create, *before);
  }
}

}  // namespace skep::query::ddl
