#include "console.h"

#include <unistd.h>

#include <cerrno>
#include <iostream>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "signals.h"

namespace skep::tools {

Console::Console() : is_terminal_(::isatty(STDERR_FILENO) == 1) {}

bool Console::set_silent(bool is_silent) {
  const std::scoped_lock lock(mutex_);
  return std::exchange(is_silent_, is_silent);
}

void Console::print(std::string_view text) {
  clear_progress();
  while (!text.empty()) {
    if (pending_signal() != 0) fail(ErrorKind::kFailed, "the statement was cancelled");
    const ssize_t written = ::write(STDOUT_FILENO, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EPIPE) {
      throw OutputClosed();  // NOLINT(hicpp-exception-baseclass): it is no failed statement.
    } else if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
  }
}

void Console::inform(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  if (!is_silent_ || line.starts_with("Warning")) write_error(printable(line) + "\n");
}

void Console::complain(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  write_error(printable(line) + "\n");
}

void Console::show_progress(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (!is_terminal_ || is_silent_) return;
  write_error(text);
  has_progress_ = !text.empty();
}

void Console::write_error(std::string_view text) {
  constexpr std::string_view kEraseLine = "\r\x1B[K";
  std::cerr.clear();  // A signal may have cut a write short.
  std::cerr << absl::StrCat(std::exchange(has_progress_, false) ? kEraseLine : "", text);
}

}  // namespace skep::tools
