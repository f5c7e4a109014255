#include "query/write/file_series.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "model/location.h"
#include "query/write/process.h"

namespace skep::query {

FilePolicy::FilePolicy(const QuerySettings& settings)
    : size(settings.merges_map_files || settings.merges_reduce_files || settings.merges_tez_files
               ? merged_size(settings)
               : std::numeric_limits<std::int64_t>::max()),
      tag("_" + unique_id()),
      most_files_(settings.max_created_files) {}

std::int64_t FilePolicy::merged_size(const QuerySettings& settings) {
  return static_cast<std::int64_t>(
      std::max({settings.merged_file_size.count, settings.small_file_size.count, size_t{1}}));
}

void FilePolicy::count_file() {
  if (++files_ <= most_files_.most || most_files_.most < 0) return;
  fail(ErrorKind::kFailed, "The statement would create more than ", most_files_.most,
       " files, the limit of hive.exec.max.created.files");
}

FileSeries::FileSeries(const Files& files, FilePolicy& policy, Layout layout, Delivery& delivery,
                       std::string tag)
    : files_(files),
      policy_(policy),
      layout_(std::move(layout)),
      delivery_(delivery),
      tag_(std::move(tag)) {}

void FileSeries::write(std::span<const Column> columns, size_t first, size_t count) {
  // A whole batch could take a small file far past its size.
  constexpr std::int64_t kBytesPerRowOfStep = 4096;
  const auto step =
      static_cast<size_t>(std::max<std::int64_t>(policy_.size / kBytesPerRowOfStep, 1));
  for (size_t done = 0; done < count; done += step) {
    if (!writer_) {
      policy_.count_file();
      const std::string location = child_location(
          delivery_.staged, absl::StrCat(absl::Dec(delivery_.files.size(), absl::kZeroPad6), "_0",
                                         tag_, layout_.format->extension(layout_)));
      delivery_.files.push_back({location});
      file_ = files_.create(location);
      writer_ = layout_.format->write(layout_, *file_);
    }
    writer_->write(columns, first + done, std::min(step, count - done));
    if (writer_->size() >= policy_.size) end_file();
  }
}

std::int64_t FileSeries::write_all(Rows& rows) {
  size_t count = 0;
  for (Batch batch = rows.next(); batch.rows > 0; batch = rows.next()) {
    write(batch.columns, 0, batch.rows);
    count += batch.rows;
  }
  end_file();
  return static_cast<std::int64_t>(count);
}

void FileSeries::end_file() {
  if (!writer_) return;
  writer_->finish();
  writer_.reset();
  delivery_.files.back().size = file_->size();
  file_->close();
  file_.reset();
}

}  // namespace skep::query
