#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"
#include "query/value/bytes.h"

// Numbers and texts as Hadoop writes them. `in` is a `ByteStream` or `Bytes`.
namespace skep::query::writables {

inline constexpr size_t kIntBytes = 4;
/// In place of a record's length, it says that the file's marker follows.
inline constexpr std::uint32_t kMarkerSign = 0xFFFFFFFF;

/// A view of bytes in memory, taken as those of a `ByteStream` are.
struct Bytes {
  std::string_view take(size_t size) {
    if (size > rest.size()) fail(ErrorKind::kFailed, "A record is damaged");
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
  }

  std::string_view rest;
};

/// High byte first.
size_t take_fixed(auto& in, size_t bytes) { return read_big_endian(in.take(bytes)); }

/// The first byte is the number itself, or gives its sign and the count of bytes that follow.
std::int64_t take_signed(auto& in) {
  constexpr int kLeastSmall = -112;
  constexpr int kLeastPositive = -120;
  const int byte = static_cast<int>(take_fixed(in, 1));
  const int first = byte < 0x80 ? byte : byte - 0x100;
  if (first >= kLeastSmall) return first;
  if (first >= kLeastPositive)
    return static_cast<std::int64_t>(take_fixed(in, kLeastSmall - first));
  return static_cast<std::int64_t>(~take_fixed(in, kLeastPositive - first));
}

size_t take_length(auto& in) {
  const std::int64_t length = take_signed(in);
  if (length < 0 || length > INT32_MAX) fail(ErrorKind::kFailed, "A length is damaged");
  return length;
}

std::string_view take_text(auto& in) { return in.take(take_length(in)); }

}  // namespace skep::query::writables
