#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Hive keeps most text in Java's strings, so it counts in UTF-16 and loses invalid bytes.
namespace skep::query {

bool is_ascii(std::string_view text);

inline bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

/// Where the character after the one at `at` starts.
size_t next_character(std::string_view text, size_t at);
size_t count_characters(std::string_view text);

/// Invalid bytes become U+FFFD.
std::u16string to_utf16(std::string_view text);
std::u32string to_code_points(std::string_view text);
/// Half of a surrogate pair becomes `?`.
std::string to_utf8(std::u16string_view text);
void append_code_point(std::string& out, char32_t code);

/// With U+FFFD in place of what is not UTF-8, as Java decodes it.
std::string repaired_utf8(std::string_view text);
/// `text` itself if it is UTF-8, or else a repaired copy in `buffer`.
std::string_view repaired(std::string_view text, std::string& buffer);

std::string java_upper(std::string_view text);
std::string java_lower(std::string_view text);

/// That of a Java `String`.
std::uint32_t java_hash(std::string_view text);

/// Without spaces and control characters at either end.
inline std::string_view java_trim(std::string_view text) {
  const auto is_blank = [](char byte) { return static_cast<unsigned char>(byte) <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace skep::query
