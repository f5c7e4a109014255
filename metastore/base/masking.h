#pragma once

#include <string>
#include <string_view>

// People keep passwords in table properties and URLs. These hide what looks like one, and err on
// the side of hiding.
namespace skep {

/// With `***` for the password of a URL, and for the value in the like of `password=...`.
std::string masked_text(std::string text);

/// `***` if the key suggests a credential, and otherwise `masked_text`.
std::string masked_property(std::string_view key, const std::string& value);

}  // namespace skep
