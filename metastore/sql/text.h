#pragma once

#include <algorithm>
#include <array>
#include <string>

namespace skep::sql {

/// SQL that is fixed at compile time, so that a user's text can only ever be a bound value.
template <size_t kSize>
struct Text {
  consteval Text() = default;
  // NOLINTNEXTLINE(google-explicit-constructor, modernize-avoid-c-arrays): made from literals
  consteval Text(const char (&literal)[kSize]) { std::ranges::copy(literal, characters.begin()); }

  template <size_t kMore>
  consteval Text<kSize + kMore - 1> operator+(const Text<kMore>& more) const {
    Text<kSize + kMore - 1> joined;
    std::ranges::copy(characters, joined.characters.begin());
    std::ranges::copy(more.characters, joined.characters.begin() + kSize - 1);
    return joined;
  }

  std::array<char, kSize> characters{};
};

/// `?,?,?`
template <size_t kCount>
consteval Text<2 * kCount> placeholders() {
  Text<2 * kCount> list;
  for (size_t i = 0; i + 1 < 2 * kCount; ++i) list.characters[i] = i % 2 == 0 ? '?' : ',';
  return list;
}

/// SQL that is put together at run time from the schema's own names, never from a user's text.
/// Each distinct text is kept for as long as the program runs.
class Generated {
 public:
  explicit Generated(std::string text);

  [[nodiscard]] const char* text() const { return text_; }

 private:
  const char* text_;
};

}  // namespace skep::sql
