#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "query/formats/byte_stream.h"
#include "query/formats/format.h"

namespace skep::query {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// How many lines at the start and the end of each file are not rows.
struct Margins {
  static Margins of(const Layout& layout);

  size_t header = 0;
  size_t footer = 0;
};

/// For a format that cannot skip lines. `file` is such as `an RCFile`.
void refuse_margins(const Layout& layout, std::string_view file);

/// The lines that start in a split, as Hadoop reads them: they end in LF, CR or both, and the file
/// may start with a byte order mark.
class Lines {
 public:
  Lines(const Split& split, std::shared_ptr<InputFile> input, Margins margins);

  /// It lasts until the next call.
  std::optional<std::string_view> next();

  /// That of the last line given, in the whole file and from 1. Slow, for errors.
  [[nodiscard]] std::int64_t number() const;

 private:
  void start();
  std::optional<std::string_view> next_in_file();
  size_t find_end(size_t from);

  Split split_;
  std::shared_ptr<InputFile> input_;
  Margins margins_;
  ByteStream bytes_;
  std::int64_t end_;
  bool has_started_ = false;
  bool has_returns_ = true;  ///< Whether the buffer may hold a CR.
  std::int64_t count_ = 0;
  std::deque<std::string> ahead_;  ///< The last line given, and those that may be the footer.
};

}  // namespace skep::query
