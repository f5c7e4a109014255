#include "query/engine/rows.h"

#include <algorithm>

#include "query/engine/handles.h"

namespace skep::query {
namespace {

duckdb_data_chunk new_chunk(std::span<const Field> fields) {
  std::vector<LogicalType> owners;
  std::vector<duckdb_logical_type> types;
  for (const Field& field : fields)
    types.push_back(owners.emplace_back(logical_type(field.type)).get());
  return duckdb_create_data_chunk(types.data(), types.size());
}

class FixedRows : public Rows {
 public:
  FixedRows(std::vector<Field> fields, std::vector<Value::List> rows)
      : Rows(std::move(fields)), rows_(std::move(rows)) {}

  Batch next() override {
    if (next_ == rows_.size()) return {};
    Batch batch(fields());
    for (; batch.rows < kBatchRows && next_ < rows_.size(); ++batch.rows, ++next_) {
      for (size_t i = 0; i < batch.columns.size(); ++i)
        batch.columns[i].set_value(batch.rows, rows_[next_].at(i));
    }
    return batch;
  }

 private:
  std::vector<Value::List> rows_;
  size_t next_ = 0;
};

}  // namespace

Batch::Batch(std::span<const Field> fields) : Batch(new_chunk(fields), fields) {}

Batch::Batch(duckdb_data_chunk chunk, std::span<const Field> fields)
    : rows(duckdb_data_chunk_get_size(chunk)),
      chunk_(chunk, Destroy<duckdb_data_chunk, duckdb_destroy_data_chunk>()) {
  for (const Field& field : fields)
    columns.emplace_back(duckdb_data_chunk_get_vector(chunk, columns.size()), field.type);
}

std::vector<Value::List> Rows::values() {
  std::vector<Value::List> all;
  for (Batch batch = next(); batch.rows > 0; batch = next()) {
    for (size_t row = 0; row < batch.rows; ++row) {
      Value::List& values = all.emplace_back();
      for (const Column& column : batch.columns) values.push_back(column.value(row));
    }
  }
  return all;
}

std::unique_ptr<Rows> fixed_rows(std::vector<Field> fields, std::vector<Value::List> rows) {
  return std::make_unique<FixedRows>(std::move(fields), std::move(rows));
}

}  // namespace skep::query
