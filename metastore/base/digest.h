#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace skep {

/// SHA-256, in hexadecimal.
std::string digest(std::string_view bytes);

/// A positive number below 2^62, taken from the same digest. Stored, so it must never change.
std::int64_t digest_number(std::string_view bytes);

}  // namespace skep
