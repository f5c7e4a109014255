#pragma once

#include <string>
#include <string_view>

// Hive computes most functions on Java's strings, so it counts in UTF-16 and loses invalid bytes.
namespace skep::query::strings {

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

/// `text` itself if it is UTF-8, or else a repaired copy in `buffer`.
std::string_view repaired(std::string_view text, std::string& buffer);

std::string java_upper(std::string_view text);
std::string java_lower(std::string_view text);

}  // namespace skep::query::strings
