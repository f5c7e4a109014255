#pragma once

#include <string>
#include <string_view>

#include "query/value/type.h"
#include "query/value/value.h"

namespace skep::query {

/// Hive's CAST: null if the value does not fit. It also converts nested types member by member, by
/// position. Throws if no value of `from` can become one of `to`.
Value convert(const Value& value, const Type& from, const Type& to);

/// Whether `convert` takes those types.
bool can_convert(const Type& from, const Type& to);

/// A char's text with the spaces that fill its length.
void append_padded(std::string& out, std::string_view text, const Type& type);

/// Cuts text to the length of a char or varchar, and drops a char's trailing spaces.
std::string_view fit_text(std::string_view text, const Type& type);

}  // namespace skep::query
