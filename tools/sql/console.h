#pragma once

#include <mutex>
#include <string>
#include <string_view>

namespace skep::tools {

/// Thrown when nothing reads standard output any more, as after `| head`.
struct OutputClosed {};

/// Standard output and standard error, with a line of progress that other text replaces.
/// Thread-safe.
class Console {
 public:
  Console();

  /// Leaves out all but rows, warnings and errors. Returns what was set before.
  bool set_silent(bool is_silent);

  /// To standard output, unbuffered.
  void print(std::string_view text);
  /// A line to standard error.
  void inform(std::string_view line);
  void complain(std::string_view line);
  /// Only at a terminal.
  void show_progress(std::string_view text);
  void clear_progress() { show_progress(""); }

 private:
  void write_error(std::string_view text);

  std::mutex mutex_;
  bool is_terminal_;
  bool is_silent_ = false;
  bool has_progress_ = false;
};

}  // namespace skep::tools
