#include "query/ddl/report.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "query/context/secrets.h"
#include "query/value/java_string.h"

namespace skep::query::ddl {
namespace {

constexpr size_t kColumnWidth = 20;

std::string blank_like(const std::string& cell) {
  std::string blank(count_characters(cell), ' ');
  return blank;
}

std::string escaped(std::string_view text, std::string_view special) {
  constexpr std::string_view kControls = "\b\t\n\r";
  constexpr std::string_view kLetters = "btnr";
  std::string out;
  for (const char byte : text) {
    if (const size_t control = kControls.find(byte); control != std::string_view::npos) {
      out += {'\\', kLetters[control]};
    } else if (static_cast<unsigned char>(byte) < ' ') {
      const std::string digits = absl::StrCat(absl::Hex(byte, absl::kZeroPad4));
      absl::StrAppend(&out, "\\u", absl::AsciiStrToUpper(digits));
    } else {
      if (special.find(byte) != std::string_view::npos) out += '\\';
      out += byte;
    }
  }
  return out;
}

}  // namespace

Report::Report(const Context& context, const Cells& headings) : pads_(context.pads_descriptions) {
  for (const std::string& heading : headings) fields_.push_back({heading, Kind::kString});
}

void Report::add(Cells cells) {
  Value::List& row = rows_.emplace_back();
  for (std::string& cell : cells) row.push_back({std::move(cell)});
  row.resize(fields_.size(), pads_ ? Value{std::string(" ")} : Value());
}

void Report::add_lines(std::string_view text) {
  for (const std::string_view line : absl::StrSplit(text, '\n')) add({std::string(line)});
}

void Report::add_wrapped(Cells first, const Cells& rest, std::string_view value) {
  std::vector<std::string_view> lines = absl::StrSplit(value, absl::ByAnyChar("\r\n"));
  while (lines.size() > 1 && lines.back().empty()) lines.pop_back();
  for (const std::string_view line : lines) {
    first.push_back(padded(line));
    add(std::exchange(first, rest));
  }
}

void Report::add_aligned(Cells cells, std::string_view prefix) {
  for (std::string& cell : std::span(cells).first(cells.size() - 1))
    cell = pads_ ? padded(cell) : java_escaped(cell);
  cells.front().insert(0, prefix);
  if (!pads_) {
    cells.back() = java_escaped(cells.back());
    add(std::move(cells));
    return;
  }
  const std::string last = std::move(cells.back());
  cells.pop_back();
  Cells blanks(cells.size());
  std::ranges::transform(cells, blanks.begin(), blank_like);
  add_wrapped(std::move(cells), blanks, last);
}

void Report::add_field(const std::string& name, std::string_view value) {
  add_wrapped({padded(name)}, {"", blank_like(padded(name))}, value);
}

void Report::add_parameters(const std::string& title, const Parameters& parameters) {
  if (parameters.empty()) return;
  add({title});
  for (const auto& [key, value] : parameters) {
    const std::string shown = shown_property(key, value);
    if (pads_ && key == "comment") {
      add_wrapped({"", padded(key)}, {"", blank_like(padded(key))}, shown);
    } else {
      add({"", padded(key), padded(java_escaped(shown))});
    }
  }
}

void Report::add_section(const std::string& title) {
  add({""});
  add({title});
}

std::unique_ptr<Rows> Report::rows() { return fixed_rows(fields_, std::exchange(rows_, {})); }

std::string padded(std::string_view text) {
  std::string out(text);
  out.append(kColumnWidth - std::min(kColumnWidth, count_characters(text)), ' ');
  return out;
}

std::string java_escaped(std::string_view text) { return escaped(text, R"(\")"); }

std::string quoted_string(std::string_view text) {
  return absl::StrCat("'", escaped(text, R"(\';)"), "'");
}

std::string java_list(const std::vector<std::string>& items) {
  return absl::StrCat("[", absl::StrJoin(items, ", "), "]");
}

std::string java_lists(const std::vector<std::vector<std::string>>& lists) {
  std::vector<std::string> items(lists.size());
  std::ranges::transform(lists, items.begin(), java_list);
  return java_list(items);
}

std::string java_map(const Parameters& parameters) {
  std::vector<std::string> entries;
  for (const auto& [key, value] : parameters)
    entries.push_back(absl::StrCat(key, "=", shown_property(key, value)));
  return absl::StrCat("{", absl::StrJoin(entries, ", "), "}");
}

std::string principal_name(hms::PrincipalType::type type) {
  if (type == hms::PrincipalType::ROLE) return "ROLE";
  return type == hms::PrincipalType::GROUP ? "GROUP" : "USER";
}

}  // namespace skep::query::ddl
