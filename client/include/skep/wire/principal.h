#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace skep::wire {

/// A Kerberos name: `NAME[/INSTANCE...][@REALM]`.
struct Principal {
  /// Throws `kInvalidInput` if a part is empty, or if anything is escaped.
  static Principal parse(std::string_view text);
  /// The same for `SERVICE/HOST[@REALM]`, in which `host` takes the place of `_HOST`.
  static Principal of_service(std::string_view text, std::string host);

  [[nodiscard]] std::string text() const;

  std::vector<std::string> components;
  std::string realm;
};

}  // namespace skep::wire
