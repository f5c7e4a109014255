#pragma once

#include "command.h"

namespace skep::tools {

/// `skep hiveserver2`. Returns the exit status, or throws.
int hiveserver2(Arguments arguments);

}  // namespace skep::tools
