#pragma once

// Numbers as Java writes them in bytes, with the high byte first.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "query/value/value.h"

namespace skep::query {

/// Of up to eight bytes.
inline std::uint64_t read_big_endian(std::string_view bytes) {
  std::uint64_t bits = 0;
  for (const char byte : bytes) bits = (bits << 8U) | static_cast<unsigned char>(byte);
  return bits;
}

/// The low `width` bytes, up to eight.
inline void append_big_endian(std::string& out, std::uint64_t bits, size_t width) {
  while (width-- > 0) out += static_cast<char>(bits >> (8 * width));
}

/// A `BigInteger`, in two's complement. Nothing if it is too large.
inline std::optional<Int128> read_big_integer(std::string_view bytes) {
  constexpr Int128 kLimit = Int128{1} << 119U;
  Int128 number = !bytes.empty() && static_cast<signed char>(bytes.front()) < 0 ? -1 : 0;
  for (const char byte : bytes) {
    if (number >= kLimit || number < -kLimit) return std::nullopt;
    number = (number * 256) + static_cast<unsigned char>(byte);
  }
  return number;
}

/// The reverse, in as few bytes as it takes, but at least `least`.
inline std::string big_integer_bytes(Int128 number, size_t least = 0) {
  std::string bytes;
  for (bool is_whole = false; !is_whole || bytes.size() < least; number >>= 8U) {
    is_whole = number >= -128 && number <= 127;
    bytes += static_cast<char>(number);
  }
  std::ranges::reverse(bytes);
  return bytes;
}

}  // namespace skep::query
