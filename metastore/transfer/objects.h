#pragma once

#include <skep/hms/objects_types.h>

#include <map>
#include <string>
#include <vector>

#include "catalog/adoption.h"
#include "model/constraints.h"

// What a transfer carries, where the protocol has no struct for it.
namespace skep::transfer {

/// The most partitions, or other objects, in one call.
inline constexpr size_t kBatchSize = 1000;

using Names = std::vector<std::string>;

/// Objects by the names that the report gives them. Two sides' objects are paired by these.
template <class Object>
using Named = std::map<std::string, Object>;

/// They travel together, because without its write ids a table would show the wrong rows.
struct TableState {
  bool operator==(const TableState&) const = default;

  [[nodiscard]] TableName name() const {
    return {definition.dbName, definition.tableName, definition.catName};
  }

  [[nodiscard]] Names column_names() const {
    Names names;
    for (const hms::FieldSchema& column : definition.sd.cols) names.push_back(column.name);
    return names;
  }

  hms::Table definition;
  catalog::WriteHistory writes;
  std::vector<std::int64_t> open_write_ids;  ///< They are among the invalid ones.
};

/// The statistics of one column, for one engine.
struct Statistic {
  bool operator==(const Statistic&) const = default;

  std::string partition;  ///< Empty for the table's own.
  std::string engine;
  hms::ColumnStatisticsObj column;
};

/// Something that the source holds and Skep has no place for.
struct Leftover {
  std::string kind;
  std::string name;
};

}  // namespace skep::transfer
