#pragma once

#include "transfer/options.h"
#include "transfer/peer.h"
#include "transfer/report.h"
#include "transfer/target.h"

// One walk over both sides, by subject, serves to copy and to compare. It holds the names of one
// table's partitions, and two batches of them.
namespace skep::transfer {

struct Route {
  Direction direction;
  Peer& source;
  Peer& destination;  ///< Reads what the target holds.
  const Options& options;
};

/// Whether a server was lost. Such an error ends a walk; any other is reported, with its object.
bool is_interruption(const Error& error);

/// Adds what the target lacks, and leaves alone what it has.
void copy_missing(const Route& route, Target& target, Report& report);

void compare_sides(const Route& route, Report& report);

}  // namespace skep::transfer
