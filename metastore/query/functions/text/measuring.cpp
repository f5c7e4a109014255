// Functions that count, search and compare strings.

#include <absl/strings/str_split.h>
#include <unicode/uchar.h>

#include <numeric>

#include "query/functions/coercion.h"
#include "query/functions/kernels.h"
#include "query/functions/text/text.h"
#include "query/value/convert.h"
#include "query/value/java_string.h"
#include "query/value/order.h"

namespace skep::query::strings {
namespace {

Term length(const Call& call) {
  call.expect(1);
  const bool is_binary = call.arguments[0].type.kind == Kind::kBinary;
  const bool in_bytes = call.name == "octet_length" || (is_binary && call.name == "length");
  return row_function(call, Kind::kInt, {is_binary ? call.arguments[0] : only_text(call, 0)},
                      [in_bytes, is_binary](std::string_view text) {
                        if (in_bytes) return static_cast<std::int32_t>(text.size());
                        std::string buffer;
                        return static_cast<std::int32_t>(
                            count_characters(is_binary ? text : repaired(text, buffer)));
                      });
}

/// From 1, or 0. The search starts at a UTF-16 unit, but the answer is in characters.
std::int32_t position(std::string_view text, std::string_view part, std::int64_t start) {
  if (start < 1 || start - 1 + std::ssize(part) > std::ssize(text)) return 0;
  if (part.empty()) return 1;
  const auto from = static_cast<size_t>(start - 1);
  if (is_ascii(text)) return static_cast<std::int32_t>(text.find(part, from) + 1);
  const std::u16string units = to_utf16(text);
  const size_t at = units.find(to_utf16(part), from);
  if (at == std::u16string::npos) return 0;
  return static_cast<std::int32_t>(count_characters(to_utf8(units.substr(0, at))) + 1);
}

Term first_position(const Call& call, const Term& whole, const Term& wanted) {
  return row_function(
      call, Kind::kInt, {whole, wanted},
      [](std::string_view text, std::string_view part) { return position(text, part, 1); });
}

Term instr(const Call& call) {
  call.expect(2);
  return first_position(call, call.as_text(0), call.as_text(1));
}

Term locate(const Call& call) {
  call.expect(2, 3);
  if (call.arguments.size() == 2) return first_position(call, call.as_text(1), call.as_text(0));
  const Term start = cast(call.environment, primitive(call, 2), Kind::kInt);
  return value_function(call, Kind::kInt, {call.as_text(1), call.as_text(0), start},
                        [](const Value::List& in) -> Value {
                          if (in[0].is_null() || in[1].is_null()) return {};
                          const std::int64_t from = in[2].is_null() ? 0 : in[2].integer();
                          return {std::int64_t{position(in[0].text(), in[1].text(), from)}};
                        });
}

Term find_in_set(const Call& call) {
  call.expect(2);
  return row_function(call, Kind::kInt, {call.as(0, Kind::kString), call.as(1, Kind::kString)},
                      [](std::string_view wanted, std::string_view list) {
                        std::int32_t index = 0;
                        for (const std::string_view item : absl::StrSplit(list, ',')) {
                          ++index;
                          if (item == wanted) return index;
                        }
                        return 0;
                      });
}

/// Of one kind, but perhaps of two scales.
bool are_equal(const Value& left, const Type& left_type, const Value& right,
               const Type& right_type) {
  if (left_type.scale == right_type.scale) return compare(left, right, left_type) == 0;
  return convert(left, left_type, right_type) == right &&
         convert(right, right_type, left_type) == left;
}

/// Values of different types are never equal here, not even an int and a bigint.
Term field(const Call& call) {
  call.expect(2, SIZE_MAX);
  std::vector<Type> types(call.arguments.size());
  for (size_t i = 0; i < call.arguments.size(); ++i) types[i] = primitive(call, i).type;
  return value_function(call, Kind::kInt, call.arguments, [types](const Value::List& in) -> Value {
    for (size_t i = 1; i < in.size() && !in[0].is_null(); ++i) {
      if (types[i].kind == types[0].kind && !in[i].is_null() &&
          are_equal(in[0], types[0], in[i], types[i])) {
        return {static_cast<std::int64_t>(i)};
      }
    }
    return {std::int64_t{0}};
  });
}

Term ascii(const Call& call) {
  call.expect(1);
  return row_function(call, Kind::kInt, {call.as(0, Kind::kString)}, [](std::string_view text) {
    return text.empty() ? 0 : std::int32_t{static_cast<std::int8_t>(text[0])};
  });
}

std::int32_t edit_distance(std::u16string_view left, std::u16string_view right) {
  std::vector<std::int32_t> costs(right.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char16_t unit : left) {
    std::int32_t diagonal = costs[0]++;
    for (size_t i = 0; i < right.size(); ++i) {
      const std::int32_t changed = diagonal + (unit == right[i] ? 0 : 1);
      diagonal = costs[i + 1];
      costs[i + 1] = std::min({changed, diagonal + 1, costs[i] + 1});
    }
  }
  return costs.back();
}

Term levenshtein(const Call& call) {
  call.expect(2);
  return row_function(call, Kind::kInt, each_argument(call, only_text),
                      [](std::string_view left, std::string_view right) {
                        return edit_distance(to_utf16(left), to_utf16(right));
                      });
}

/// Nothing if a letter that counts is not an English one.
MaybeText soundex_of(std::string_view text) {
  constexpr std::string_view kCodes = "01230120022455012623010202";
  std::u16string letters = to_utf16(java_upper(text));
  std::erase_if(letters, [](char16_t unit) { return u_isalpha(unit) == 0; });
  if (letters.empty()) return "";
  std::string code;
  char last = '0';
  for (const char16_t letter : letters) {
    if (code.size() == 4) break;
    if (letter < u'A' || letter > u'Z') return std::nullopt;
    const char digit = kCodes[static_cast<size_t>(letter - u'A')];
    if (code.empty()) {
      code += static_cast<char>(letter);
    } else if (letter == u'H' || letter == u'W') {
      continue;
    } else if (digit != '0' && digit != last) {
      code += digit;
    }
    last = digit;
  }
  code.resize(4, '0');
  return code;
}

Term soundex(const Call& call) {
  call.expect(1);
  return row_function(call, Kind::kString, {only_text(call, 0)},
                      [](std::string_view text) { return soundex_of(text); });
}

}  // namespace

std::vector<Function> measuring_functions() {
  return {
      {"length", "length(text or binary) - its characters, or the bytes of a binary", length},
      {"character_length char_length", "character_length(text or binary) - its characters", length},
      {"octet_length", "octet_length(text or binary) - its bytes", length},
      {"instr", "instr(text, part) - where the part first is, from 1, or 0", instr},
      {"locate", "locate(part, text[, start]) - where the part first is, from 1, or 0", locate},
      {"find_in_set", "find_in_set(text, list) - its place among items between commas, or 0",
       find_in_set},
      {"field", "field(value, a, ...) - its place among the others, or 0", field},
      {"ascii", "ascii(text) - its first byte, as a signed number", ascii},
      {"levenshtein", "levenshtein(a, b) - how many edits turn one into the other", levenshtein},
      {"soundex", "soundex(text) - a code for how it sounds in English", soundex},
  };
}

}  // namespace skep::query::strings
