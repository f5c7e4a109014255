#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "query/formats/parquet/leaf.h"

namespace skep::query {

/// Puts one of a table's columns together from the leaves that a file stores it in.
class ParquetAssembler {
 public:
  /// `stored` is null for a column that the file lacks. The schema and the clock must outlive this.
  ParquetAssembler(const parquet::SchemaDescriptor& schema, const parquet::schema::Node* stored,
                   const Field& wanted, const ParquetClock& clock, bool by_position);

  void start(parquet::RowGroupReader& group);
  void read(Column& column, size_t rows);

 private:
  class Builder;

  /// A column, or something in one. One that has no leaves is always null.
  struct Part {
    [[nodiscard]] Value take() const;

    enum class Shape : std::uint8_t { kPrimitive, kList, kStruct };
    Shape shape = Shape::kPrimitive;
    int definition = 0;  ///< From this level on it is not null. A list has elements from the next.
    int depth = 0;       ///< Of a list, among lists.
    std::optional<Type> key;  ///< Of a list that is a map.
    std::vector<Part> members;
    std::vector<ParquetLeaf*> leaves;
  };

  std::vector<std::unique_ptr<ParquetLeaf>> leaves_;
  Part root_;
};

}  // namespace skep::query
