#include "base/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace skep {
namespace {

/// Takes the first character off `text`; nothing, and leaves `text` alone, if it is malformed.
std::optional<utf8proc_int32_t> take_character(std::string_view& text) {
  utf8proc_int32_t character = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &character);
  if (length <= 0) return std::nullopt;
  text.remove_prefix(static_cast<size_t>(length));
  return character;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return absl::ascii_isascii(byte); });
}

}  // namespace

std::string lower_case(std::string_view text) {
  if (is_ascii(text)) return absl::AsciiStrToLower(text);
  std::string lower;
  while (const auto character = take_character(text)) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto length = utf8proc_encode_char(utf8proc_tolower(*character), bytes.data());
    lower.append(bytes.begin(), bytes.begin() + length);
  }
  return lower.append(text);
}

void make_lower_case(std::string& text) {
  const auto stays = [](unsigned char byte) {
    return absl::ascii_isascii(byte) && !absl::ascii_isupper(byte);
  };
  if (!std::ranges::all_of(text, stays)) text = lower_case(text);
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  while (take_character(text)) {
  }
  return text.empty();
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (const auto character = take_character(text))
    width += static_cast<size_t>(utf8proc_charwidth(*character));
  return width + text.size();
}

std::string_view utf8_prefix(std::string_view text, size_t bytes) {
  const auto continues = [](char byte) { return (static_cast<unsigned char>(byte) >> 6U) == 2; };
  while (bytes > 0 && bytes < text.size() && continues(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char& character : text) {
    if (absl::ascii_iscntrl(static_cast<unsigned char>(character))) {
      shown += absl::CEscape({&character, 1});
    } else {
      shown += character;
    }
  }
  return shown;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::int64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace skep
