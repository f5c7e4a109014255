#include <algorithm>
#include <numeric>
#include <orc/OrcFile.hh>

#include "query/formats/columnar.h"
#include "query/formats/orc/footer.h"
#include "query/formats/orc/orc.h"

namespace skep::query {
namespace {

using columnar::kNoRow;
using RowList = std::vector<size_t>;

constexpr std::string_view kWriting = "Cannot write ORC";
constexpr std::uint64_t kBufferBytes = 64 << 10;

class Output final : public orc::OutputStream {
 public:
  explicit Output(OutputFile& file) : file_(file) {}

  std::uint64_t getLength() const override {
    return static_cast<std::uint64_t>(file_.size()) + (held ? held->size() : 0);
  }
  std::uint64_t getNaturalWriteSize() const override { return 1U << 20U; }
  const std::string& getName() const override { return name_; }
  void write(const void* bytes, size_t length) override {
    const std::string_view text(static_cast<const char*>(bytes), length);
    if (!held) {
      file_.write(text);
      return;
    }
    held->append(text);
  }
  void close() override {}

  /// Once set, it takes the bytes in place of the file.
  std::optional<std::string> held;

 private:
  OutputFile& file_;
  std::string name_;
};

std::unique_ptr<orc::Type> orc_type(const Type& type) {
  const auto size = static_cast<std::uint64_t>(type.precision);
  switch (type.kind) {
    case Kind::kDecimal:
      return orc::createDecimalType(size, static_cast<std::uint64_t>(type.scale));
    case Kind::kArray:
      return orc::createListType(orc_type(type.element()));
    case Kind::kMap:
      return orc::createMapType(orc_type(type.key()), orc_type(type.value()));
    case Kind::kStruct: {
      auto structure = orc::createStructType();
      for (const Field& field : type.fields) {
        structure->addStructField(field.name, orc_type(field.type));
      }
      return structure;
    }
    case Kind::kVoid:
    case Kind::kYearMonth:
    case Kind::kDayTime:
    case Kind::kOpaque:
      fail(ErrorKind::kUnsupported, "the type ", type.name(), " is not supported");
    default:
      return orc::Type::buildTypeFromString(type.name());
  }
}

orc::CompressionKind compression(const Layout& layout) {
  const std::string name = columnar::property(layout, "orc.compress");
  if (name.empty() || name == "zlib") return orc::CompressionKind_ZLIB;
  if (name == "none") return orc::CompressionKind_NONE;
  if (name == "snappy") return orc::CompressionKind_SNAPPY;
  if (name == "lz4") return orc::CompressionKind_LZ4;
  if (name == "zstd") return orc::CompressionKind_ZSTD;
  fail(ErrorKind::kUnsupported, "orc.compress is ", name,
       ", not one of NONE, ZLIB, SNAPPY, LZ4 and ZSTD");
}

void configure(orc::WriterOptions& options, const Layout& layout) {
  // A file's size is known only stripe by stripe, so there must be several to a file.
  const size_t most = std::max<size_t>(layout.settings.merged_file_size.count / 4, 1U << 20U);
  const auto stripe = columnar::size_property(layout, "orc.stripe.size", 64 << 20);
  options.setStripeSize(std::min(static_cast<size_t>(stripe), most))
      .setCompression(compression(layout))
      .setOutputBufferCapacity(kBufferBytes)
      .setDictionaryKeySizeThreshold(0.8);
  // At liborc's speed, LZ4 hardly compresses.
  if (options.getCompression() == orc::CompressionKind_LZ4) {
    options.setCompressionStrategy(orc::CompressionStrategy_COMPRESSION);
  }
}

/// Fills liborc's vectors from columns. They point into the columns' text.
class Encoder {
 public:
  void fill(orc::ColumnVectorBatch& vector, const Column& column, RowList rows) {
    vector.resize(rows.size());
    vector.numElements = rows.size();
    vector.hasNulls = false;
    char* present = vector.notNull.data();
    for (size_t i = 0; i < rows.size(); ++i) {
      if (rows[i] != kNoRow && column.is_null(rows[i])) rows[i] = kNoRow;
      present[i] = rows[i] == kNoRow ? 0 : 1;
      vector.hasNulls |= rows[i] == kNoRow;
    }
    if (column.type().is_primitive()) {
      fill_primitives(vector, column, rows);
      return;
    }
    if (auto* list = dynamic_cast<orc::ListVectorBatch*>(&vector)) {
      fill(*list->elements, column.elements(), element_rows(column, rows, list->offsets.data()));
    } else if (auto* map = dynamic_cast<orc::MapVectorBatch*>(&vector)) {
      const RowList entries = element_rows(column, rows, map->offsets.data());
      fill(*map->keys, column.elements().field(0), entries);
      fill(*map->elements, column.elements().field(1), entries);
    } else {
      const auto& fields = dynamic_cast<orc::StructVectorBatch&>(vector).fields;
      for (size_t i = 0; i < fields.size(); ++i) fill(*fields[i], column.field(i), rows);
    }
  }

  /// About what all the values so far take without compression.
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  static RowList element_rows(const Column& column, const RowList& rows, std::int64_t* offsets) {
    RowList elements;
    for (const size_t row : rows) {
      *offsets++ = std::ssize(elements);
      const Column::Range range = row == kNoRow ? Column::Range{} : column.range(row);
      for (size_t i = 0; i < range.count; ++i) elements.push_back(range.first + i);
    }
    *offsets = std::ssize(elements);
    return elements;
  }

