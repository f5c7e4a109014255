#pragma once

#include <random>
#include <string>

namespace skep::query {

inline constexpr int kMarkerBytes = 16;

/// The random bytes that stand between the blocks of an Avro file or a SequenceFile.
inline std::string new_marker() {
  std::random_device random;
  std::string marker(kMarkerBytes, '\0');
  for (char& byte : marker) byte = static_cast<char>(random());
  return marker;
}

}  // namespace skep::query
