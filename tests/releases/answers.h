#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "support/api.h"

namespace skep::test {

/// The folder that holds `format-N` for each released format.
std::filesystem::path releases_directory();

/// With these, nothing in a fixture grows old.
Strings lasting_settings();

/// What a server on the sandbox's store says of all that record.cpp makes, by subject, in Thrift's
/// JSON. A subject may be added, if older fixtures can be asked about it, but never changed.
nlohmann::json answers_of(Api& api, const Sandbox& sandbox);

}  // namespace skep::test
