#pragma once

#include <memory>
#include <vector>

#include "query/formats/parquet/file.h"

namespace skep::query {

/// The type that a column of a file has when it is read as `wanted`. Opaque if Hive has none.
Type stored_type(const parquet::ColumnDescriptor& column, const Type& wanted);

/// Reads one primitive column of a file, in the table's type. It has an entry for each value, and
/// for each null or empty thing that holds none; the entry's two levels say which, and where.
class ParquetLeaf {
 public:
  /// The schema and the clock must outlive it.
  static std::unique_ptr<ParquetLeaf> make(const parquet::SchemaDescriptor& schema, int index,
                                           const Field& wanted, const ParquetClock& clock);
  virtual ~ParquetLeaf() = default;

  virtual void start(parquet::RowGroupReader& group) = 0;

  /// For a column that is not nested.
  virtual void read(Column& column, size_t rows) = 0;

  /// How many of the optional or repeated things on the next entry's path are there.
  int definition() {
    need_entry();
    return definitions_[next_];
  }
  /// Whether the next entry starts another element of the list at that depth.
  bool repeats(int depth) { return has_entry() && repetitions_[next_] == depth; }
  /// Passes the next entry. Null if it has no value.
  virtual Value take() = 0;

 protected:
  /// Replaces the entries with the next ones. Returns how many.
  virtual size_t fill() = 0;

  bool has_entry() {
    if (next_ < count_) return true;
    next_ = 0;
    count_ = fill();
    return count_ > 0;
  }
  void need_entry() {
    if (!has_entry()) fail(ErrorKind::kFailed, "a column has fewer rows than its row group");
  }

  std::vector<std::int16_t> definitions_ = std::vector<std::int16_t>(kBatchRows);
  std::vector<std::int16_t> repetitions_ = std::vector<std::int16_t>(kBatchRows);
  size_t next_ = 0;
  size_t count_ = 0;
};

}  // namespace skep::query
