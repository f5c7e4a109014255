#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/parameters.h"
#include "query/context/context.h"

// The statistics of a table or partition, around a change to its files.
namespace skep::query {

/// Takes out every count, whichever engine made it. False if there was none.
bool forget_counts(Parameters& parameters);

void set_counts(Parameters& parameters, const std::vector<DataFile>& files,
                std::optional<std::int64_t> rows);

/// How many rows those files have, if the parameters can be trusted to say.
std::optional<std::int64_t> known_rows(const Parameters& parameters,
                                       const std::vector<DataFile>& files);

/// Those of the table itself, and of the named partitions.
void forget_column_statistics(Client& client, const hms::Table& table,
                              const std::vector<std::string>& partitions);

}  // namespace skep::query
