#pragma once

#include <string>

#include "catalog/context.h"
#include "model/parameters.h"

// The parameters `numFiles` and `totalSize`, which engines plan by.
namespace skep::catalog {

/// Whether a call asks Skep to count: not if the setting, its context or the object says otherwise.
/// Takes the marker `DO_NOT_UPDATE_STATS` out of `parameters`, where old clients put it.
bool wants_file_counts(const Settings& settings, const Parameters& call_context,
                       Parameters& parameters);

bool has_file_counts(const Parameters& parameters);
bool have_same_file_counts(const Parameters& left, const Parameters& right);

/// Gives `parameters` the counts of `from`, unless it has its own.
void inherit_file_counts(Parameters& parameters, const Parameters& from);

/// Lists the directory. If that would take too long, no count is better than a stale one.
void count_files(const Warehouse& warehouse, const std::string& location,
                 const Parameters& call_context, Parameters& parameters);

/// For a client that has gathered statistics itself and says so: records whether they are accurate.
void accept_client_counts(const Parameters& call_context, Parameters& parameters);

}  // namespace skep::catalog
