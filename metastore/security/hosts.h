#pragma once

#include <string>

namespace skep::security {

/// Whether an IP address is that of `hosts`: an address, a name, or a range such as `10.0.0.0/8`.
bool is_among(const std::string& address, const std::string& hosts);

/// The full name of this machine.
std::string own_host_name();

}  // namespace skep::security
