#include <snappy.h>
#include <zlib.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/parameters.h"
#include "query/formats/avro/avro.h"
#include "query/formats/avro/binary.h"
#include "query/formats/binary_format.h"
#include "query/formats/byte_stream.h"
#include "query/formats/marker.h"

// Avro's container files: a header, then blocks of rows. Each of them ends in the file's marker.
namespace skep::query {
namespace avro {
namespace {

constexpr std::string_view kMagic = "Obj\1";
constexpr size_t kChecksumBytes = 4;
constexpr size_t kBlockBytes = size_t{128} * 1024;

/// For all but snappy, which is not a stream.
Codec stream_codec(std::string_view name) {
  if (name.empty() || name == "null") return Codec::kNone;
  if (name == "deflate") return Codec::kRawDeflate;
  if (name == "bzip2") return Codec::kBzip2;
  if (name == "zstandard") return Codec::kZstd;
  fail(ErrorKind::kUnsupported, "The Avro codec '", printable(name), "' is not supported");
}

std::string checksum_of(std::string_view bytes) {
  std::string sum;
  append_raw(sum, static_cast<std::uint32_t>(
                      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size())));
  std::ranges::reverse(sum);
  return sum;
}

std::string expanded_block(std::string_view block, std::string_view codec) {
  if (codec != "snappy") return expanded(block, stream_codec(codec));
  const std::string_view body =
      block.substr(0, block.size() - std::min(block.size(), kChecksumBytes));
  size_t length = 0;
  std::string rows;
  if (!snappy::GetUncompressedLength(body.data(), body.size(), &length) ||
      length > kMaxBlockBytes || !snappy::Uncompress(body.data(), body.size(), &rows) ||
      block.substr(body.size()) != checksum_of(rows))
    fail(ErrorKind::kFailed, "The snappy data is damaged");
  return rows;
}

std::string compressed_block(std::string_view rows, std::string_view codec) {
  if (codec != "snappy") return compressed(rows, stream_codec(codec));
  std::string block;
  snappy::Compress(rows.data(), rows.size(), &block);
  return block + checksum_of(rows);
}

std::int64_t take_long(ByteStream& bytes) {
  const std::string_view start = bytes.peek(kMaxLongBytes);
  Cursor in(start);
  const std::int64_t number = in.take_long();
  bytes.consume(start.size() - in.left());
  return number;
}

std::string_view take_bytes(ByteStream& bytes) {
  return bytes.take(static_cast<size_t>(take_long(bytes)));
}

Parameters take_metadata(ByteStream& bytes) {
  if (!bytes.peek(kMagic.size()).starts_with(kMagic))
    fail(ErrorKind::kFailed, "It is not an Avro file");
  bytes.consume(kMagic.size());
  Parameters metadata;
  for (std::int64_t count = take_long(bytes); count != 0; count = take_long(bytes)) {
    if (count < 0) take_long(bytes);  // The block's length in bytes.
    for (; count != 0; count += count < 0 ? 1 : -1) {
      const std::string key(take_bytes(bytes));
      metadata[key] = take_bytes(bytes);
    }
  }
  return metadata;
}

bool has_hybrid_calendar(const Parameters& metadata) {
  if (metadata.contains("writer.proleptic")) return !is_true(metadata, "writer.proleptic");
  const std::string_view spark = parameter(metadata, "org.apache.spark.version");
  if (!spark.empty())
    return spark.starts_with("2.") || metadata.contains("org.apache.spark.legacyDateTime");
  // The first Hive to record its zone was proleptic, and did not say so.
  return !metadata.contains("writer.time.zone");
}

Clock clock_of(const Parameters& metadata, const TimeZone& session) {
  const std::string_view name = parameter(metadata, "writer.time.zone");
  const std::optional<TimeZone> zone = name.empty() ? session : TimeZone::find(name);
  if (!zone) fail(ErrorKind::kFailed, "Its time zone '", printable(name), "' is not known");
  return {.zone = *zone, .is_hybrid = has_hybrid_calendar(metadata)};
}

class Reader final : public RowReader {
 public:
  Reader(const Layout& layout, Split split, std::shared_ptr<InputFile> input,
         std::vector<size_t> wanted)
      : layout_(layout),
        split_(std::move(split)),
        input_(std::move(input)),
        wanted_(std::move(wanted)),
        row_type_(Type::structure(layout.columns)),
        bytes_(input_, split_.file.size) {}

  size_t read(std::span<Column> columns) override {
    if (split_.file.size == 0) return 0;
    try {
      if (decoder_ == nullptr) open();
      size_t rows = 0;
      // A batch ends with its block, which bounds its size.
      while (rows_left_ == 0)
        if (!next_block()) return 0;
      for (; rows < kBatchRows && rows_left_ > 0; ++rows, --rows_left_) {
        const Value row = decoder_->read(cursor_);
        for (size_t i = 0; i < columns.size(); ++i)
          columns[i].set_value(rows, row.list()[wanted_[i]]);
      }
      return rows;
    } catch (const Error& error) {
      fail(error.kind(), "Cannot read ", split_.file.location, ". ", error.what());
    }
  }

