#pragma once

// A signal to stop only sets a mark, so that the statement can be cancelled and clean up after
// itself. It does interrupt a read or a write.
namespace skep::tools {

/// SIGINT, SIGTERM and SIGHUP, unless they are ignored. A second SIGINT ends the process at once.
void catch_signals();

/// Zero if none has come.
int pending_signal();
/// Forgets a SIGINT, and returns whether there was one.
bool take_interrupt();

}  // namespace skep::tools
