#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"

namespace skep::kryo {

/// How every stage of decoding an expression gives up.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... reason) {
  fail(ErrorKind::kUnsupported, "Unsupported partition expression: ", reason...);
}

/// A client's text, made short and safe enough for a message.
std::string excerpt(std::string_view text);

[[noreturn]] void refuse_malformed();

/// Kryo's encodings of numbers and text. Each read refuses bytes that are malformed or missing.
class Input {
 public:
  struct Flagged {
    bool flag;
    std::uint64_t number;
  };

  explicit Input(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] size_t remaining() const { return rest_.size(); }

  std::string_view bytes(std::uint64_t count);
  std::uint8_t byte() { return static_cast<std::uint8_t>(bytes(1).front()); }
  bool boolean();
  std::uint64_t big_endian(size_t size);

  /// Seven bits to a byte, the lowest first, for a Java int or long of `bits` bits.
  std::uint64_t varint(int bits = 32);
  std::int64_t zigzag(int bits);
  /// A varint whose first byte gives up its top bit to a flag.
  Flagged flagged_varint();

  /// As UTF-8. A null string, or half of a surrogate pair, is refused.
  std::string string();

 private:
  char32_t utf16_unit();

  std::string_view rest_;
};

}  // namespace skep::kryo
