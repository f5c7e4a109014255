#include "query/formats/text/lines.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "base/text.h"
#include "query/formats/table_words.h"

namespace skep::query {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

size_t line_count(const Layout& layout, const std::string& key, std::int64_t most) {
  const auto found = layout.properties.find(key);
  if (found == layout.properties.end()) return 0;
  const std::optional<std::int64_t> count = parse_integer(found->second);
  if (!count || *count > most) {
    fail(ErrorKind::kInvalidInput, key, " must be a number up to ", most, ", not '", found->second,
         "'");
  }
  return static_cast<size_t>(std::max<std::int64_t>(*count, 0));
}

}  // namespace

Margins Margins::of(const Layout& layout) {
  return {.header = line_count(layout, kHeaderLines, 1'000'000),
          .footer = line_count(layout, kFooterLines, 100)};
}

void refuse_margins(const Layout& layout, std::string_view file) {
  const Margins margins = Margins::of(layout);
  if (margins.header + margins.footer > 0)
    fail(ErrorKind::kUnsupported, "Header and footer lines in ", file, " are not supported");
}

Lines::Lines(const Split& split, std::shared_ptr<InputFile> input, Margins margins)
    : split_(split),
      input_(std::move(input)),
      margins_(margins),
      bytes_(input_, split.file.size, std::max<std::int64_t>(split.begin - 1, 0),
             codec_of_file(split.file.location)),
      end_(split.end < split.file.size ? split.end : std::numeric_limits<std::int64_t>::max()) {}

void Lines::start() {
  has_started_ = true;
  if (split_.begin > 0) {
    next_in_file();  // The end of a line of the split before, or just its line break.
    count_ = 0;
    return;
  }
  size_t skipped = 0;
  while (skipped < margins_.header && next_in_file()) ++skipped;
}

std::optional<std::string_view> Lines::next() {
  if (!has_started_) start();
  if (margins_.footer == 0) return next_in_file();
  if (ahead_.size() > margins_.footer) ahead_.pop_front();
  while (ahead_.size() <= margins_.footer) {
    const std::optional<std::string_view> line = next_in_file();
    if (!line) return std::nullopt;
    ahead_.emplace_back(*line);
  }
  return ahead_.front();
}

size_t Lines::find_end(size_t from) {
  const std::string_view text = bytes_.buffered();
  if (!has_returns_) return text.find('\n', from);
  const auto* found = std::ranges::find_if(text.substr(from).begin(), text.end(),
                                           [](char c) { return c == '\n' || c == '\r'; });
  return found == text.end() ? kNowhere : static_cast<size_t>(found - text.begin());
}

std::optional<std::string_view> Lines::next_in_file() {
  if (bytes_.offset() >= end_) return std::nullopt;
  const bool is_first = bytes_.offset() == 0 && split_.begin == 0;
  size_t length = find_end(0);
  // The byte after a line's end is needed too, as a CR may be half of one.
  while (length == kNowhere || length + 1 == bytes_.buffered().size()) {
    const size_t searched = std::min(length, bytes_.buffered().size());
    if (!bytes_.read_more()) break;
    has_returns_ = bytes_.buffered().find('\r') != kNowhere;
    length = find_end(searched);
  }
  const std::string_view text = bytes_.buffered();
  if (text.empty() || (is_first && text == kByteOrderMark)) return std::nullopt;
  std::string_view line = text.substr(0, length);
  const size_t ending = text.substr(line.size()).starts_with("\r\n") ? 2 : 1;
  bytes_.consume(std::min(line.size() + ending, text.size()));
  if (is_first && line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  ++count_;
  return line;
}

std::int64_t Lines::number() const {
  std::int64_t number = count_ - static_cast<std::int64_t>(margins_.footer);
  if (split_.begin == 0) return number;
  Lines before({.file = split_.file, .end = split_.begin}, input_, {});
  while (before.next()) ++number;
  return number;
}

}  // namespace skep::query
