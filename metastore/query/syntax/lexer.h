#pragma once

#include <string_view>
#include <vector>

#include "query/syntax/parser.h"

namespace skep::query {

/// The last is `kEnd`. Comments and hints are left out, and `==`, `!=` and `!` become `=`, `<>` and
/// `not`.
std::vector<Token> tokenize(std::string_view text);

}  // namespace skep::query
