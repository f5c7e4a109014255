#pragma once

#include <optional>
#include <string>
#include <string_view>

// Locations are Hadoop paths, not URIs: `%2F` in one is three characters of a directory's name.
namespace skep {

struct Location {
  /// The scheme is empty if `text` has none.
  static Location parse(std::string_view text);

  /// The one spelling of this place: `file:/a/b`, or `scheme://authority/a/b` with `s3a` as `s3`,
  /// `abfss` as `abfs`, and without HDFS's default port.
  [[nodiscard]] std::string canonical() const;

  /// The same for the top of its file system or bucket.
  [[nodiscard]] std::string canonical_root() const;

  std::string scheme;  ///< In lower case.
  std::string authority;
  std::string path;  ///< Without `.`, `..`, or doubled or trailing slashes.
};

/// Empty for an empty one.
std::string canonical_location(std::string_view location);

/// `parent/child`
std::string child_location(std::string_view parent, std::string_view child);

/// The location above a canonical one; nothing above a root.
std::optional<std::string_view> parent_location(std::string_view location);

/// What follows `base` in `location`, as text: empty if they are equal, nothing if it lies outside.
std::optional<std::string_view> relative_location(std::string_view base, std::string_view location);

inline bool is_within(std::string_view base, std::string_view location) {
  return relative_location(base, location).has_value();
}

}  // namespace skep