 private:
  void open() {
    const Parameters metadata = take_metadata(bytes_);
    marker_ = bytes_.take(kMarkerBytes);
    codec_ = parameter(metadata, "avro.codec");
    clock_ = clock_of(metadata, layout_.zone);
    written_ = parse_schema(parameter(metadata, "avro.schema"));
    if (layout_.properties.contains(kAvroSchema))
      declared_ = parse_schema(layout_.properties.at(kAvroSchema));
    decoder_ = std::make_unique<Decoder>(*written_, row_type_, declared_.get(), clock_, wanted_);
    if (split_.begin > bytes_.offset()) seek_block();
  }

  /// To the first block that starts in the split or after it.
  void seek_block() {
    bytes_ = ByteStream(input_, split_.file.size, split_.begin - kMarkerBytes);
    while (bytes_.read_more()) {
      const std::string_view text = bytes_.buffered();
      if (const size_t found = text.find(marker_); found != std::string_view::npos) {
        bytes_.consume(found + marker_.size());
        return;
      }
      bytes_.consume(text.size() - std::min(text.size(), marker_.size()));
    }
    bytes_.consume(bytes_.buffered().size());
  }

  bool next_block() {
    if (cursor_.left() > 0) fail(ErrorKind::kFailed, "A block is longer than its rows");
    if (bytes_.offset() >= std::min(split_.end, split_.file.size)) return false;
    rows_left_ = static_cast<size_t>(take_long(bytes_));
    block_ = expanded_block(take_bytes(bytes_), codec_);
    if (rows_left_ > kMaxBlockBytes || bytes_.take(kMarkerBytes) != marker_)
      fail(ErrorKind::kFailed, "A block is damaged");
    cursor_ = Cursor(block_);
    return true;
  }

  const Layout& layout_;
  Split split_;
  std::shared_ptr<InputFile> input_;
  std::vector<size_t> wanted_;
  Type row_type_;
  ByteStream bytes_;

  std::string marker_;
  std::string codec_;
  Clock clock_;
  SchemaPtr written_;
  SchemaPtr declared_;
  std::unique_ptr<Decoder> decoder_;

  std::string block_;
  Cursor cursor_;
  size_t rows_left_ = 0;
};

class Writer final : public RowWriter {
 public:
  Writer(const Layout& layout, OutputFile& output)
      : layout_(layout),
        output_(output),
        codec_(parameter(layout.properties, "avro.output.codec")) {
    if (codec_.empty()) codec_ = layout.settings.compresses_output ? "deflate" : "null";
    const std::string schema = layout.properties.contains(kAvroSchema)
                                   ? strict_schema(layout.properties.at(kAvroSchema))
                                   : schema_for(layout.columns);
    schema_ = parse_schema(schema);

    const Parameters metadata = {{"avro.schema", schema},
                                 {"avro.codec", codec_},
                                 {"writer.time.zone", layout.zone.name()},
                                 {"writer.proleptic", "false"}};
    std::string header(kMagic);
    append_long(header, std::ssize(metadata));
    for (const auto& [key, value] : metadata) {
      append_bytes(header, key);
      append_bytes(header, value);
    }
    append_long(header, 0);
    output_.write(header + marker_);
  }

  void write(std::span<const Column> columns, size_t first, size_t count) override {
    for (size_t row = first; row < first + count; ++row) {
      for (size_t i = 0; i < columns.size(); ++i) append(columns[i].value(row), i);
      ++rows_;
      if (pending_.size() >= kBlockBytes) flush();
    }
  }

  [[nodiscard]] std::int64_t size() const override { return output_.size() + std::ssize(pending_); }

  void finish() override {
    if (rows_ > 0) flush();
  }

 private:
  void append(const Value& value, size_t column) {
    const Field& field = layout_.columns[column];
    try {
      append_value(pending_, value, field.type, *schema_->members[column].schema, layout_.zone);
    } catch (const Error& error) {
      fail(error.kind(), "Cannot write the column ", field.name, ". ", error.what());
    }
  }

  void flush() {
    std::string block;
    append_long(block, rows_);
    append_bytes(block, compressed_block(pending_, codec_));
    output_.write(block += marker_);
    pending_.clear();
    rows_ = 0;
  }

  const Layout& layout_;
  OutputFile& output_;
  std::string codec_;
  SchemaPtr schema_;
  std::string marker_ = new_marker();
  std::string pending_;
  std::int64_t rows_ = 0;
};

std::unique_ptr<RowReader> read_avro(const Layout& layout, const Split& split,
                                     std::shared_ptr<InputFile> input,
                                     const std::vector<size_t>& wanted) {
  return std::make_unique<Reader>(layout, split, std::move(input), wanted);
}

std::unique_ptr<RowWriter> write_avro(const Layout& layout, OutputFile& output) {
  return std::make_unique<Writer>(layout, output);
}

}  // namespace
}  // namespace avro

const Format& avro_format() {
  static const BinaryFormat kFormat("Avro", BinaryFormat::Splitting::kAnywhere, avro::read_avro,
                                    avro::write_avro);
  return kFormat;
}

}  // namespace skep::query
