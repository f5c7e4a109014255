// Functions that join, cut and change strings.

#include <unicode/uchar.h>

#include <cmath>
#include <limits>

#include "base/error.h"
#include "query/functions/coercion.h"
#include "query/functions/kernels.h"
#include "query/functions/text/text.h"
#include "query/value/convert.h"
#include "query/value/java_string.h"

namespace skep::query::strings {
namespace {

Type concatenated_type(const std::vector<Term>& parts) {
  if (std::ranges::all_of(parts, [](const Term& t) { return t.type.kind == Kind::kBinary; })) {
    return Kind::kBinary;
  }
  Kind kind = Kind::kChar;
  int length = 0;
  for (const Term& part : parts) {
    if (!part.type.is_bounded()) return Kind::kString;
    if (part.type.kind == Kind::kVarchar) kind = Kind::kVarchar;
    length += part.type.precision;
    if (length > (kind == Kind::kChar ? kLongestChar : kLongestVarchar)) return Kind::kString;
  }
  return Type::bounded(kind, length);
}

Term concat(const Call& call) {
  call.expect(1, SIZE_MAX);
  Type type = concatenated_type(call.arguments);
  std::vector<Term> parts = call.arguments;
  if (type.kind != Kind::kBinary) {
    for (size_t i = 0; i < parts.size(); ++i) parts[i] = call.as_text(i);
  }
  return call.environment.execution.call(
      call.name, std::move(type), parts, [](std::span<const Column> in, Column& out, size_t rows) {
        std::string joined;
        for (size_t row = 0; row < rows; ++row) {
          if (std::ranges::any_of(in, [row](const Column& part) { return part.is_null(row); })) {
            out.set_null(row);
            continue;
          }
          joined.clear();
          for (const Column& part : in) joined += part.get<std::string_view>(row);
          out.set<std::string_view>(row, joined);
        }
      });
}

Term text_or_texts(const Call& call, size_t index) {
  const Term& term = call.arguments[index];
  if (index == 0 || term.type.kind != Kind::kArray) return only_text(call, index);
  const Type& element = term.type.element();
  if (!element.is_text() && element.kind != Kind::kVoid) {
    call.wrong_type(index, "a string or an array of strings");
  }
  return term;
}

/// Hive writes an array's elements as Java prints them: a null as `null`, and a char padded.
void append_elements(std::string& out, const Column& array, size_t row, std::string_view between) {
  const Column elements = array.elements();
  const auto [first, count] = array.range(row);
  for (size_t i = first; i < first + count; ++i) {
    if (i > first) out += between;
    if (elements.is_null(i)) {
      out += "null";
      continue;
    }
    const auto text = elements.get<std::string_view>(i);
    if (elements.type().kind == Kind::kChar) {
      append_padded(out, text, elements.type());
    } else {
      out += text;
    }
  }
}

void join_row(std::string& out, std::span<const Column> in, size_t row) {
  const auto separator = in[0].get<std::string_view>(row);
  std::string_view before;
  for (const Column& part : in.subspan(1)) {
    if (part.is_null(row)) continue;
    out += std::exchange(before, separator);
    if (part.type().kind == Kind::kArray) {
      append_elements(out, part, row, separator);
    } else {
      out += part.get<std::string_view>(row);
    }
  }
}

Term concat_ws(const Call& call) {
  call.expect(2, SIZE_MAX);
  const auto join = [](std::span<const Column> in, Column& out, size_t rows) {
    std::string joined;
    for (size_t row = 0; row < rows; ++row) {
      if (in[0].is_null(row)) {
        out.set_null(row);
        continue;
      }
      joined.clear();
      join_row(joined, in, row);
      out.set<std::string_view>(row, joined);
    }
  };
  return call.environment.execution.call(call.name, Kind::kString,
                                         each_argument(call, text_or_texts), join);
}

template <class View>
View slice(View text, std::int64_t start, std::int32_t length) {
  const auto size = static_cast<std::int64_t>(text.size());
  if (length <= 0 || std::abs(start) > size) return text.substr(0, 0);
  const std::int64_t first = start < 0 ? size + start : std::max<std::int64_t>(start - 1, 0);
  return text.substr(static_cast<size_t>(first), static_cast<size_t>(length));
}

Term substr(const Call& call) {
  call.expect(2, 3);
  const Term whole = text_or_binary(call, 0);
  const Term most = call.arguments.size() == 3
                        ? call.as(2, Kind::kInt)
                        : literal({std::int64_t{std::numeric_limits<int>::max()}}, Kind::kInt);
  const bool is_binary = whole.type.kind == Kind::kBinary;
  return row_function(call, is_binary ? Kind::kBinary : Kind::kString,
                      {whole, call.as(1, Kind::kInt), most},
                      [is_binary](std::string_view text, std::int32_t start, std::int32_t length) {
                        if (is_binary || is_ascii(text)) {
                          return std::string(slice(text, start, length));
                        }
                        return to_utf8(slice<std::u16string_view>(to_utf16(text), start, length));
                      });
}

/// Matches may overlap. From the right, Hive drops only the delimiter's first character.
std::string_view up_to_delimiter(std::string_view text, std::string_view delimiter,
                                 std::int64_t count) {
  if (delimiter.empty() || count == 0) return text.substr(0, 0);
  size_t at = count > 0 ? text.find(delimiter) : text.rfind(delimiter);
  for (auto left = std::abs(count) - 1; left > 0 && at != std::string_view::npos; --left) {
    if (count < 0 && at == 0) return text;
    at = count > 0 ? text.find(delimiter, at + 1) : text.rfind(delimiter, at - 1);
  }
  if (at == std::string_view::npos) return text;
  return count > 0 ? text.substr(0, at) : text.substr(next_character(text, at));
}

Term substring_index(const Call& call) {
  call.expect(3);
  return value_function(
      call, Kind::kString, {only_text(call, 0), pattern_text(call, 1), call.as(2, Kind::kInt)},
      [](const Value::List& in) -> Value {
        for (const Value& text : std::span(in).first(2)) {
          if (text.is_null() || text.text().empty()) return text;
        }
        if (in[2].is_null()) return {};
        return {std::string(up_to_delimiter(in[0].text(), in[1].text(), in[2].integer()))};
      });
}

Term change_case(const Call& call, std::string (*change)(std::string_view)) {
  call.expect(1);
  const Type& given = call.arguments[0].type;
  const Term changed = row_function(call, Kind::kString, {call.as_text(0)},
                                    [change](std::string_view text) { return change(text); });
  return given.is_bounded() ? cast(call.environment, changed, given) : changed;
}

Term initcap(const Call& call) {
  call.expect(1);
  return row_function(call, Kind::kString, {only_text(call, 0)}, [](std::string_view text) {
    std::u16string units = to_utf16(java_lower(text));
    bool starts_word = true;
    for (char16_t& unit : units) {
      if (starts_word) unit = static_cast<char16_t>(u_totitle(unit));
      starts_word = u_isWhitespace(unit) != 0;
    }
    return to_utf8(units);
  });
}

Term trim(const Call& call) {
  call.expect(1);
  return row_function(
      call, Kind::kString, {only_text(call, 0)},
      [left = call.name != "rtrim", right = call.name != "ltrim"](std::string_view text) {
        while (left && text.starts_with(' ')) text.remove_prefix(1);
        while (right && text.ends_with(' ')) text.remove_suffix(1);
        return text;
      });
}

template <class Text>
Text padded(Text text, size_t length, const Text& filler, bool on_left) {
  Text padding;
  while (text.size() + padding.size() < length) padding += filler;
  padding.resize(length - std::min(length, text.size()));
  text.insert(on_left ? 0 : text.size(), padding);
  text.resize(length);
  return text;
}

Term pad(const Call& call) {
  call.expect(3);
  return row_function(call, Kind::kString,
                      {call.as_text(0), call.as(1, Kind::kInt), call.as_text(2)},
                      [on_left = call.name == "lpad"](std::string_view text, std::int32_t length,
                                                      std::string_view filler) -> MaybeText {
                        if (filler.empty()) return std::nullopt;
                        if (length < 0)
                          fail(ErrorKind::kInvalidInput, "cannot pad to a length of ", length);
                        const auto size = static_cast<size_t>(length);
                        check_result_size(size);
                        if (is_ascii(text) && is_ascii(filler)) {
                          return padded(std::string(text), size, std::string(filler), on_left);
                        }
                        return to_utf8(padded(to_utf16(text), size, to_utf16(filler), on_left));
                      });
}

std::string replaced(std::string_view text, std::string_view old_text, std::string_view new_text) {
  std::string out;
  if (old_text.empty()) {
    check_result_size((text.size() + 1) * new_text.size());
    for (size_t at = 0; at < text.size(); at = next_character(text, at)) {
      absl::StrAppend(&out, new_text, text.substr(at, next_character(text, at) - at));
    }
    return out.append(new_text);
  }
  for (size_t at = text.find(old_text); at != std::string_view::npos; at = text.find(old_text)) {
    absl::StrAppend(&out, text.substr(0, at), new_text);
    check_result_size(out.size());
    text.remove_prefix(at + old_text.size());
  }
  return out.append(text);
}

Term replace(const Call& call) {
  call.expect(3);
  return row_function(
      call, Kind::kString,
      {call.as(0, Kind::kString), call.as(1, Kind::kString), call.as(2, Kind::kString)},
      [](std::string_view text, std::string_view old_text, std::string_view new_text) {
        return replaced(text, old_text, new_text);
      });
}

template <class View, class Append>
void translate_each(View text, View from, View to, Append append) {
  for (const auto character : text) {
    const size_t at = from.find(character);
    if (at == View::npos) {
      append(character);
    } else if (at < to.size()) {
      append(to[at]);
    }
  }
}

Term translate(const Call& call) {
  call.expect(3);
  return row_function(call, Kind::kString, each_argument(call, only_text),
                      [](std::string_view text, std::string_view from, std::string_view to) {
                        std::string out;
                        if (is_ascii(from) && is_ascii(to)) {
                          translate_each(text, from, to, [&](char byte) { out += byte; });
                        } else {
                          translate_each<std::u32string_view>(
                              to_code_points(text), to_code_points(from), to_code_points(to),
                              [&](char32_t code) { append_code_point(out, code); });
                        }
                        return out;
                      });
}

Term repeat(const Call& call, const Term& unit, const Term& times) {
  return row_function(call, Kind::kString, {unit, times},
                      [](std::string_view text, std::int32_t count) {
                        const size_t size = text.size() * static_cast<size_t>(std::max(count, 0));
                        check_result_size(size);
                        std::string out;
                        out.reserve(size);
                        while (out.size() < size) out += text;
                        return out;
                      });
}

Term reverse(const Call& call) {
  call.expect(1);
  return row_function(call, Kind::kString, {call.as(0, Kind::kString)}, [](std::string_view text) {
    std::string out(text);
    for (size_t at = 0, end = 0; at < text.size(); at = end) {
      end = next_character(text, at);
      text.copy(&out[text.size() - end], end - at, at);
    }
    return out;
  });
}

/// Hive goes by way of a 16-bit number.
std::string character_of(std::int64_t number) {
  std::string out;
  const auto narrow = static_cast<std::int16_t>(number);
  if (number >= 0 && narrow >= 0) append_code_point(out, static_cast<char32_t>(narrow % 256));
  return out;
}

Term chr(const Call& call) {
  call.expect(1);
  if (converts_implicitly(call.arguments[0].type, Kind::kBigint)) {
    return row_function(call, Kind::kString, {call.as(0, Kind::kBigint)},
                        [](std::int64_t number) { return character_of(number); });
  }
  return row_function(call, Kind::kString, {call.as(0, Kind::kDouble)}, [](double number) {
    if (std::isnan(number)) return character_of(0);
    constexpr double kMost = std::numeric_limits<std::int32_t>::max();
    return character_of(number < 0 ? -1 : static_cast<std::int64_t>(std::min(number, kMost)));
  });
}

Term elt(const Call& call) {
  call.expect(2, SIZE_MAX);
  std::vector<Term> terms{cast(call.environment, primitive(call, 0), Kind::kInt)};
  for (size_t i = 1; i < call.arguments.size(); ++i) terms.push_back(call.as_text(i));
  return value_function(call, Kind::kString, terms, [](const Value::List& in) {
    const std::int64_t index = in[0].is_null() ? 0 : in[0].integer();
    return index > 0 && index < std::ssize(in) ? in[static_cast<size_t>(index)] : Value{};
  });
}

}  // namespace

std::vector<Function> editing_functions() {
  return {
      {"concat", "concat(a, ...) - the arguments joined, or NULL if any is", concat},
      {"concat_ws", "concat_ws(separator, text or array, ...) - those that are not NULL, joined",
       concat_ws},
      {"substr substring",
       "substr(text, start[, length]) - a part, counting from 1 or from the end", substr},
      {"substring_index", "substring_index(text, delimiter, n) - the part before the nth delimiter",
       substring_index},
      {"upper ucase", "upper(text) - in upper case",
       [](const Call& call) { return change_case(call, java_upper); }},
      {"lower lcase", "lower(text) - in lower case",
       [](const Call& call) { return change_case(call, java_lower); }},
      {"initcap", "initcap(text) - with only the first letter of each word in upper case", initcap},
      {"trim", "trim(text) - without spaces at either end", trim},
      {"ltrim", "ltrim(text) - without spaces at its start", trim},
      {"rtrim", "rtrim(text) - without spaces at its end", trim},
      {"lpad", "lpad(text, length, filler) - filled on the left, or cut, to the length", pad},
      {"rpad", "rpad(text, length, filler) - filled on the right, or cut, to the length", pad},
      {"replace", "replace(text, old, new) - with every old replaced", replace},
      {"translate", "translate(text, from, to) - with each character of from replaced or dropped",
       translate},
      {"repeat", "repeat(text, n) - n times over",
       [](const Call& call) {
         call.expect(2);
         return repeat(call, call.as(0, Kind::kString), call.as(1, Kind::kInt));
       }},
      {"space", "space(n) - n spaces",
       [](const Call& call) {
         call.expect(1);
         return repeat(call, literal({std::string(" ")}, Kind::kString), call.as(0, Kind::kInt));
       }},
      {"reverse", "reverse(text) - backwards", reverse},
      {"chr", "chr(n) - the character whose code is n modulo 256", chr},
      {"elt", "elt(n, a, ...) - the nth of the others, as a string", elt},
  };
}

}  // namespace skep::query::strings
