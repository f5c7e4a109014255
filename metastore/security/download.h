#pragma once

#include <string>

namespace skep::security {

/// The body at an HTTP or HTTPS URL, up to a megabyte, or throws. `authorities` is a PEM file, or
/// empty for the usual ones.
std::string download(const std::string& url, const std::string& authorities);

/// Without the user, password and query that it may have.
std::string url_for_messages(std::string url);

}  // namespace skep::security
