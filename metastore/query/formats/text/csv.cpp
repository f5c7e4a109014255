#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/parameters.h"
#include "query/formats/text/charset.h"
#include "query/formats/text/line_format.h"
#include "query/value/java_string.h"

// OpenCSVSerde, with the rules of opencsv 2.3. Every column is a string.
namespace skep::query {
namespace {

std::string mark(const Layout& layout, const std::string& key, std::string_view otherwise) {
  const std::string_view text = parameter(layout.properties, key);
  return std::string(text.empty() ? otherwise : FirstCharacter(text).bytes);
}

struct Marks {
  explicit Marks(const Layout& layout)
      : separator(mark(layout, "separatorChar", ",")),
        quote(mark(layout, "quoteChar", "\"")),
        escape(mark(layout, "escapeChar", "\"")),
        doubles_quotes(escape == "\"") {
    if (doubles_quotes) escape = "\\";
    if (separator == quote || separator == escape || quote == escape)
      fail(ErrorKind::kInvalidInput, "separatorChar, quoteChar and escapeChar must all differ");
  }

  std::string separator;
  std::string quote;
  std::string escape;
  bool doubles_quotes;  ///< In writing. A reader takes both ways to escape a quote.
};

/// Whether Java would count more than two characters.
bool is_past_start(std::string_view text) {
  int units = 0;
  for (const char c : text.substr(0, 9)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80 || byte >= 0xC0) units += byte >= 0xF0 ? 2 : 1;
  }
  return units > 2;
}

class CsvParser final : public LineParser {
 public:
  CsvParser(const Layout& layout, std::vector<size_t> wanted)
      : marks_(layout),
        wanted_(std::move(wanted)),
        fields_(wanted_.empty() ? 0 : std::ranges::max(wanted_) + 1) {}

  bool parse(std::string_view line, std::span<Column> columns, size_t row) override {
    if (columns.empty()) return true;
    if (!is_utf8(line)) line = repaired_ = repaired_utf8(line);
    line_ = rest_ = line;
    size_t found = 0;
    has_more_ = !line.empty();
    while (has_more_ && found < fields_.size() && read_field(fields_[found])) ++found;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (wanted_[i] < found) {
        columns[i].set<std::string_view>(row, fields_[wanted_[i]]);
      } else {
        columns[i].set_null(row);
      }
    }
    return true;
  }

 private:
  bool take(const std::string& mark) {
    return !rest_.empty() && rest_.front() == mark.front() && absl::ConsumePrefix(&rest_, mark);
  }

  bool copy(const std::string& mark, std::string& field) {
    if (!take(mark)) return false;
    field += mark;
    return true;
  }

  /// False if its quotes are still open at the end of the line.
  bool read_field(std::string& field) {
    field.clear();
    bool is_quoted = false;
    bool has_begun = false;
    while (!rest_.empty()) {
      const bool can_escape = is_quoted || has_begun;
      if (take(marks_.escape)) {
        if (can_escape && !copy(marks_.quote, field)) copy(marks_.escape, field);
      } else if (take(marks_.quote)) {
        if (!can_escape || !copy(marks_.quote, field)) {
          keep_inner_quote(field);
          is_quoted = !is_quoted;
        }
        has_begun = !has_begun;
      } else if (!is_quoted && take(marks_.separator)) {
        return true;
      } else {
        field += rest_.front();
        rest_.remove_prefix(1);
        has_begun = true;
      }
    }
    has_more_ = false;
    return !is_quoted;
  }

  /// A quote that is at neither end of a field is part of it, unless only spaces came before.
  void keep_inner_quote(std::string& field) const {
    const std::string_view before =
        line_.substr(0, line_.size() - rest_.size() - marks_.quote.size());
    if (rest_.empty() || rest_.starts_with(marks_.separator) ||
        before.ends_with(marks_.separator) || !is_past_start(before))
      return;
    if (!field.empty() && absl::StripAsciiWhitespace(field).empty()) {
      field.clear();
    } else {
      field += marks_.quote;
    }
  }

  Marks marks_;
  std::vector<size_t> wanted_;
  std::vector<std::string> fields_;  ///< Up to the last one that is wanted.
  std::string repaired_;
  std::string_view line_;
  std::string_view rest_;
  bool has_more_ = false;
};

class CsvPrinter final : public LinePrinter {
 public:
  explicit CsvPrinter(const Layout& layout)
      : columns_(layout.columns),
        marks_(layout),
        escapes_{
            {marks_.quote, (marks_.doubles_quotes ? marks_.quote : marks_.escape) + marks_.quote},
            {marks_.escape, marks_.escape + marks_.escape}} {}

  void append(std::string& out, std::span<const Column> columns, size_t row) override {
    for (size_t i = 0; i < columns.size(); ++i) {
      if (i > 0) out += marks_.separator;
      if (!columns[i].is_null(row)) append_field(out, columns[i].get<std::string_view>(row), i);
    }
  }

  void append_header(std::string& out) override {
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (i > 0) out += marks_.separator;
      append_field(out, columns_[i].name, i);
    }
  }

 private:
  void append_field(std::string& out, std::string_view text, size_t column) const {
    if (std::ranges::any_of(text, [](char c) { return c == '\n' || c == '\r'; })) {
      fail(ErrorKind::kInvalidInput, "A value of the column ", columns_[column].name,
           " holds a line break, which OpenCSVSerde cannot read back. Use another format");
    }
    absl::StrAppend(&out, marks_.quote, absl::StrReplaceAll(text, escapes_), marks_.quote);
  }

  const std::vector<Field>& columns_;
  Marks marks_;
  std::vector<std::pair<std::string, std::string>> escapes_;
};

class CsvFormat final : public LineFormat {
 public:
  [[nodiscard]] std::string_view name() const override { return "CSV"; }

  [[nodiscard]] std::unique_ptr<LineParser> parser(const Layout& layout,
                                                   std::vector<size_t> wanted) const override {
    return std::make_unique<CsvParser>(layout, std::move(wanted));
  }

  [[nodiscard]] std::unique_ptr<LinePrinter> printer(const Layout& layout) const override {
    return std::make_unique<CsvPrinter>(layout);
  }

  void check(const Layout& layout, std::span<const std::string> lines) const override {
    check_separator(layout, lines, Marks(layout).separator);
  }
};

}  // namespace

const LineFormat& csv_format() {
  static const CsvFormat kFormat;
  return kFormat;
}

}  // namespace skep::query
