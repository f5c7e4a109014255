#include <absl/strings/ascii.h>

#include <algorithm>
#include <list>
#include <orc/OrcFile.hh>
#include <set>

#include "query/formats/binary_format.h"
#include "query/formats/orc/decoder.h"
#include "query/formats/orc/footer.h"
#include "query/formats/orc/orc.h"

namespace skep::query {
namespace {

class Input final : public orc::InputStream {
 public:
  Input(DataFile file, std::shared_ptr<InputFile> input)
      : file_(std::move(file)), input_(std::move(input)) {}

  std::uint64_t getLength() const override { return static_cast<std::uint64_t>(file_.size); }
  std::uint64_t getNaturalReadSize() const override { return 1U << 20U; }
  const std::string& getName() const override { return file_.location; }

  void read(void* buffer, std::uint64_t length, std::uint64_t offset) override {
    const std::span bytes(static_cast<char*>(buffer), length);
    if (input_->read_at(static_cast<std::int64_t>(offset), bytes) != length) {
      fail(ErrorKind::kFailed, "it ends too soon");
    }
  }

 private:
  DataFile file_;
  std::shared_ptr<InputFile> input_;
};

std::unique_ptr<orc::Reader> open_file(const DataFile& file, std::shared_ptr<InputFile> input) {
  return orc::createReader(std::make_unique<Input>(file, std::move(input)), {});
}

std::string reading(const DataFile& file) {
  return absl::StrCat("Cannot read ", file.location, " as ORC");
}

/// Hive 3.1 names no calendar and counts as we do. Spark 2 names none either.
bool has_hybrid_calendar(const orc::Reader& file) {
  const OrcCalendar calendar = calendar_of(file.getSerializedFileTail());
  if (calendar == OrcCalendar::kUnknown) return file.hasMetadataValue("org.apache.spark.version");
  return calendar == OrcCalendar::kHybrid;
}

/// What Hive 1 wrote in place of the column's name.
bool is_placeholder(std::string_view name) {
  return name.starts_with("_col") && name.size() > 4 &&
         std::ranges::all_of(name.substr(4), absl::ascii_isdigit);
}

std::vector<std::string> column_names(const orc::Reader& file) {
  if (file.getType().getKind() != orc::STRUCT) {
    fail(ErrorKind::kUnsupported, "its rows are ", file.getType().toString(), ", not structs");
  }
  std::vector<std::string> names = field_names(file.getType());
  if (names.size() == 6 && names[0] == "operation" && names[3] == "rowId" && names[5] == "row") {
    fail(ErrorKind::kUnsupported, "it holds ACID events, which are not supported");
  }
  return names;
}

class OrcReader final : public RowReader {
 public:
  OrcReader(const Layout& layout, const Split& split, std::shared_ptr<InputFile> input,
            const std::vector<size_t>& wanted)
      : context_(reading(split.file)), file_(open_file(split.file, std::move(input))) {
    const std::vector<std::string> names = column_names(*file_);
    for (size_t i = 0; i < file_->getNumberOfStripes(); ++i) {
      const auto stripe = file_->getStripe(i);
      const auto start = static_cast<std::int64_t>(stripe->getOffset());
      if (start >= split.begin && start < split.end) left_ += stripe->getNumberOfRows();
    }
    if (left_ == 0) return;

    const bool by_position =
        layout.settings.orc_by_position ||
        columnar::property(layout, "orc.force.positional.evolution") == "true" ||
        std::ranges::all_of(names, is_placeholder);
    std::vector<std::optional<size_t>> places;
    std::set<std::uint64_t> included;
    for (const size_t index : wanted) {
      places.push_back(
          columnar::find_member(names, layout.columns[index].name, index, by_position));
      if (places.back()) included.insert(*places.back());
    }
    if (included.empty()) return;

    start(split, included, layout.zone);
    for (size_t i = 0; i < wanted.size(); ++i) {
      const orc::Type* stored = nullptr;
      if (places[i]) {
        const auto rank = std::distance(included.begin(), included.find(*places[i]));
        stored = rows_->getSelectedType().getSubtype(static_cast<size_t>(rank));
      }
      decoders_.emplace_back(stored, layout.columns[wanted[i]], clock_);
    }
  }

  size_t read(std::span<Column> columns) override {
    if (rows_ != nullptr) return columnar::explained(context_, [&] { return decode(columns); });
    const size_t count = std::min(left_, kBatchRows);
    left_ -= count;
    for (Column& column : columns) columnar::set_nulls(column, 0, count);
    return count;
  }

 private:
  void start(const Split& split, const std::set<std::uint64_t>& included, const TimeZone& zone) {
    orc::RowReaderOptions options;
    options.include(std::list<std::uint64_t>(included.begin(), included.end()))
        .range(static_cast<std::uint64_t>(split.begin),
               static_cast<std::uint64_t>(split.end - split.begin))
        .forcedScaleOnHive11Decimal(kScaleOfOldOrcDecimals);
    clock_.is_hybrid = has_hybrid_calendar(*file_);
    clock_.reader_zone = zone;
    if (file_->getWriterId() == orc::ORC_JAVA_WRITER) {
      const std::string name = file_->getStripe(0)->getWriterTimezone();
      if (!name.empty()) clock_.java_zone = TimeZone::find(name);
      if (clock_.java_zone) options.setTimezoneName(name);
    }
    rows_ = file_->createRowReader(options);
    batch_ = rows_->createRowBatch(std::min(left_, kBatchRows));
  }

  size_t decode(std::span<Column> columns) {
    if (!rows_->next(*batch_)) return 0;
    const auto& vectors = dynamic_cast<const orc::StructVectorBatch&>(*batch_);
    for (size_t i = 0; i < columns.size(); ++i) {
      decoders_[i].copy_member(vectors, rows_->getSelectedType(), columns[i],
                               {.count = vectors.numElements});
    }
    return vectors.numElements;
  }

  std::string context_;
  std::unique_ptr<orc::Reader> file_;
  size_t left_ = 0;
  std::unique_ptr<orc::RowReader> rows_;  ///< Null if no column has to be read.
  std::unique_ptr<orc::ColumnVectorBatch> batch_;
  OrcClock clock_;
  std::vector<OrcDecoder> decoders_;
};

}  // namespace

const Format& orc_format() {
  static const BinaryFormat kFormat("ORC", BinaryFormat::Splitting::kAnywhere, read_orc, write_orc);
  return kFormat;
}

std::int64_t count_orc_rows(const DataFile& file, std::shared_ptr<InputFile> input) {
  return columnar::explained(reading(file), [&] {
    return static_cast<std::int64_t>(open_file(file, std::move(input))->getNumberOfRows());
  });
}

std::unique_ptr<RowReader> read_orc(const Layout& layout, const Split& split,
                                    std::shared_ptr<InputFile> input,
                                    const std::vector<size_t>& wanted) {
  return columnar::explained(reading(split.file), [&] {
    return std::make_unique<OrcReader>(layout, split, std::move(input), wanted);
  });
}

}  // namespace skep::query
