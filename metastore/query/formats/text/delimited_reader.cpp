#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

#include "base/error.h"
#include "query/formats/text/delimited.h"
#include "query/formats/text/timestamp_formats.h"
#include "query/value/convert.h"
#include "query/value/numbers.h"
#include "query/value/order.h"

namespace skep::query {
namespace {

using Pieces = std::vector<std::string_view>;

constexpr size_t kAll = std::string_view::npos;
/// Hive takes nothing shorter for a date or a timestamp.
constexpr size_t kShortestDate = 8;

/// The high bit of each of eight bytes that is `wanted`.
std::uint64_t matches_in_word(const char* bytes, char wanted) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  constexpr std::uint64_t kLowBits = 0x7F * kOnes;
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  word ^= kOnes * static_cast<unsigned char>(wanted);
  return ~(((word & kLowBits) + kLowBits) | word | kLowBits);
}

/// Hive decodes what has only the letters of base64 and white space, and keeps all else.
std::string_view decode_binary(std::string_view text, std::string& decoded) {
  std::string letters;
  bool has_ended = false;
  for (char c : text) {
    if (c == '-') c = '+';
    if (c == '_') c = '/';
    if (absl::ascii_isalnum(c) || c == '+' || c == '/') {
      if (!has_ended) letters += c;
    } else if (c == '=') {
      has_ended = true;
    } else if (!absl::StrContains(" \t\r\n", c)) {
      return text;
    }
  }
  if (letters.size() % 4 == 1) letters.pop_back();
  return absl::Base64Unescape(letters, &decoded) && !decoded.empty() ? decoded : text;
}

std::optional<bool> read_boolean(std::string_view text) {
  if (absl::EqualsIgnoreCase(text, "true")) return true;
  if (absl::EqualsIgnoreCase(text, "false")) return false;
  return std::nullopt;
}

/// The two places where a primitive goes: a column's row, or a member of a nested value.
struct Cell {
  template <class T>
  void set(T value) {
    column.set<T>(row, value);
  }
  void set_null() { column.set_null(row); }

  Column& column;
  size_t row;
};

struct Member {
  template <class T>
  void set(T item) {
    if constexpr (std::is_same_v<T, std::string_view>) {
      value.data = std::string(item);
    } else if constexpr (std::is_floating_point_v<T>) {
      value.data = double{item};
    } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, Int128>) {
      value.data = item;
    } else {
      value.data = std::int64_t{item};
    }
  }
  void set_null() { value = {}; }

  Value& value;
};

template <class T, class Target, class Read>
void store(Target target, const std::optional<Read>& read) {
  if (read) {
    target.set(static_cast<T>(*read));
  } else {
    target.set_null();
  }
}

class DelimitedParser final : public LineParser {
 public:
  DelimitedParser(const Layout& layout, std::vector<size_t> wanted)
      : delimiters_(layout),
        timestamps_(layout),
        wanted_(std::move(wanted)),
        fields_(wanted_.empty() ? 0 : std::ranges::max(wanted_) + 1),
        takes_rest_(delimiters_.last_takes_rest && fields_.size() == layout.columns.size()) {}

  bool parse(std::string_view line, std::span<Column> columns, size_t row) override {
    if (columns.empty()) return true;
    if (delimiters_.charset != nullptr) line = delimiters_.charset->to_utf8(line);
    const size_t found = split_line(line);
    if (takes_rest_ && found == fields_.size())
      fields_.back() = {fields_.back().begin(), line.end()};
    for (size_t i = 0; i < columns.size(); ++i) {
      Column& column = columns[i];
      const std::string_view text = fields_[wanted_[i]];
      if (wanted_[i] >= found || text == delimiters_.null) {
        column.set_null(row);
      } else if (column.type().is_primitive()) {
        read_primitive(text, column.type(), Cell{column, row});
      } else {
        column.set_value(row, read_value(text, column.type(), 1));
      }
    }
    return true;
  }

 private:
  /// Fills `fields_`, and returns how many of them the line has.
  size_t split_line(std::string_view line) {
    if (delimiters_.escape && absl::StrContains(line, *delimiters_.escape)) {
      const Pieces pieces = split(line, 0, fields_.size() + 1);
      const size_t found = std::min(pieces.size(), fields_.size());
      std::copy_n(pieces.begin(), found, fields_.begin());
      return found;
    }
    const char separator = delimiters_.separators.front();
    const char* const end = line.data() + line.size();
    const char* start = line.data();
    size_t found = 0;
    const auto is_last_field = [&](const char* stop) {
      fields_[found++] = {start, stop};
      start = stop + 1;
      return found == fields_.size();
    };
    const char* at = start;
    for (; end - at >= 8; at += 8) {
      for (std::uint64_t bits = matches_in_word(at, separator); bits != 0; bits &= bits - 1)
        if (is_last_field(at + (std::countr_zero(bits) / 8))) return found;
    }
    for (; at < end; ++at)
      if (*at == separator && is_last_field(at)) return found;
    fields_[found] = {start, end};
    return found + 1;
  }

