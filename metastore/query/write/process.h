#pragma once

#include <string>
#include <string_view>

namespace skep::query {

std::string host_name();

/// Whether it is certain that the process with that id, on that host, is no more.
bool has_ended(std::string_view host, std::string_view process_id);

/// `TIME_PROCESS`, in letters and digits. A later one sorts after an earlier one.
std::string unique_id();

}  // namespace skep::query
