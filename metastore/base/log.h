#pragma once

#include <string_view>

/// Lines for the operator, on standard error. Thread-safe. A message is always one line: control
/// characters in it are escaped, so that a client's text cannot forge another.
namespace skep::log {

void info(std::string_view message);
void warning(std::string_view message);
void error(std::string_view message);

/// Thrift prints each socket failure as well as throwing it. This stops the printing.
void silence_thrift();

}  // namespace skep::log
