#pragma once

#include "shell.h"

namespace skep::tools {

/// Reads statements from the terminal, with editing, history and completion, until QUIT, Ctrl-D or
/// a signal other than SIGINT.
void run_prompt(query::Session& session, Shell& shell);

}  // namespace skep::tools
