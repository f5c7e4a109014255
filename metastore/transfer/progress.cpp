#include "transfer/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <iostream>

#include "base/text.h"

namespace skep::transfer {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr size_t kBarWidth = 20;
constexpr std::chrono::milliseconds kRedrawPause(100);

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress() : is_terminal_(isatty(STDERR_FILENO) == 1) {}

void Progress::show(std::string_view activity, double done, std::string_view object) {
  const auto now = std::chrono::steady_clock::now();
  if (!is_terminal_ || (is_drawn_ && now < drawn_at_ + kRedrawPause)) return;
  done = std::clamp(done, 0.0, 1.0);
  std::string bar(static_cast<size_t>(done * kBarWidth), '#');
  bar.resize(kBarWidth, '-');
  const std::string line =
      std::format("{} [{}] {:3.0f}% {}", activity, bar, done * 100, printable(object));
  std::cerr << kEraseLine << utf8_prefix(line, terminal_width() - 1) << std::flush;
  is_drawn_ = true;
  drawn_at_ = now;
}

void Progress::clear() {
  if (is_drawn_) std::cerr << kEraseLine << std::flush;
  is_drawn_ = false;
}

}  // namespace skep::transfer
