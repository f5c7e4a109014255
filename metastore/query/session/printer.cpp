#include "query/session/printer.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/text.h"
#include "query/value/calendar.h"
#include "query/value/java_string.h"
#include "query/value/numbers.h"
#include "query/value/print.h"

namespace skep::query {
namespace {

/// One very long cell pushes its own row out, not every row.
constexpr size_t kWidestColumn = 60;

/// As `append_printed`, but the common types do not go through a `Value`.
void append_cell(std::string& out, const Column& column, size_t row) {
  switch (column.is_null(row) ? Kind::kVoid : column.type().kind) {
    case Kind::kVoid:
      out += "NULL";
      return;
    case Kind::kInt:
      absl::StrAppend(&out, column.get<std::int32_t>(row));
      return;
    case Kind::kBigint:
      absl::StrAppend(&out, column.get<std::int64_t>(row));
      return;
    case Kind::kDouble:
      append_double(out, column.get<double>(row));
      return;
    case Kind::kDecimal:
      append_decimal(out, column.get<Int128>(row), column.type().scale);
      return;
    case Kind::kDate:
      append_date(out, column.get<std::int32_t>(row));
      return;
    case Kind::kString:
    case Kind::kVarchar:
      if (const auto text = column.get<std::string_view>(row); is_utf8(text)) {
        out += text;
        return;
      }
      break;
    default:
      break;
  }
  append_printed(out, column.value(row), column.type());
}

/// Puts what `out` holds from `start` on in quotes, if it needs them.
void quote_for_csv(std::string& out, size_t start) {
  const std::string_view cell = std::string_view(out).substr(start);
  if (!cell.empty() && cell.find_first_of(",\"\r\n") == std::string_view::npos) return;
  const std::string quoted = absl::StrCat("\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}}), "\"");
  out.replace(start, std::string::npos, quoted);
}

void append_json_text(std::string& out, std::string_view text) {
  std::string buffer;
  append_json_string(out, repaired(text, buffer));
}

void append_json_key(std::string& out, const Value& key, const Type& type) {
  append_json_text(out, printed(key, type));
}

void append_json(std::string& out, const Value& value, const Type& type) {
  if (value.is_null()) {
    out += "null";
  } else if (!type.is_primitive()) {
    append_json_members(out, value.list(), type, {append_json_text, append_json_key, append_json});
  } else if (type.kind == Kind::kBinary) {
    append_json_text(out, absl::Base64Escape(value.text()));
  } else if (type.is_floating() ? std::isfinite(value.real()) : type.kind <= Kind::kDecimal) {
    append_printed(out, value, type);
  } else {
    append_json_text(out, printed(value, type));
  }
}

/// A repeated name is numbered, as readers would keep only one of its values.
std::vector<std::string> json_keys(const std::vector<Field>& fields) {
  std::set<std::string> taken;
  std::vector<std::string> keys;
  for (const Field& field : fields) {
    std::string name = field.name;
    for (int count = 2; !taken.insert(name).second; ++count)
      name = absl::StrCat(field.name, "_", count);
    append_json_text(keys.emplace_back(), name);
    keys.back() += ':';
  }
  return keys;
}

}  // namespace

Printer::Printer(const std::vector<Field>& fields, Style style, bool has_header)
    : fields_(fields),
      style_(style),
      owes_header_(style == Style::kTabs ? has_header : style != Style::kJson),
      keys_(style == Style::kJson ? json_keys(fields) : std::vector<std::string>()),
      widths_(fields.size()) {}

void Printer::append(std::string& out, const Batch& batch) {
  if (style_ == Style::kTable) {
    append_table(out, batch);
    return;
  }
  if (std::exchange(owes_header_, false)) append_header(out);
  for (size_t row = 0; row < batch.rows; ++row) append_row(out, batch, row);
}

void Printer::append_header(std::string& out) const {
  for (const Field& field : fields_) {
    if (&field != &fields_.front()) out += style_ == Style::kCsv ? ',' : '\t';
    const size_t start = out.size();
    out += field.name;
    if (style_ == Style::kCsv) quote_for_csv(out, start);
  }
  out += '\n';
}

void Printer::append_row(std::string& out, const Batch& batch, size_t row) const {
  if (style_ == Style::kJson) out += '{';
  for (size_t i = 0; i < batch.columns.size(); ++i) {
    const Column& column = batch.columns[i];
    if (i > 0) out += style_ == Style::kTabs ? '\t' : ',';
    if (style_ == Style::kTabs) {
      append_cell(out, column, row);
    } else if (style_ == Style::kJson) {
      append_json(out += keys_[i], column.value(row), column.type());
    } else if (!column.is_null(row)) {
      const size_t start = out.size();
      append_cell(out, column, row);
      quote_for_csv(out, start);
    }
  }
  if (style_ == Style::kJson) out += '}';
  out += '\n';
}

void Printer::append_table(std::string& out, const Batch& batch) {
  const bool has_header = std::exchange(owes_header_, false);
  std::vector<std::vector<std::string>> lines(batch.rows + 1);
  for (size_t i = 0; i < fields_.size(); ++i) {
    for (size_t line = 0; line < lines.size(); ++line) {
      std::string cell = line == 0 ? fields_[i].name : "";
      if (line > 0) append_cell(cell, batch.columns[i], line - 1);
      const size_t width = display_width(lines[line].emplace_back(printable(cell)));
      widths_[i] = std::max(widths_[i], std::min(width, kWidestColumn));
    }
  }
  if (has_header) append_aligned(out, lines.front());
  for (size_t i = 0; i < fields_.size(); ++i) lines.front()[i].assign(widths_[i], '-');
  for (size_t line = has_header ? 0 : 1; line < lines.size(); ++line)
    append_aligned(out, lines[line]);
}

void Printer::append_aligned(std::string& out, const std::vector<std::string>& cells) const {
  size_t padding = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    const size_t room = widths_[i] - std::min(widths_[i], display_width(cells[i]));
    const size_t before = fields_[i].type.is_number() ? room : 0;
    if (!cells[i].empty()) out.append(std::exchange(padding, 0) + before, ' ').append(cells[i]);
    padding += room - before + 2;
  }
  out += '\n';
}

}  // namespace skep::query
