#pragma once

#include "timing.h"

namespace skep::bench {

/// `DIRECTORY COUNT STEP NAME=PORT`: one step of a case of the scale table, on one server. COUNT
/// says how many there are of what the step is about. Later steps use what earlier ones made.
void time_scale(const Words& words);

}  // namespace skep::bench
