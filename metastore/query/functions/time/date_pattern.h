#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/value/calendar.h"

namespace skep::query {

/// A pattern of Java's `SimpleDateFormat`, in UTC and American English.
class DatePattern {
 public:
  /// A run of one letter, or the text between such runs.
  struct Part {
    [[nodiscard]] bool is_number() const;

    char letter = 0;  ///< Zero for text.
    size_t count = 0;
    std::string text;
  };

  /// Nothing if it is not a pattern.
  static std::optional<DatePattern> compile(std::string_view pattern);
  /// Throws if it is not a pattern. The result lasts until the thread's next call.
  static const DatePattern& cached(std::string_view pattern);

  [[nodiscard]] std::string format(Int128 timestamp) const;

  /// Milliseconds since 1970. Nothing if a field is out of range, or text follows the last. A
  /// year of two digits is at most 80 years before `now`.
  [[nodiscard]] std::optional<std::int64_t> parse(std::string_view text, Int128 now) const;

 private:
  std::vector<Part> parts_;
};

}  // namespace skep::query
