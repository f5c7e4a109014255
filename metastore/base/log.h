#pragma once

#include <chrono>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace skep {
struct MonitoringSettings;
}

/// Lines for the operator, on standard error. Thread-safe. An entry is always one line, and a
/// field's value cannot pass for another field: put a client's text in fields.
namespace skep::log {

/// The keys are plain words of the program's own, other than `time`, `level` and `message`.
using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void info(std::string_view message, Fields fields = {});
void warning(std::string_view message, Fields fields = {});
void error(std::string_view message, Fields fields = {});

/// For the whole process, before it starts threads. Until then lines are text and no call is slow.
void configure(const MonitoringSettings& settings);

/// Whether a call that took so long is to be logged.
bool is_slow(std::chrono::nanoseconds duration);

/// Thrift prints each socket failure as well as throwing it. This stops the printing.
void silence_thrift();

}  // namespace skep::log
