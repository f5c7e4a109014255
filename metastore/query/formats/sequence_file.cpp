#include "query/formats/sequence_file.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/text.h"
#include "query/formats/binary_format.h"
#include "query/formats/marker.h"
#include "query/formats/text/delimited.h"
#include "query/formats/text/lines.h"
#include "query/formats/writables.h"
#include "query/value/bytes.h"

namespace skep::query {
namespace {

using writables::kIntBytes;
using writables::kMarkerSign;
using writables::take_fixed;
using writables::take_text;

constexpr std::string_view kMagic = "SEQ\6";
constexpr std::string_view kTextClass = "org.apache.hadoop.io.Text";
constexpr std::string_view kBytesClass = "org.apache.hadoop.io.BytesWritable";
constexpr size_t kBlockBytes = size_t{256} * 1024;
/// A number's first byte is the number up to 127, or this less the count of bytes that follow.
constexpr size_t kLongNumber = 0x90;

void append_int(std::string& out, size_t number) { append_big_endian(out, number, kIntBytes); }

void append_number(std::string& out, size_t number) {
  const size_t bytes = (std::bit_width(number) + 7) / 8;
  if (number >= 0x80) out += static_cast<char>(kLongNumber - bytes);
  append_big_endian(out, number, std::max<size_t>(bytes, 1));
}

void append_text(std::string& out, std::string_view text) {
  append_number(out, text.size());
  out += text;
}

class SequenceReader final : public RowReader {
 public:
  SequenceReader(const DataFile& file, std::shared_ptr<InputFile> input,
                 std::unique_ptr<LineParser> parser)
      : location_(file.location), in_(std::move(input), file.size), parser_(std::move(parser)) {}

  size_t read(std::span<Column> columns) override {
    size_t rows = 0;
    try {
      if (in_.offset() == 0 && !in_.peek(1).empty()) read_header();
      for (size_t bytes = 0; rows < kBatchRows && bytes < kBatchBytes && has_value(); ++rows) {
        --values_left_;
        const std::string_view line =
            has_text_ ? take_text(values_) : values_.take(take_fixed(values_, kIntBytes));
        parser_->parse(line, columns, rows);
        bytes += line.size();
      }
    } catch (const Error& error) {
      fail(error.kind(), "Cannot read ", location_, ". ", error.what());
    }
    return rows;
  }

 private:
  void read_header() {
    if (in_.take(kMagic.size()) != kMagic)
      fail(ErrorKind::kFailed, "It is not a SequenceFile of version 6");
    take_text(in_);  // The keys' class.
    const std::string_view values = take_text(in_);
    has_text_ = values == kTextClass;
    if (!has_text_ && values != kBytesClass)
      fail(ErrorKind::kUnsupported, "Values of the class ", printable(values),
           " are not supported");
    const bool is_compressed = take_fixed(in_, 1) != 0;
    has_blocks_ = take_fixed(in_, 1) != 0;
    if (is_compressed) codec_ = codec_of_class(take_text(in_));
    for (size_t texts = 2 * take_fixed(in_, kIntBytes); texts > 0; --texts) take_text(in_);
    marker_ = in_.take(kMarkerBytes);
  }

  bool has_value() {
    while (values_left_ == 0 && !in_.peek(1).empty()) {
      const size_t length = take_fixed(in_, kIntBytes);
      if (length == kMarkerSign) {
        if (in_.take(kMarkerBytes) != marker_) fail(ErrorKind::kFailed, "A marker is damaged");
        if (has_blocks_ && !in_.peek(1).empty()) read_block();
        continue;
      }
      const size_t key_length = take_fixed(in_, kIntBytes);
      if (has_blocks_ || key_length > length) fail(ErrorKind::kFailed, "A record is damaged");
      set_values(in_.take(length).substr(key_length), 1);
    }
    return values_left_ > 0;
  }

  void read_block() {
    const size_t count = writables::take_length(in_);
    for (int i = 0; i < 3; ++i)
      take_text(in_);  // The keys' lengths, the keys, the values' lengths.
    set_values(take_text(in_), count);
  }

  void set_values(std::string_view stored, size_t count) {
    block_ = expanded(stored, codec_);
    values_ = {block_};
    values_left_ = count;
  }

  std::string location_;
  ByteStream in_;
  std::unique_ptr<LineParser> parser_;
  bool has_text_ = true;
  bool has_blocks_ = false;
  Codec codec_ = Codec::kNone;
  std::string marker_;
  std::string block_;
  writables::Bytes values_;  ///< What is left of the block.
  size_t values_left_ = 0;
};

/// With empty keys, as Hive writes. It compresses by block or not at all.
class SequenceWriter final : public RowWriter {
 public:
  SequenceWriter(const Layout& layout, OutputFile& output)
      : output_(output), printer_(delimited_printer(layout)), codec_(output_codec(layout)) {
    std::string header(kMagic);
    append_text(header, kBytesClass);
    append_text(header, kTextClass);
    header.append(2, codec_ == Codec::kNone ? '\0' : '\1');
    if (codec_ != Codec::kNone) append_text(header, layout.settings.output_codec);
    append_int(header, 0);
    output_.write(header + marker_);
  }

  void write(std::span<const Column> columns, size_t first, size_t count) override {
    std::string line;
    std::string value;
    for (size_t row = first; row < first + count; ++row) {
      line.clear();
      printer_->append(line, columns, row);
      value.clear();
      append_text(value, line);
      add(value);
      if (pending_.size() >= kBlockBytes) flush();
    }
  }

  [[nodiscard]] std::int64_t size() const override { return output_.size() + std::ssize(pending_); }

  void finish() override {
    if (rows_ > 0) flush();
  }

 private:
  void add(std::string_view value) {
    if (codec_ == Codec::kNone) {
      for (const size_t number : {kIntBytes + value.size(), kIntBytes, size_t{0}})
        append_int(pending_, number);
    } else {
      append_number(lengths_, value.size());
    }
    pending_ += value;
    ++rows_;
  }

  void flush() {
    std::string block;
    append_int(block, kMarkerSign);
    block += marker_;
    if (codec_ == Codec::kNone) {
      block += pending_;
    } else {
      append_number(block, rows_);
      for (const std::string& part : {std::string(rows_, static_cast<char>(kIntBytes)),
                                      std::string(rows_ * kIntBytes, '\0'), lengths_, pending_})
        append_text(block, compressed(part, codec_));
    }
    output_.write(block);
    pending_.clear();
    lengths_.clear();
    rows_ = 0;
  }

  OutputFile& output_;
  std::unique_ptr<LinePrinter> printer_;
  Codec codec_;
  std::string marker_ = new_marker();
  std::string pending_;
  std::string lengths_;
  size_t rows_ = 0;
};

std::unique_ptr<RowReader> read_sequence(const Layout& layout, const Split& split,
                                         std::shared_ptr<InputFile> input,
                                         const std::vector<size_t>& wanted) {
  refuse_margins(layout, "a SequenceFile");
  return std::make_unique<SequenceReader>(split.file, std::move(input),
                                          delimited_parser(layout, wanted));
}

std::unique_ptr<RowWriter> write_sequence(const Layout& layout, OutputFile& output) {
  refuse_margins(layout, "a SequenceFile");
  return std::make_unique<SequenceWriter>(layout, output);
}

}  // namespace

const Format& sequence_format() {
  static const BinaryFormat kFormat("SequenceFile", BinaryFormat::Splitting::kNever, read_sequence,
                                    write_sequence);
  return kFormat;
}

}  // namespace skep::query
