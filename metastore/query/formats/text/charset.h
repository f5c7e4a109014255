#pragma once

#include <memory>
#include <string>
#include <string_view>

struct UConverter;

namespace skep::query {

/// Converts lines between UTF-8 and another encoding. Results last until the next call.
class Charset {
 public:
  /// None for UTF-8. Throws for an unknown name, or an encoding whose lines do not end in one byte.
  static std::unique_ptr<Charset> find(const std::string& name);

  explicit Charset(const std::string& name);

  std::string_view to_utf8(std::string_view text);
  /// Throws for a character that the encoding lacks.
  std::string_view from_utf8(std::string_view text);

 private:
  std::string name_;
  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;
  std::string result_;
};

/// The first character of text that is not empty: its bytes, and its first unit in UTF-16.
struct FirstCharacter {
  explicit FirstCharacter(std::string_view text);

  std::string_view bytes;
  char16_t unit = 0;
};

}  // namespace skep::query
