#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

/// Lines for the operator, on standard error. Thread-safe. A message is always one line: control
/// characters in it are escaped, so that a client's text cannot forge another.
namespace skep::log {

using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void info(std::string_view message, Fields fields = {});
void warning(std::string_view message, Fields fields = {});
void error(std::string_view message);

/// Thrift prints each socket failure as well as throwing it. This stops the printing.
void silence_thrift();

}  // namespace skep::log
