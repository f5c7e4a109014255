#include "query/formats/rc/rc_file.h"

#include <absl/strings/numbers.h>

#include <algorithm>

#include "query/formats/binary_format.h"
#include "query/formats/byte_stream.h"
#include "query/formats/marker.h"
#include "query/formats/rc/binary_cells.h"
#include "query/formats/text/delimited.h"
#include "query/formats/text/lines.h"
#include "query/formats/writables.h"

namespace skep::query {
namespace {

using writables::Bytes;
using writables::kIntBytes;
using writables::take_fixed;
using writables::take_length;
using writables::take_signed;
using writables::take_text;

constexpr std::string_view kMagic = "RCF\1";
constexpr std::string_view kFirstMagic = "SEQ\6";
constexpr std::string_view kWidthKey = "hive.io.rcfile.column.number";

/// One wanted column of the current group of rows.
class Cells {
 public:
  Cells(const Layout& layout, size_t index) : index_(index) {
    if (layout.properties.at("serialization.lib") != kColumnarSerde) return;
    Layout alone = layout;
    alone.columns = {layout.columns[index]};
    // A cell's text may hold the character that would end a field of a line.
    if (alone.columns[0].type.is_primitive())
      alone.properties["serialization.last.column.takes.rest"] = "true";
    text_ = delimited_parser(alone, {0});
  }

  [[nodiscard]] size_t index() const { return index_; }

  /// With no lengths, all are null. `lengths` must last until the next call.
  void start(std::string_view lengths, std::string bytes) {
    is_stored_ = !lengths.empty();
    lengths_ = {lengths};
    bytes_ = std::move(bytes);
    used_ = repeats_ = 0;
  }

  void read(Column& column, size_t rows) {
    Bytes unread{std::string_view(bytes_).substr(used_)};
    for (size_t row = 0; row < rows; ++row) {
      if (!is_stored_) {
        column.set_null(row);
      } else if (text_) {
        text_->parse(unread.take(next_length()), {&column, 1}, row);
      } else {
        column.set_value(row, read_binary_cell(unread.take(next_length()), column.type()));
      }
    }
    used_ = bytes_.size() - unread.rest.size();
  }

 private:
  /// A negative number says how many more cells have the length before it.
  size_t next_length() {
    while (repeats_ == 0) {
      const std::int64_t number = take_signed(lengths_);
      repeats_ = number < 0 ? -(number + 1) : 1;
      if (number >= 0) length_ = number;
    }
    --repeats_;
    return length_;
  }

  size_t index_;
  std::unique_ptr<LineParser> text_;  ///< None for binary cells.
  bool is_stored_ = false;
  Bytes lengths_;
  size_t length_ = 0;
  size_t repeats_ = 0;
  std::string bytes_;
  size_t used_ = 0;
};

class RcReader final : public RowReader {
 public:
  RcReader(const Layout& layout, const DataFile& file, std::shared_ptr<InputFile> input,
           const std::vector<size_t>& wanted)
      : location_(file.location), in_(std::move(input), file.size) {
    for (const size_t index : wanted) wanted_.emplace_back(layout, index);
  }

  size_t read(std::span<Column> columns) override {
    try {
      if (in_.offset() == 0 && !in_.peek(1).empty()) read_header();
      while (rows_left_ == 0 && !in_.peek(1).empty()) read_record();
      const size_t rows = std::min(rows_left_, kBatchRows);
      for (size_t i = 0; i < columns.size(); ++i) wanted_[i].read(columns[i], rows);
      rows_left_ -= rows;
      return rows;
    } catch (const Error& error) {
      fail(error.kind(), "Cannot read ", location_, ". ", error.what());
    }
  }

 private:
  void read_header() {
    const std::string magic(in_.take(kMagic.size()));
    const bool is_first_kind = magic == kFirstMagic && take_text(in_) == kRcKeyClass;
    if (!is_first_kind && magic != kMagic) fail(ErrorKind::kFailed, "It is not an RCFile");
    if (is_first_kind) take_text(in_);  // The values' class.
    const bool is_compressed = take_fixed(in_, 1) != 0;
    if (is_first_kind) in_.take(1);  // It is never compressed by block.
    if (is_compressed) codec_ = codec_of_class(take_text(in_));
    bool has_width = false;
    for (size_t pairs = take_fixed(in_, kIntBytes); pairs > 0; --pairs) {
      const bool is_width = take_text(in_) == kWidthKey;
      const std::string_view value = take_text(in_);
      if (is_width) has_width = absl::SimpleAtoi(value, &width_);
    }
    if (!has_width) fail(ErrorKind::kFailed, "Its header has no count of columns");
    marker_ = in_.take(kMarkerBytes);
  }

  /// A marker, or a group of rows: a key that has the lengths of all its cells, and each column.
  void read_record() {
    if (take_fixed(in_, kIntBytes) == writables::kMarkerSign) {
      if (in_.take(kMarkerBytes) != marker_) fail(ErrorKind::kFailed, "A marker is damaged");
      return;
    }
    in_.take(kIntBytes);  // The key's length once it is expanded.
    key_ = expanded(in_.take(take_fixed(in_, kIntBytes)), codec_);
    Bytes key{key_};
    rows_left_ = take_length(key);
    for (size_t index = 0; index < width_; ++index) {
      const std::string_view stored = in_.take(take_length(key));
      take_length(key);  // The column's length once it is expanded.
      const std::string_view lengths = take_text(key);
      for (Cells& cells : wanted_) {
        if (cells.index() == index) cells.start(lengths, expanded(stored, codec_));
      }
    }
  }

  std::string location_;
  ByteStream in_;
  std::vector<Cells> wanted_;
  Codec codec_ = Codec::kNone;
  size_t width_ = 0;
  std::string marker_;
  std::string key_;
  size_t rows_left_ = 0;
};

std::unique_ptr<RowReader> read_rc(const Layout& layout, const Split& split,
                                   std::shared_ptr<InputFile> input,
                                   const std::vector<size_t>& wanted) {
  refuse_margins(layout, "an RCFile");
  return std::make_unique<RcReader>(layout, split.file, std::move(input), wanted);
}

std::unique_ptr<RowWriter> write_rc(const Layout& /*layout*/, OutputFile& /*output*/) {
  fail(ErrorKind::kUnsupported, "Writing RCFile is not supported");
}

}  // namespace

const Format& rc_format() {
  static const BinaryFormat kFormat("RCFile", BinaryFormat::Splitting::kNever, read_rc, write_rc);
  return kFormat;
}

}  // namespace skep::query
