#include "query/formats/text/line_format.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include <algorithm>

#include "base/error.h"
#include "query/formats/text/lines.h"

namespace skep::query {
namespace {

constexpr size_t kWriteBytes = size_t{256} * 1024;

class LineReader final : public RowReader {
 public:
  LineReader(const Layout& layout, const Split& split, std::shared_ptr<InputFile> input,
             std::unique_ptr<LineParser> parser)
      : location_(split.file.location),
        lines_(split, std::move(input), Margins::of(layout)),
        parser_(std::move(parser)) {}

  size_t read(std::span<Column> columns) override {
    size_t rows = 0;
    size_t bytes = 0;
    std::optional<std::string_view> line;
    try {
      while (rows < kBatchRows && (bytes < kBatchBytes || rows == 0)) {
        line.reset();
        line = lines_.next();
        if (!line) break;
        if (parser_->parse(*line, columns, rows)) ++rows;
        bytes += line->size();
      }
    } catch (const Error& error) {
      fail(error.kind(), "Cannot read ", location_,
           line ? absl::StrCat(", line ", lines_.number()) : "", ". ", error.what());
    }
    return rows;
  }

 private:
  std::string location_;
  Lines lines_;
  std::unique_ptr<LineParser> parser_;
};

/// It writes the header and footer that the table skips, or rows would be skipped in their place.
class LineWriter final : public RowWriter {
 public:
  LineWriter(const Layout& layout, OutputFile& output, std::unique_ptr<LinePrinter> printer)
      : output_(output), printer_(std::move(printer)), margins_(Margins::of(layout)) {
    if (const Codec codec = output_codec(layout); codec != Codec::kNone)
      coder_ = Coder::compressor(codec);
    if (margins_.header > 0) printer_->append_header(pending_);
    pending_.append(margins_.header, '\n');
  }

  void write(std::span<const Column> columns, size_t first, size_t count) override {
    for (size_t row = first; row < first + count; ++row) {
      printer_->append(pending_, columns, row);
      pending_ += '\n';
      if (pending_.size() >= kWriteBytes) flush(false);
    }
  }

  [[nodiscard]] std::int64_t size() const override {
    return output_.size() + (coder_ == nullptr ? std::ssize(pending_) : 0);
  }

  void finish() override {
    pending_.append(margins_.footer, '\n');
    flush(true);
  }

 private:
  void flush(bool is_last) {
    // Readers drop one mark, and this one is part of a value.
    if (is_at_start_ && pending_.starts_with(kByteOrderMark)) pending_.insert(0, kByteOrderMark);
    is_at_start_ = false;
    if (coder_ == nullptr) {
      output_.write(pending_);
    } else {
      std::string compressed;
      coder_->append(compressed, pending_, is_last);
      output_.write(compressed);
    }
    pending_.clear();
  }

  OutputFile& output_;
  std::unique_ptr<LinePrinter> printer_;
  Margins margins_;
  std::unique_ptr<Coder> coder_;
  std::string pending_;
  bool is_at_start_ = true;
};

}  // namespace

Codec output_codec(const Layout& layout) {
  return layout.settings.compresses_output ? codec_of_class(layout.settings.output_codec)
                                           : Codec::kNone;
}

bool LineFormat::can_split(const Layout& layout, const DataFile& file) const {
  const Margins margins = Margins::of(layout);
  return margins.header <= 1 && margins.footer == 0 && codec_of_file(file.location) == Codec::kNone;
}

std::unique_ptr<RowReader> LineFormat::read(const Layout& layout, const Split& split,
                                            std::shared_ptr<InputFile> input,
                                            std::vector<size_t> wanted) const {
  return std::make_unique<LineReader>(layout, split, std::move(input),
                                      parser(layout, std::move(wanted)));
}

std::string LineFormat::extension(const Layout& layout) const {
  return std::string(extension_of(output_codec(layout)));
}

std::unique_ptr<RowWriter> LineFormat::write(const Layout& layout, OutputFile& output) const {
  return std::make_unique<LineWriter>(layout, output, printer(layout));
}

void check_separator(const Layout& layout, std::span<const std::string> lines,
                     std::string_view separator, std::string_view inner) {
  // One line shows no pattern: it may be a row that lacks its later fields.
  if (layout.columns.size() < 2 || lines.size() < 2) return;
  const auto is_object = [](const std::string& line) {
    return line.starts_with("{\"") && line.ends_with('}');
  };
  if (std::ranges::all_of(lines, is_object))
    fail(ErrorKind::kInvalidInput, "Its lines are JSON, and the table's are delimited text");
  const auto count_with = [&](std::string_view mark) {
    return std::ranges::count_if(
        lines, [&](const std::string& line) { return absl::StrContains(line, mark); });
  };
  // A few values may hold the table's separator by chance.
  const bool is_absent = count_with(separator) == 0;
  if (2 * count_with(separator) > std::ssize(lines)) return;
  for (const std::string_view other : {"\001", "\t", "|", ";", ","}) {
    const auto fills_row = [&](const std::string& line) {
      return std::ranges::count(line, other.front()) + 1 >= std::ssize(layout.columns);
    };
    if (absl::StrContains(inner, other) || count_with(other) < std::ssize(lines)) continue;
    if (!is_absent && !std::ranges::all_of(lines, fills_row)) continue;
    fail(ErrorKind::kInvalidInput, "Its separator is '", absl::CEscape(other),
         "', and the table's field delimiter is '", absl::Utf8SafeCEscape(separator), "'");
  }
}

}  // namespace skep::query
