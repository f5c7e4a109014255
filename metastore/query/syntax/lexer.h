#pragma once

#include <string_view>
#include <vector>

#include "query/syntax/parser.h"

namespace skep::query {

/// The last is `kEnd`. Comments and hints are left out, and `==`, `!=` and `!` become `=`, `<>` and
/// `not`.
std::vector<Token> tokenize(std::string_view text);

/// The length of the quoted text that `text` starts with, quotes included; `npos` if it never ends.
size_t quoted_length(std::string_view text);
/// The same for a comment of either kind, without its line's end. Zero if there is none.
size_t comment_length(std::string_view text);

}  // namespace skep::query
