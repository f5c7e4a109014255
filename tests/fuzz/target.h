#pragma once

#include <string_view>

#include <stdexcept>
#include "support/samples.h"

// What each fuzz target defines.
namespace skep::test {

/// It may throw `skep::Error`, which is a clear refusal. Anything else is a finding.
void fuzz(std::string_view input);

/// Valid inputs to start from.
Strings seeds();

/// For a property that must hold whatever the input.
inline void ensure(bool condition, const char* property) {
  if (!condition) throw std::logic_error(property);
}

}  // namespace skep::test
