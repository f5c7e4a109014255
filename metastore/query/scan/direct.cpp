#include "query/scan/direct.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/text.h"
#include "query/engine/sql_text.h"
#include "query/formats/parquet/parquet.h"

namespace skep::query {
namespace {

/// Smaller files are read in less time than it takes to look at their footers twice.
constexpr std::int64_t kLeastAverageBytes = 256 << 10;

/// Nothing if one is not local Parquet, or DuckDB would take its path for a pattern.
std::optional<std::vector<std::string>> quoted_paths(const TableScan& scan) {
  std::vector<std::string> paths;
  std::int64_t bytes = 0;
  for (const TablePart& part : scan.parts) {
    for (const DataFile& file : part.files) {
      if (part.layout->format != &parquet_format()) return std::nullopt;
      const std::optional<std::string> path = Files::local_path(file.location);
      if (!path || !path->starts_with('/') || path->find_first_of("*?[\\") != std::string::npos ||
          !is_utf8(*path)) {
        return std::nullopt;
      }
      paths.push_back(sql_string(*path));
      bytes += file.size;
    }
  }
  if (paths.empty() || bytes / std::ssize(paths) < kLeastAverageBytes) return std::nullopt;
  return paths;
}

/// The names of the outputs that are stored, if they are plain and the same in every file.
std::optional<std::vector<std::string>> common_columns(const TableScan& scan, const Files& files) {
  std::vector<size_t> wanted = scan.indexes;
  std::erase_if(wanted, [&](size_t index) { return index >= scan.stored_columns; });
  std::optional<std::vector<std::string>> common;
  for (const TablePart& part : scan.parts) {
    for (const DataFile& file : part.files) {
      auto columns = plain_parquet_columns(*part.layout, file, files.open(file), wanted);
      if (!columns || (common && columns != common)) return std::nullopt;
      common = std::move(columns);
    }
  }
  return common;
}

/// An output that has one value for each file.
std::string per_file(const TableScan& scan, size_t output) {
  std::vector<std::string> values;
  for (const TablePart& part : scan.parts) {
    for (const DataFile& file : part.files) {
      values.push_back(sql_literal(scan.constant(output, part, file), scan.outputs[output].type));
    }
  }
  if (std::ranges::count(values, values.front()) == std::ssize(values)) return values.front();
  return absl::StrCat("[", absl::StrJoin(values, ", "), "][CAST(files.file_index AS BIGINT) + 1]");
}

}  // namespace

std::optional<ScanSource> direct_parquet(const TableScan& scan, const Files& files) {
  const auto paths = quoted_paths(scan);
  const auto columns = paths ? common_columns(scan, files) : std::nullopt;
  if (!columns) return std::nullopt;

  ScanSource relation;
  auto column = columns->begin();
  for (size_t output = 0; output < scan.outputs.size(); ++output) {
    relation.outputs.push_back(scan.is_stored(output) ? "files." + sql_name(*column++)
                                                      : per_file(scan, output));
  }
  // The least and greatest values in a footer leave out NaN, which a filter may want.
  relation.from = absl::StrCat("read_parquet([", absl::StrJoin(*paths, ", "),
                               "], hive_partitioning = false, can_have_nan = true) AS files");
  return relation;
}

}  // namespace skep::query
