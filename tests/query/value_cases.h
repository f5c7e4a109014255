#pragma once

#include <catch2/catch_test_macros.hpp>
#include <string>
#include <utility>
#include <vector>

#include "runner.h"

namespace skep::test {

/// Expressions, each with what it prints as.
using ValueCases = std::vector<std::pair<std::string, std::string>>;

inline void check_values(const ValueCases& cases) {
  Runner runner;
  for (const auto& [expression, value] : cases) {
    CAPTURE(expression);
    CHECK(runner.run("select " + expression) == Strings{value});
  }
}

}  // namespace skep::test
