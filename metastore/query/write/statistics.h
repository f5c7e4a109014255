#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "model/parameters.h"
#include "query/context/context.h"

// The statistics of a table or partition, around a change to its files.
namespace skep::query {

inline constexpr AlterOptions kAsGiven{.keep_statistics = true};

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

/// For directories that files are about to be taken out of. A Hive Metastore cannot say whose they
/// are, so there it does nothing.
void forget_statistics_at(Context& context, const std::set<std::string>& directories);

}  // namespace skep::query
