#pragma once

#include <optional>
#include <orc/Type.hh>
#include <orc/Vector.hh>
#include <string>
#include <vector>

#include "query/formats/columnar.h"

namespace skep::query {

/// How the writer of a file counted time.
struct OrcClock {
  bool is_hybrid = false;
  /// Of a writer in Java, whose zones differ from liborc's before 1900. If it is set, liborc
  /// leaves timestamps in UTC.
  std::optional<TimeZone> java_zone;
  /// In which to show a `timestamp with local time zone`.
  TimeZone reader_zone;
};

std::vector<std::string> field_names(const orc::Type& structure);

/// Copies one of liborc's vectors, with its members, to a column of the table's type.
class OrcDecoder {
 public:
  /// `stored` is null for what the file lacks. It and the clock must outlive this.
  OrcDecoder(const orc::Type* stored, const Field& wanted, const OrcClock& clock);

  /// Rows of the vector, and where they go in the column.
  struct Rows {
    size_t from = 0;
    size_t to = 0;
    size_t count = 0;
  };

  /// From the member of `parent` that has the stored type.
  void copy_member(const orc::StructVectorBatch& parent, const orc::Type& parent_type,
                   Column& column, Rows rows) const;

 private:
  void copy(const orc::ColumnVectorBatch& vector, Column& column, Rows rows) const;
  void copy_primitives(const orc::ColumnVectorBatch& vector, Column& column, Rows rows) const;
  void copy_decimals(const orc::ColumnVectorBatch& vector, Column& column, Rows rows) const;
  template <class Get>
  void copy_each(const orc::ColumnVectorBatch& vector, Column& column, Rows rows,
                 const Get& get) const;
  [[nodiscard]] Int128 timestamp(std::int64_t seconds, std::int64_t nanos) const;

  const orc::Type* stored_;
  const OrcClock* clock_;
  std::optional<columnar::Conversion> conversion_;
  std::vector<OrcDecoder> members_;
};

/// Hive 0.11 recorded no scale.
inline constexpr int kScaleOfOldOrcDecimals = 18;

}  // namespace skep::query
