#pragma once

#include "timing.h"

// FAMILIES is a pattern for those of scripts.h.
namespace skep::bench {

/// `DIRECTORY SIZE FAMILIES NAME=PORT...`: reports the median seconds of each call on each server
/// and on the floor, first with a shop of size 1 and then with one of SIZE.
void time_calls(const Words& words);

/// `DIRECTORY SECONDS FAMILIES NAME=PORT...`: runs the scripts at random on replicas of one store,
/// with two clients for each, and reports how many calls they made. Throws if any fails.
void soak(const Words& words);

}  // namespace skep::bench
