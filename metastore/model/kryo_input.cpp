#include "model/kryo_input.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace skep::kryo {
namespace {

constexpr unsigned kTopBit = 0x80;

bool has_top_bit(char byte) { return (static_cast<unsigned char>(byte) & kTopBit) != 0; }
bool is_high_surrogate(char32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
bool is_low_surrogate(char32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }

void append_utf8(std::string& text, char32_t point) {
  constexpr std::array<char32_t, 4> kLeads = {0x00, 0xC0, 0xE0, 0xF0};
  size_t trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLeads[trailing] | point >> (6 * trailing));
  while (trailing-- > 0) text += static_cast<char>(kTopBit | (point >> (6 * trailing) & 0x3F));
}

}  // namespace

std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 200;
  return absl::StrCat("'", printable(utf8_prefix(text, kLongest)), "'");
}

void refuse_malformed() { refuse("the bytes are not in the format of Hive 1.2, 2.3, 3.1 or 4"); }

std::string_view Input::bytes(std::uint64_t count) {
  if (count > rest_.size()) refuse_malformed();
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

bool Input::boolean() {
  const std::uint8_t value = byte();
  if (value > 1) refuse_malformed();
  return value == 1;
}

std::uint64_t Input::big_endian(size_t size) {
  std::uint64_t number = 0;
  while (size-- > 0) number = number << 8 | byte();
  return number;
}

std::uint64_t Input::varint(int bits) {
  std::uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    const std::uint64_t next = byte();
    const bool is_last = bits - shift <= 8;  // A long's ninth byte is all digits.
    if (is_last && next >> (bits - shift) != 0) refuse_malformed();
    if (is_last || next < kTopBit) return number | next << shift;
    number |= (next - kTopBit) << shift;
  }
}

std::int64_t Input::zigzag(int bits) {
  const std::uint64_t number = varint(bits);
  return static_cast<std::int64_t>(number >> 1 ^ -(number & 1));
}

Input::Flagged Input::flagged_varint() {
  const std::uint64_t first = byte();
  const std::uint64_t high = (first & 0x40) != 0 ? varint() : 0;
  return {first >= kTopBit, high << 6 | (first & 0x3F)};
}

/// Java's modified UTF-8, in which each half of a surrogate pair is a character.
char32_t Input::utf16_unit() {
  char32_t unit = byte();
  if (unit < kTopBit) return unit;
  if (unit < 0xC0 || unit >= 0xF0) refuse_malformed();
  int trailing = unit < 0xE0 ? 1 : 2;
  for (unit &= 0x1F; trailing > 0; --trailing) {
    const char32_t next = byte();
    if ((next & 0xC0) != kTopBit) refuse_malformed();
    unit = unit << 6 | (next & 0x3F);
  }
  return unit;
}

std::string Input::string() {
  if (!rest_.empty() && !has_top_bit(rest_.front())) {
    // ASCII, with the top bit set in its last byte.
    const auto before = std::ranges::find_if(rest_, has_top_bit) - rest_.begin();
    std::string text(bytes(static_cast<size_t>(before) + 1));
    text.back() = static_cast<char>(text.back() & 0x7F);
    return text;
  }
  std::uint64_t units = flagged_varint().number;
  if (units-- == 0) refuse_malformed();
  std::string text;
  while (units-- > 0) {
    char32_t point = utf16_unit();
    if (is_high_surrogate(point)) {
      const char32_t low = units-- > 0 ? utf16_unit() : 0;
      if (!is_low_surrogate(low)) refuse_malformed();
      point = 0x10000 + ((point - 0xD800) << 10 | (low - 0xDC00));
    } else if (is_low_surrogate(point)) {
      refuse_malformed();
    }
    append_utf8(text, point);
  }
  return text;
}

}  // namespace skep::kryo
