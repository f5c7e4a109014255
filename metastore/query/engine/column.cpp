#include "query/engine/column.h"

namespace skep::query {
namespace {

/// DuckDB holds a decimal in the narrowest integer that has room for it.
size_t wide_width(const Type& type) {
  if (type.kind != Kind::kDecimal || type.precision > 18) return 16;
  if (type.precision > 9) return 8;
  return type.precision > 4 ? 4 : 2;
}

}  // namespace

Column::Column(duckdb_vector vector, const Type& type)
    : vector_(vector),
      type_(&type),
      data_(duckdb_vector_get_data(vector)),
      validity_(duckdb_vector_get_validity(vector)),
      width_(wide_width(type)) {}

void Column::set_null(size_t row) {
  if (validity_ == nullptr) {
    duckdb_vector_ensure_validity_writable(vector_);
    validity_ = duckdb_vector_get_validity(vector_);
  }
  validity_[row / 64] &= ~(std::uint64_t{1} << (row % 64));
  if (type_->is_primitive()) return;
  if (type_->kind != Kind::kStruct) {
    data<duckdb_list_entry>()[row] = {};
    return;
  }
  // DuckDB reads a field without looking at its struct.
  for (size_t i = 0; i < type_->fields.size(); ++i) field(i).set_null(row);
}

Value Column::value(size_t row) const {
  if (is_null(row)) return {};
  switch (type_->kind) {
    case Kind::kVoid:
    case Kind::kOpaque:
      return {};
    case Kind::kBoolean:
      return {get<bool>(row)};
    case Kind::kTinyint:
      return {std::int64_t{get<std::int8_t>(row)}};
    case Kind::kSmallint:
      return {std::int64_t{get<std::int16_t>(row)}};
    case Kind::kInt:
    case Kind::kDate:
    case Kind::kYearMonth:
      return {std::int64_t{get<std::int32_t>(row)}};
    case Kind::kBigint:
      return {get<std::int64_t>(row)};
    case Kind::kFloat:
      return {double{get<float>(row)}};
    case Kind::kDouble:
      return {get<double>(row)};
    case Kind::kDecimal:
    case Kind::kTimestamp:
    case Kind::kDayTime:
      return {get<Int128>(row)};
    case Kind::kString:
    case Kind::kChar:
    case Kind::kVarchar:
    case Kind::kBinary:
      return {std::string(get<std::string_view>(row))};
    case Kind::kStruct: {
      Value::List members(type_->fields.size());
      for (size_t i = 0; i < members.size(); ++i) members[i] = field(i).value(row);
      return {std::move(members)};
    }
    case Kind::kArray:
    case Kind::kMap:
      break;
  }
  const auto [first, count] = range(row);
  const Column all = elements();
  Value::List items(count);
  for (size_t i = 0; i < count; ++i) items[i] = all.value(first + i);
  return {std::move(items)};
}

void Column::set_value(size_t row, const Value& value) {
  switch (value.is_null() ? Kind::kVoid : type_->kind) {
    case Kind::kVoid:
    case Kind::kOpaque:
      set_null(row);
      break;
    case Kind::kBoolean:
      set<bool>(row, value.boolean());
      break;
    case Kind::kTinyint:
      set<std::int8_t>(row, static_cast<std::int8_t>(value.integer()));
      break;
    case Kind::kSmallint:
      set<std::int16_t>(row, static_cast<std::int16_t>(value.integer()));
      break;
    case Kind::kInt:
    case Kind::kDate:
    case Kind::kYearMonth:
      set<std::int32_t>(row, static_cast<std::int32_t>(value.integer()));
      break;
    case Kind::kBigint:
      set<std::int64_t>(row, value.integer());
      break;
    case Kind::kFloat:
      set<float>(row, static_cast<float>(value.real()));
      break;
    case Kind::kDouble:
      set<double>(row, value.real());
      break;
    case Kind::kDecimal:
    case Kind::kTimestamp:
    case Kind::kDayTime:
      set<Int128>(row, value.wide());
      break;
    case Kind::kString:
    case Kind::kChar:
    case Kind::kVarchar:
    case Kind::kBinary:
      set<std::string_view>(row, value.text());
      break;
    case Kind::kStruct:
      for (size_t i = 0; i < type_->fields.size(); ++i) field(i).set_value(row, value.list().at(i));
      break;
    case Kind::kArray:
    case Kind::kMap: {
      size_t next = add_elements(row, value.list().size()).first;
      Column all = elements();
      for (const Value& item : value.list()) all.set_value(next++, item);
    }
  }
}

Column Column::field(size_t index) const {
  return {duckdb_struct_vector_get_child(vector_, index), type_->fields[index].type};
}

Column Column::elements() const {
  return {duckdb_list_vector_get_child(vector_), type_->element()};
}

Column::Range Column::range(size_t row) const {
  const duckdb_list_entry& entry = data<duckdb_list_entry>()[row];
  return {entry.offset, entry.length};
}

Column::Range Column::add_elements(size_t row, size_t count) {
  const size_t first = duckdb_list_vector_get_size(vector_);
  if (duckdb_list_vector_reserve(vector_, first + count) != DuckDBSuccess) throw std::bad_alloc();
  duckdb_list_vector_set_size(vector_, first + count);
  data<duckdb_list_entry>()[row] = {first, count};
  return {first, count};
}

}  // namespace skep::query
