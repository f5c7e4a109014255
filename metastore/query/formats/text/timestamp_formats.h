#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/formats/format.h"

namespace skep::query {

/// Reads a table's timestamps: by the Joda-Time patterns in `timestamp.formats`, which keep only
/// milliseconds, and failing those in Hive's own form.
class TimestampFormats {
 public:
  /// A run of one pattern letter, or with none a character that stands for itself.
  struct Token {
    char letter = '\0';
    size_t width = 0;
    char literal = '\0';
  };

  /// Throws for a pattern letter that Skep lacks.
  explicit TimestampFormats(const Layout& layout);

  [[nodiscard]] std::optional<Int128> read(std::string_view text) const;

 private:
  std::vector<std::vector<Token>> patterns_;  ///< An empty one is `millis`.
};

}  // namespace skep::query
