#include <absl/strings/escaping.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "query/formats/text/delimited.h"
#include "query/value/print.h"

namespace skep::query {
namespace {

using ByteSet = std::array<bool, 256>;

size_t index_of(char byte) { return static_cast<unsigned char>(byte); }

bool holds_any(std::string_view text, const ByteSet& bytes) {
  return std::ranges::any_of(text, [&](char c) { return bytes[index_of(c)]; });
}

class DelimitedPrinter final : public LinePrinter {
 public:
  explicit DelimitedPrinter(const Layout& layout) : columns_(layout.columns), delimiters_(layout) {
    for (const char c : delimiters_.separators + "\r\n") special_[index_of(c)] = true;
    if (delimiters_.escape) special_[index_of(*delimiters_.escape)] = true;
  }

  void append(std::string& out, std::span<const Column> columns, size_t row) override {
    const size_t start = out.size();
    for (column_ = 0; column_ < columns.size(); ++column_) {
      const Column& column = columns[column_];
      if (column_ > 0) out += delimiters_.separators.front();
      enclosing_ = "\r\n";
      if (!delimiters_.last_takes_rest || column_ + 1 < columns.size())
        enclosing_ += delimiters_.separators.front();
      if (column.is_null(row)) {
        out += delimiters_.null;
      } else if (column.type().kind == Kind::kString) {
        append_text(out, column.get<std::string_view>(row), true);
      } else {
        append_value(out, column.value(row), column.type(), 1);
      }
    }
    if (delimiters_.charset == nullptr) return;
    out.replace(start, std::string::npos,
                delimiters_.charset->from_utf8(std::string_view(out).substr(start)));
  }

  void append_header(std::string& out) override {
    for (const Field& column : columns_) {
      if (&column != columns_.data()) out += delimiters_.separators.front();
      out += absl::Utf8SafeCEscape(column.name);
    }
  }

 private:
  void append_value(std::string& out, const Value& value, const Type& type, size_t depth) {
    if (value.is_null()) {
      out += delimiters_.null;
    } else if (type.kind == Kind::kBinary) {
      append_text(out, absl::Base64Escape(value.text()), false);
    } else if (type.is_primitive()) {
      scratch_.clear();
      append_printed(scratch_, value, type);
      append_text(out, scratch_, type.is_text());
    } else {
      append_members(out, value.list(), type, depth);
    }
  }

  void append_members(std::string& out, const Value::List& members, const Type& type,
                      size_t depth) {
    enclosing_ += delimiters_.separators[depth];
    for (size_t i = 0; i < members.size(); ++i) {
      if (i > 0) out += delimiters_.separators[depth];
      if (type.kind == Kind::kMap) {
        append_entry(out, members[i].list(), type, depth + 1);
      } else {
        const Type& member = type.kind == Kind::kArray ? type.element() : type.fields[i].type;
        append_value(out, members[i], member, depth + 1);
      }
    }
    enclosing_.pop_back();
  }

  /// Only the first separator ends the key, so the value may hold more.
  void append_entry(std::string& out, const Value::List& entry, const Type& map, size_t depth) {
    enclosing_ += delimiters_.separators[depth];
    append_value(out, entry[0], map.key(), depth + 1);
    enclosing_.pop_back();
    out += delimiters_.separators[depth];
    append_value(out, entry[1], map.value(), depth + 1);
  }

  /// Readers undo escapes only in strings.
  void append_text(std::string& out, std::string_view text, bool is_string) {
    if (!holds_any(text, special_)) {
      out += text;
    } else if (is_string && delimiters_.escape) {
      append_escaped(out, text, *delimiters_.escape);
    } else {
      const size_t clash = text.find_first_of(enclosing_);
      if (clash != std::string_view::npos) refuse(text[clash], is_string);
      out += text;
    }
  }

  void append_escaped(std::string& out, std::string_view text, char escape) {
    for (char c : text) {
      if (special_[index_of(c)]) {
        if (c == 'n' || c == 'r') refuse(c, false);  // Escaped, they stand for line breaks.
        out += escape;
        if (c == '\n') c = 'n';
        if (c == '\r') c = 'r';
      }
      out += c;
    }
  }

  [[noreturn]] void refuse(char clash, bool escape_helps) const {
    fail(ErrorKind::kInvalidInput, "A value of the column ", columns_[column_].name, " holds '",
         absl::CEscape({&clash, 1}), "', which is a delimiter of this text format, so its row ",
         "would not be read back as it is. Use ",
         escape_helps ? "ESCAPED BY, another delimiter" : "another delimiter",
         " or another format");
  }

  const std::vector<Field>& columns_;
  Delimiters delimiters_;
  ByteSet special_{};
  size_t column_ = 0;
  std::string enclosing_;  ///< The bytes that would end the value that is being written.
  std::string scratch_;
};

}  // namespace

std::unique_ptr<LinePrinter> delimited_printer(const Layout& layout) {
  return std::make_unique<DelimitedPrinter>(layout);
}

}  // namespace skep::query
