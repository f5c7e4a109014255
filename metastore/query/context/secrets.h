#pragma once

// What the runner hides beside `base/masking.h`. That takes any name with `key` in it for a
// secret's, which would hide much of what users come to read here.

#include <string>
#include <string_view>

namespace skep::query {

/// Whether a setting's name, or a whole statement, has a word that suggests a password or the like.
bool looks_secret(std::string_view text);

/// A property of a table or a database, with what looks like a password masked.
std::string shown_property(std::string_view key, const std::string& value);

}  // namespace skep::query
