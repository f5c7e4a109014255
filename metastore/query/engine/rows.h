#pragma once

#include <memory>
#include <span>
#include <vector>

#include "query/engine/column.h"

namespace skep::query {

/// Up to `kBatchRows` rows. The fields that it was made for must outlive it.
class Batch {
 public:
  /// With no rows, as at the end of a result.
  Batch() = default;
  /// To be filled.
  explicit Batch(std::span<const Field> fields);
  /// Takes over the chunk.
  Batch(duckdb_data_chunk chunk, std::span<const Field> fields);

  std::vector<Column> columns;
  size_t rows = 0;

 private:
  std::shared_ptr<void> chunk_;
};

/// A result, read once from start to end.
class Rows {
 public:
  explicit Rows(std::vector<Field> fields) : fields_(std::move(fields)) {}
  virtual ~Rows() = default;

  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  /// One with no rows is the end.
  virtual Batch next() = 0;

  /// All that is left, for results known to be small.
  std::vector<Value::List> values();

 private:
  std::vector<Field> fields_;
};

std::unique_ptr<Rows> fixed_rows(std::vector<Field> fields, std::vector<Value::List> rows);

/// Fills columns from a file or another source.
class RowReader {
 public:
  virtual ~RowReader() = default;

  /// Sets the first rows of new columns, at most `kBatchRows`, and returns how many. Zero is the
  /// end. There may be no columns, when rows are only counted.
  virtual size_t read(std::span<Column> columns) = 0;
};

}  // namespace skep::query
