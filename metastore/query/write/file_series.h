#pragma once

#include <memory>
#include <span>
#include <string>

#include "query/formats/format.h"
#include "query/write/publication.h"

namespace skep::query {

/// What the files of one statement share.
class FilePolicy {
 public:
  explicit FilePolicy(const QuerySettings& settings);

  /// At which a file ends, whatever `hive.merge.*` turns on.
  [[nodiscard]] static std::int64_t merged_size(const QuerySettings& settings);

  /// Throws if that makes too many.
  void count_file();

  std::int64_t size;  ///< At which another file is begun.
  /// In the names of a table's files, so that a reader never takes a new file for an old one.
  std::string tag;

 private:
  Limit most_files_;
  std::int64_t files_ = 0;
};

/// Writes rows to the staging directory of a delivery, in files of about the size asked for.
class FileSeries {
 public:
  FileSeries(const Files& files, FilePolicy& policy, Layout layout, Delivery& delivery,
             std::string tag);
  FileSeries(const FileSeries&) = delete;
  FileSeries& operator=(const FileSeries&) = delete;
  ~FileSeries() = default;

  void write(std::span<const Column> columns, size_t first, size_t count);
  /// Returns how many rows there were.
  std::int64_t write_all(Rows& rows);
  void end_file();

 private:
  const Files& files_;
  FilePolicy& policy_;
  Layout layout_;
  Delivery& delivery_;
  std::string tag_;
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<RowWriter> writer_;
};

}  // namespace skep::query
