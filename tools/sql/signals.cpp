#include "signals.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <tuple>

namespace skep::tools {
namespace {

std::atomic<int>& mark() {
  static constinit std::atomic<int> signal = 0;
  return signal;
}

void on_signal(int signal) {
  if (mark().exchange(signal) == SIGINT && signal == SIGINT) ::_exit(128 + SIGINT);
}

}  // namespace

void catch_signals() {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = on_signal;
    ::sigaction(signal, &action, nullptr);
  }
}

int pending_signal() { return mark(); }

bool take_interrupt() {
  int expected = SIGINT;
  return mark().compare_exchange_strong(expected, 0);
}

}  // namespace skep::tools