  /// Into at most `most` pieces, of which the last has the rest.
  [[nodiscard]] Pieces split(std::string_view text, size_t depth, size_t most) const {
    Pieces pieces;
    size_t start = 0;
    for (size_t i = 0; i < text.size() && pieces.size() + 1 < most; ++i) {
      if (text[i] == delimiters_.separators[depth]) {
        pieces.push_back(text.substr(start, i - start));
        start = i + 1;
      } else if (text[i] == delimiters_.escape) {
        ++i;
      }
    }
    pieces.push_back(text.substr(start));
    return pieces;
  }

  std::string_view unescape(std::string_view text) {
    if (!delimiters_.escape || !absl::StrContains(text, *delimiters_.escape)) return text;
    scratch_.clear();
    for (size_t i = 0; i < text.size(); ++i) {
      char c = text[i];
      if (c == delimiters_.escape && i + 1 < text.size()) {
        c = text[++i];
        if (c == 'n') c = '\n';
        if (c == 'r') c = '\r';
      }
      scratch_ += c;
    }
    return scratch_;
  }

  template <class Target>
  void read_primitive(std::string_view text, const Type& type, Target target) {
    switch (type.kind) {
      case Kind::kBoolean:
        return store<bool>(target, read_boolean(text));
      case Kind::kTinyint:
        return store<std::int8_t>(target, read_integer(text, type.kind));
      case Kind::kSmallint:
        return store<std::int16_t>(target, read_integer(text, type.kind));
      case Kind::kInt:
        return store<std::int32_t>(target, read_integer(text, type.kind));
      case Kind::kBigint:
        return store<std::int64_t>(target, read_integer(text, type.kind));
      case Kind::kDecimal:
        if (text.starts_with(' ') || text.ends_with(' ')) return target.set_null();
        return store<Int128>(target, read_decimal(text, type));
      case Kind::kFloat:
        return store<float>(target, read_float(text));
      case Kind::kDouble:
        return store<double>(target, read_double(text));
      case Kind::kString:
        return target.set(unescape(text));
      case Kind::kChar:
      case Kind::kVarchar:
        return target.set(fit_text(unescape(text), type));
      case Kind::kBinary:
        return target.set(decode_binary(text, scratch_));
      case Kind::kDate:
        if (text.size() < kShortestDate) return target.set_null();
        return store<std::int32_t>(target, read_plain_date(text));
      case Kind::kTimestamp:
        if (text.size() < kShortestDate) return target.set_null();
        return store<Int128>(target, timestamps_.read(text));
      case Kind::kYearMonth:
        return store<std::int32_t>(target, read_year_month(text));
      case Kind::kDayTime:
        return store<Int128>(target, read_day_time(text));
      case Kind::kVoid:
        return target.set_null();
      default:
        fail(ErrorKind::kUnsupported, "Values of type ", type.name(), " are not supported");
    }
  }

  Value read_value(std::string_view text, const Type& type, size_t depth) {
    Value value;
    if (text == delimiters_.null) return value;
    if (type.kind == Kind::kArray) return {read_array(text, type, depth)};
    if (type.kind == Kind::kMap) return {read_map(text, type, depth)};
    if (type.kind == Kind::kStruct) return {read_struct(text, type, depth)};
    read_primitive(text, type, Member{value});
    return value;
  }

  Value::List read_array(std::string_view text, const Type& type, size_t depth) {
    Value::List elements;
    if (text.empty()) return elements;
    for (const std::string_view piece : split(text, depth, kAll))
      elements.push_back(read_value(piece, type.element(), depth + 1));
    return elements;
  }

  /// Of entries with the same key, the first counts.
  Value::List read_map(std::string_view text, const Type& type, size_t depth) {
    Value::List entries;
    if (text.empty()) return entries;
    std::set<Value, Ascending> keys(Ascending{&type.key()});
    for (const std::string_view piece : split(text, depth, kAll)) {
      const Pieces halves = split(piece, depth + 1, 2);
      Value::List entry(2);
      entry[0] = read_value(halves[0], type.key(), depth + 2);
      if (entry[0].is_null() || !keys.insert(entry[0]).second) continue;
      if (halves.size() == 2) entry[1] = read_value(halves[1], type.value(), depth + 2);
      entries.push_back({std::move(entry)});
    }
    return entries;
  }

  Value::List read_struct(std::string_view text, const Type& type, size_t depth) {
    Value::List members(type.fields.size());
    const Pieces pieces =
        split(text, depth, members.size() + (delimiters_.last_takes_rest ? 0 : 1));
    for (size_t i = 0; i < std::min(members.size(), pieces.size()); ++i)
      members[i] = read_value(pieces[i], type.fields[i].type, depth + 1);
    return members;
  }

  Delimiters delimiters_;
  TimestampFormats timestamps_;
  std::vector<size_t> wanted_;
  Pieces fields_;  ///< Up to the last one that is wanted.
  bool takes_rest_;
  std::string scratch_;
};

}  // namespace

std::unique_ptr<LineParser> delimited_parser(const Layout& layout, std::vector<size_t> wanted) {
  return std::make_unique<DelimitedParser>(layout, std::move(wanted));
}

}  // namespace skep::query
