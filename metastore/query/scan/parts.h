#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "query/formats/format.h"
#include "query/scan/scan.h"

namespace skep::query {

/// A partition, or all of a table that has none.
struct TablePart {
  /// Shared by the parts that are stored alike. Its columns match the table's by position.
  std::shared_ptr<const Layout> layout;
  Value::List keys;
  std::vector<DataFile> files;  ///< None is empty.
};

/// What there is to read, and what is wanted of it.
struct TableScan {
  /// The index of an output that is always null.
  static constexpr size_t kNoColumn = std::numeric_limits<size_t>::max();

  /// The value of an output that is not stored in the files.
  [[nodiscard]] Value constant(size_t output, const TablePart& part, const DataFile& file) const;
  [[nodiscard]] bool is_stored(size_t output) const { return indexes[output] < stored_columns; }

  std::vector<Field> outputs;
  std::vector<size_t> indexes;  ///< Of each output, as in `ScanRequest`.
  size_t stored_columns = 0;
  std::vector<TablePart> parts;
};

/// Lists the files. Throws if they, or the outputs, cannot be read.
TableScan prepare_scan(Context& context, const ScanRequest& request);

}  // namespace skep::query
