#pragma once

#include <string>
#include <string_view>

namespace skep::query::strings {

/// A pattern of Java 8's, spelt for PCRE2. The result uses no flags and lists the characters of
/// each class, since the two differ in what flags and named classes mean.
std::string pcre_pattern(std::string_view java_pattern);

[[noreturn]] void invalid_pattern(std::string_view pattern, std::string_view reason);

}  // namespace skep::query::strings