  template <class T, class Get>
  void gather(orc::DataBuffer<T>& buffer, const RowList& rows, const Get& get) {
    T* data = buffer.data();
    for (size_t i = 0; i < rows.size(); ++i) data[i] = rows[i] == kNoRow ? T{} : get(rows[i]);
    bytes_ += rows.size() * 4;
  }

  void fill_primitives(orc::ColumnVectorBatch& vector, const Column& column, const RowList& rows) {
    const Kind kind = column.type().kind;
    if (auto* integers = dynamic_cast<orc::LongVectorBatch*>(&vector)) {
      gather(integers->data, rows, [&](size_t row) {
        return kind == Kind::kBoolean ? static_cast<std::int64_t>(column.get<bool>(row))
                                      : columnar::integer_at(column, row);
      });
    } else if (auto* reals = dynamic_cast<orc::DoubleVectorBatch*>(&vector)) {
      gather(reals->data, rows, [&](size_t row) {
        return kind == Kind::kFloat ? column.get<float>(row) : column.get<double>(row);
      });
    } else if (auto* texts = dynamic_cast<orc::StringVectorBatch*>(&vector)) {
      fill_texts(*texts, column, rows);
    } else if (auto* times = dynamic_cast<orc::TimestampVectorBatch*>(&vector)) {
      gather(times->data, rows, [&](size_t row) { return moment(column, row).seconds; });
      gather(times->nanoseconds, rows, [&](size_t row) { return moment(column, row).nanos; });
    } else if (auto* narrow = dynamic_cast<orc::Decimal64VectorBatch*>(&vector)) {
      gather(narrow->values, rows,
             [&](size_t row) { return static_cast<std::int64_t>(column.get<Int128>(row)); });
    } else {
      gather(dynamic_cast<orc::Decimal128VectorBatch&>(vector).values, rows, [&](size_t row) {
        const auto number = column.get<Int128>(row);
        return orc::Int128(static_cast<std::int64_t>(number >> 64U),
                           static_cast<std::uint64_t>(number));
      });
    }
  }

  void fill_texts(orc::StringVectorBatch& texts, const Column& column, const RowList& rows) {
    char** data = texts.data.data();
    std::int64_t* lengths = texts.length.data();
    for (size_t i = 0; i < rows.size(); ++i) {
      const std::string_view text = rows[i] == kNoRow ? "" : column.get<std::string_view>(rows[i]);
      data[i] = const_cast<char*>(text.data());  // liborc only reads it.
      lengths[i] = std::ssize(text);
      bytes_ += text.size() + 1;
    }
  }

  static Moment moment(const Column& column, size_t row) {
    const Moment moment = Moment::of(column.get<Int128>(row));
    // The format rounds seconds towards zero, so every reader would take it for a second later.
    if (moment.seconds == -1 && moment.nanos >= 1'000'000) {
      fail(ErrorKind::kUnsupported,
           "the format cannot hold a timestamp from 1969-12-31 23:59:59.001 to the end of that "
           "second");
    }
    return moment;
  }

  size_t bytes_ = 0;
};

class OrcWriter final : public RowWriter {
 public:
  OrcWriter(const Layout& layout, OutputFile& file)
      : file_(file), output_(file), type_(orc_type(Type::structure(layout.columns))) {
    orc::WriterOptions options;
    configure(options, layout);
    is_compressed_ = options.getCompression() != orc::CompressionKind_NONE;
    writer_ = orc::createWriter(*type_, &output_, options);
    batch_ = writer_->createRowBatch(1);
    written_ = file_.size();
  }

  void write(std::span<const Column> columns, size_t first, size_t count) override {
    if (count == 0) return;
    RowList rows(count);
    std::iota(rows.begin(), rows.end(), first);
    auto& vectors = dynamic_cast<orc::StructVectorBatch&>(*batch_);
    columnar::explained(kWriting, [&] {
      vectors.resize(count);
      vectors.numElements = count;
      std::fill_n(vectors.notNull.data(), count, 1);
      for (size_t i = 0; i < columns.size(); ++i) {
        encoder_.fill(*vectors.fields[i], columns[i], rows);
      }
      writer_->add(vectors);
    });
    if (file_.size() == written_) return;
    written_ = file_.size();
    shrinkage_ = static_cast<double>(written_) / static_cast<double>(encoder_.bytes() + 1);
  }

  std::int64_t size() const override {
    const auto expected = static_cast<double>(encoder_.bytes()) * shrinkage_;
    return std::max(file_.size(), static_cast<std::int64_t>(expected));
  }

  void finish() override {
    std::string& end = output_.held.emplace();
    columnar::explained(kWriting, [&] {
      writer_->close();
      name_proleptic_calendar(end, is_compressed_);
    });
    file_.write(end);
  }

 private:
  OutputFile& file_;
  Output output_;
  std::unique_ptr<orc::Type> type_;
  std::unique_ptr<orc::Writer> writer_;
  std::unique_ptr<orc::ColumnVectorBatch> batch_;
  Encoder encoder_;
  bool is_compressed_ = false;
  std::int64_t written_ = 0;
  double shrinkage_ = 0.3;  ///< A guess, until the first stripe is written.
};

}  // namespace

std::unique_ptr<RowWriter> write_orc(const Layout& layout, OutputFile& output) {
  return columnar::explained(kWriting, [&] { return std::make_unique<OrcWriter>(layout, output); });
}

}  // namespace skep::query
