#pragma once

#include <parquet/file_reader.h>
#include <parquet/schema.h>

#include <memory>
#include <string>
#include <vector>

#include "query/formats/columnar.h"

namespace skep::query {

/// The Julian day of 1970-01-01, from which INT96 timestamps count.
inline constexpr std::int64_t kJulianDayOf1970 = 2'440'588;

/// How the writer of a file counted time.
struct ParquetClock {
  /// From what the file holds to what a clock showed.
  struct Rule {
    [[nodiscard]] Int128 local(Int128 stored) const;

    TimeZone zone;
    bool has_old_zones = false;
    bool is_hybrid = false;
  };

  Rule int96;
  Rule int64;  ///< For those that are marked as UTC.
  bool has_hybrid_dates = false;
};

std::unique_ptr<parquet::ParquetFileReader> open_parquet(const DataFile& file,
                                                         std::shared_ptr<InputFile> input);

ParquetClock clock_of(const parquet::FileMetaData& footer, const Layout& layout);

std::vector<std::string> field_names(const parquet::schema::GroupNode& group);

}  // namespace skep::query
