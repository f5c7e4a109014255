#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "query/formats/compression.h"
#include "query/formats/format.h"

namespace skep::query {

/// A batch ends early once its lines are this long.
inline constexpr size_t kBatchBytes = size_t{16} * 1024 * 1024;

/// The one that the settings choose for new files.
Codec output_codec(const Layout& layout);

class LineParser {
 public:
  virtual ~LineParser() = default;

  /// Sets that row of the wanted columns, or returns false if the line is not a row.
  virtual bool parse(std::string_view line, std::span<Column> columns, size_t row) = 0;
};

class LinePrinter {
 public:
  virtual ~LinePrinter() = default;

  /// Without a line break. Throws if the line would not be read back as one row of those fields.
  virtual void append(std::string& out, std::span<const Column> columns, size_t row) = 0;
  /// The columns' names, for a table that skips a header.
  virtual void append_header(std::string& out) = 0;
};

/// A format with a row on each line of a text file.
class LineFormat : public Format {
 public:
  [[nodiscard]] bool can_split(const Layout& layout, const DataFile& file) const final;
  [[nodiscard]] std::unique_ptr<RowReader> read(const Layout& layout, const Split& split,
                                                std::shared_ptr<InputFile> input,
                                                std::vector<size_t> wanted) const final;
  [[nodiscard]] std::string extension(const Layout& layout) const final;
  [[nodiscard]] std::unique_ptr<RowWriter> write(const Layout& layout,
                                                 OutputFile& output) const final;

  [[nodiscard]] virtual std::unique_ptr<LineParser> parser(const Layout& layout,
                                                           std::vector<size_t> wanted) const = 0;
  [[nodiscard]] virtual std::unique_ptr<LinePrinter> printer(const Layout& layout) const = 0;

  /// Throws, naming the cause, if these first lines of a file are plainly not of the layout. None
  /// is empty.
  virtual void check(const Layout& layout, std::span<const std::string> lines) const = 0;
};

/// A `check` for lines that should have `separator` between their fields. `inner` are characters
/// that a field is expected to hold.
void check_separator(const Layout& layout, std::span<const std::string> lines,
                     std::string_view separator, std::string_view inner = "");

/// Hive's own text, OpenCSV, and JSON.
const LineFormat& delimited_format();
const LineFormat& csv_format();
const LineFormat& json_format();

}  // namespace skep::query
