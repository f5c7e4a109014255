#include "query/functions/collections/generators.h"

#include "base/error.h"
#include "query/functions/coercion.h"
#include "query/functions/collections/constructors.h"
#include "query/functions/kernels.h"

namespace skep::query {
namespace {

Term rows_of(const Call& call, std::vector<Field> columns, std::string_view sql) {
  const Type rows = Type::array(Type::structure(std::move(columns)));
  return native_function(call, rows, sql_cast(sql, rows));
}

std::string column_name(size_t index) { return absl::StrCat("col", index); }

Term explode(const Call& call) {
  call.expect(1);
  const Term& all = call.arguments[0];
  if (all.type.kind == Kind::kMap) {
    return rows_of(call, {{"key", all.type.key()}, {"value", all.type.value()}},
                   absl::StrCat("list_transform(map_entries(", all.sql,
                                "), lambda item: {f0: item['key'], f1: item['value']})"));
  }
  if (all.type.kind != Kind::kArray) call.wrong_type(0, "an array or a map");
  return rows_of(call, {{"col", all.type.element()}},
                 absl::StrCat("list_transform(", all.sql, ", lambda item: {f0: item})"));
}

Term explode_with_positions(const Call& call) {
  call.expect(1);
  const Term& all = call.arguments[0];
  if (all.type.kind != Kind::kArray) call.wrong_type(0, "an array");
  return rows_of(
      call, {{"pos", Kind::kInt}, {"val", all.type.element()}},
      absl::StrCat("list_transform(", all.sql, ", lambda item, place: {f0: place - 1, f1: item})"));
}

Term inline_structs(const Call& call) {
  call.expect(1);
  const Type& type = call.arguments[0].type;
  if (type.kind != Kind::kArray || type.element().kind != Kind::kStruct) {
    call.wrong_type(0, "an array of structs");
  }
  return call.arguments[0];
}

// A column's values must all be of one type, or bare nulls.
std::vector<Field> stacked_columns(const Call& call, size_t width) {
  std::vector<Field> columns(width);
  for (size_t i = 1; i < call.arguments.size(); ++i) {
    const Type& type = call.arguments[i].type;
    Field& column = columns[(i - 1) % width];
    column.name = column_name((i - 1) % width);
    if (column.type.kind == Kind::kVoid) column.type = type;
    if (type.kind != Kind::kVoid && type != column.type) call.wrong_type(i, column.type.name());
  }
  return columns;
}

Term stack(const Call& call) {
  call.expect(2, SIZE_MAX);
  const Value count = call.constant(0, Kind::kInt);
  if (count.is_null() || count.integer() < 1) call.wrong_type(0, "a positive number of rows");
  const auto height = static_cast<size_t>(count.integer());
  const size_t width = (call.arguments.size() - 2) / height + 1;
  const std::vector<Field> columns = stacked_columns(call, width);

  std::vector<std::string> rows;
  for (size_t next = 1; next < call.arguments.size();) {
    std::vector<std::string> row;
    for (const Field& column : columns) {
      const Term value =
          next < call.arguments.size() ? call.arguments[next++] : literal({}, Kind::kVoid);
      row.push_back(cast(call.environment, value, column.type).sql);
    }
    rows.push_back(sql_struct(row));
  }
  return rows_of(call, columns,
                 absl::StrCat("list_resize([", absl::StrJoin(rows, ", "), "], ", height, ")"));
}

Term replicate_rows(const Call& call) {
  call.expect(2, SIZE_MAX);
  if (call.arguments[0].type.kind != Kind::kBigint) call.wrong_type(0, "a bigint");
  std::vector<Field> columns;
  columns.reserve(call.arguments.size());
  for (const Term& argument : call.arguments) {
    columns.push_back({column_name(columns.size()), argument.type});
  }
  return rows_of(call, std::move(columns),
                 absl::StrCat("repeat([", sql_struct(sql_of(call.arguments)), "], greatest(",
                              call.arguments[0].sql, ", 0))"));
}

}  // namespace

std::vector<Function> generator_functions() {
  constexpr auto kRole = Function::Role::kGenerator;
  return {
      {"explode", "explode(array | map) - A row for each element or entry.", explode, kRole},
      {"posexplode", "posexplode(array) - A row for each element, with its position from 0.",
       explode_with_positions, kRole},
      {"inline", "inline(array) - A row for each struct, with a column for each field.",
       inline_structs, kRole},
      {"stack", "stack(n, value, ...) - The values, laid out in n rows.", stack, kRole},
      {"replicate_rows", "replicate_rows(n, value, ...) - The arguments as a row, n times.",
       replicate_rows, kRole},
  };
}

}  // namespace skep::query
