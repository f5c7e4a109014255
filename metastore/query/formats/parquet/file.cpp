#include "query/formats/parquet/file.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>

namespace skep::query {
namespace {

class Input final : public arrow::io::RandomAccessFile {
 public:
  Input(std::int64_t size, std::shared_ptr<InputFile> input)
      : size_(size), input_(std::move(input)) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<std::int64_t> GetSize() override { return size_; }
  arrow::Result<std::int64_t> Tell() const override { return position_; }

  arrow::Status Seek(std::int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }

  arrow::Result<std::int64_t> Read(std::int64_t length, void* out) override {
    const std::span bytes(static_cast<char*>(out), static_cast<size_t>(length));
    const auto count = static_cast<std::int64_t>(input_->read_at(position_, bytes));
    position_ += count;
    return count;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t length) override {
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(std::min(length, size_)));
    ARROW_ASSIGN_OR_RAISE(const std::int64_t count, Read(buffer->size(), buffer->mutable_data()));
    return arrow::SliceBuffer(buffer, 0, count);
  }

 private:
  std::int64_t size_;
  std::shared_ptr<InputFile> input_;
  std::int64_t position_ = 0;
};

std::optional<std::string> note(const parquet::FileMetaData& footer, std::string_view key) {
  const auto& notes = footer.key_value_metadata();
  const int index = notes == nullptr ? -1 : notes->FindKey(key);
  if (index < 0) return std::nullopt;
  return notes->value(index);
}

TimeZone noted_zone(const parquet::FileMetaData& footer, std::string_view key,
                    const TimeZone& otherwise) {
  const std::optional<std::string> name = note(footer, key);
  if (!name) return otherwise;
  std::optional<TimeZone> zone = TimeZone::find(*name);
  if (!zone) fail(ErrorKind::kUnsupported, "its ", key, " is ", *name, ", which is unknown");
  return *std::move(zone);
}

/// Spark changed its calendar in one release for INT96, and in another for the other types.
bool is_from_old_spark(const parquet::FileMetaData& footer, std::string_view mark,
                       std::pair<int, int> release) {
  const std::optional<std::string> version = note(footer, "org.apache.spark.version");
  if (!version) return false;
  const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(*version, '.');
  std::pair<int, int> written;
  return note(footer, mark) ||
         (absl::SimpleAtoi(parts.first, &written.first) &&
          absl::SimpleAtoi(parts.second, &written.second) && written < release);
}

}  // namespace

Int128 ParquetClock::Rule::local(Int128 stored) const {
  const Int128 time =
      has_old_zones ? columnar::from_utc_in_old_java(zone, stored) : zone.from_utc(stored);
  return is_hybrid ? from_hybrid_timestamp(time) : time;
}

std::unique_ptr<parquet::ParquetFileReader> open_parquet(const DataFile& file,
                                                         std::shared_ptr<InputFile> input) {
  parquet::ReaderProperties properties;
  properties.enable_buffered_stream();
  properties.set_buffer_size(1 << 20);
  properties.set_page_checksum_verification(true);
  return parquet::ParquetFileReader::Open(std::make_shared<Input>(file.size, std::move(input)),
                                          properties);
}

ParquetClock clock_of(const parquet::FileMetaData& footer, const Layout& layout) {
  const bool old_int96 = is_from_old_spark(footer, "org.apache.spark.legacyINT96", {3, 1});
  const bool old_others = is_from_old_spark(footer, "org.apache.spark.legacyDateTime", {3, 0});
  ParquetClock clock{
      .int96 = {noted_zone(footer, "writer.time.zone", layout.zone),
                old_int96 || note(footer, "writer.zone.conversion.legacy") == "true", old_int96},
      .int64 = {layout.zone, old_others, old_others},
      .has_hybrid_dates = old_others || note(footer, "writer.date.proleptic") == "false"};
  if (layout.settings.parquet_skips_conversion && !footer.created_by().starts_with("parquet-mr") &&
      !note(footer, "writer.time.zone")) {
    clock.int96 = {};
  }
  return clock;
}

std::vector<std::string> field_names(const parquet::schema::GroupNode& group) {
  std::vector<std::string> names;
  names.reserve(static_cast<size_t>(group.field_count()));
  for (int i = 0; i < group.field_count(); ++i) names.push_back(group.field(i)->name());
  return names;
}

}  // namespace skep::query
