#pragma once

#include <cstdint>

namespace skep::query {

/// The sequence of `java.util.Random`, so that a seed gives Hive's numbers.
class JavaRandom {
 public:
  explicit JavaRandom(std::uint64_t seed) : state_(seed ^ kMultiplier) {}

  double next_double() {
    const std::uint64_t high = next(26) << 27U;
    return static_cast<double>(high + next(27)) * 0x1p-53;
  }

 private:
  static constexpr std::uint64_t kMultiplier = 0x5DEECE66DULL;
  static constexpr unsigned kStateBits = 48;

  std::uint64_t next(unsigned bits) {
    state_ = ((state_ * kMultiplier) + 11) % (1ULL << kStateBits);
    return state_ >> (kStateBits - bits);
  }

  std::uint64_t state_;
};

}  // namespace skep::query
