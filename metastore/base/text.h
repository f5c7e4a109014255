#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace skep {

/// Lower case for all of Unicode, as Hive makes column names. Invalid UTF-8 stays as it is.
std::string lower_case(std::string_view text);
void make_lower_case(std::string& text);

bool is_utf8(std::string_view text);

/// How many columns of a terminal it takes.
size_t display_width(std::string_view text);

/// The longest start of `text` that fits in `bytes` and ends on a whole character.
std::string_view utf8_prefix(std::string_view text, size_t bytes);

/// `text` with its control characters escaped, for a log or a terminal.
std::string printable(std::string_view text);

/// A whole decimal number with an optional sign, and nothing else.
std::optional<std::int64_t> parse_integer(std::string_view text);

}  // namespace skep
