#include "query/value/java_string.h"

#include <absl/strings/ascii.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <cstdint>

#include "base/text.h"

namespace skep::query {
namespace {

icu::UnicodeString unicode(std::string_view text) { return icu::UnicodeString::fromUTF8(text); }

}  // namespace

bool is_ascii(std::string_view text) {
  unsigned bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80U;
}

size_t next_character(std::string_view text, size_t at) {
  ++at;
  while (at < text.size() && !starts_character(text[at])) ++at;
  return at;
}

size_t count_characters(std::string_view text) {
  return static_cast<size_t>(
      std::ranges::count_if(text, [](char byte) { return starts_character(byte); }));
}

std::u16string to_utf16(std::string_view text) {
  return std::u16string(std::u16string_view(unicode(text)));
}

std::u32string to_code_points(std::string_view text) {
  const icu::UnicodeString units = unicode(text);
  std::u32string codes;
  for (std::int32_t at = 0; at < units.length(); at = units.moveIndex32(at, 1)) {
    codes += static_cast<char32_t>(units.char32At(at));
  }
  return codes;
}

std::string to_utf8(std::u16string_view text) {
  std::string out(text.size() * 3, '\0');
  std::int32_t size = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strToUTF8WithSub(out.data(), static_cast<std::int32_t>(out.size()), &size, text.data(),
                     static_cast<std::int32_t>(text.size()), '?', nullptr, &status);
  out.resize(static_cast<size_t>(size));
  return out;
}

void append_code_point(std::string& out, char32_t code) {
  if (code < 0x80U) {
    out += static_cast<char>(code);
  } else {
    out += to_utf8(icu::UnicodeString(static_cast<UChar32>(code)));
  }
}

std::string repaired_utf8(std::string_view text) { return to_utf8(unicode(text)); }

std::string_view repaired(std::string_view text, std::string& buffer) {
  if (is_ascii(text) || is_utf8(text)) return text;
  buffer = repaired_utf8(text);
  return buffer;
}

std::string java_upper(std::string_view text) {
  if (is_ascii(text)) return absl::AsciiStrToUpper(text);
  return to_utf8(unicode(text).toUpper(icu::Locale::getRoot()));
}

std::string java_lower(std::string_view text) {
  if (is_ascii(text)) return absl::AsciiStrToLower(text);
  return to_utf8(unicode(text).toLower(icu::Locale::getRoot()));
}

std::uint32_t java_hash(std::string_view text) {
  const icu::UnicodeString wide = unicode(text);
  std::uint32_t hash = 0;
  for (std::int32_t i = 0; i < wide.length(); ++i) hash = (31 * hash) + wide.charAt(i);
  return hash;
}

}  // namespace skep::query
