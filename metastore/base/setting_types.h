#pragma once

#include <skep/site_files.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace skep {

struct Bytes {
  size_t count = 0;
};

struct Port {
  int number = 0;

  /// For a setting that is kept as text until it is used. The error names it as `what`.
  static Port parse(std::string_view what, std::string_view text);
};

struct Limit {
  std::int64_t most = -1;  ///< Negative for none.
};

enum class EventFormat : std::uint8_t { kJson, kGzippedJson };

struct RegularExpression {
  std::string text;
};

/// Never printed.
struct Secret {
  std::string text;
};

/// A local file, in which a leading `~/` stands for the home directory.
struct FileName {
  std::string path;
};

/// Keys that Hadoop builds from other names, such as `fs.s3a.bucket.NAME.endpoint`. The table lists
/// them as `fs.s3a.*`. Their values are never printed.
struct KeyFamily {
  /// Empty if the key is not set. Variables are expanded only now, because Hadoop's files hold many
  /// that mean nothing here.
  [[nodiscard]] std::string value(std::string_view key) const;

  std::shared_ptr<const std::vector<Property>> properties;
};

}  // namespace skep
