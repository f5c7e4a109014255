#pragma once

// A backup is a SQLite store, gzipped. So the checksum shows any damage, the migrations bring an
// old one up to date, and one function copies the rows in either direction.

#include <filesystem>
#include <functional>

#include "store/store.h"

namespace skep::store {

/// Writes one moment of the store, without holding up anyone, and returns the number of rows. The
/// file appears whole or not at all. It may replace an earlier backup, but no other file. It
/// has the store's own version.
std::int64_t back_up(sql::Driver& store, const std::filesystem::path& file);

/// Checks the file, and only then opens the target. Throws unless that is empty. It gets all the
/// rows, whose number is returned, or none.
std::int64_t restore(const std::filesystem::path& file,
                     const std::function<std::unique_ptr<sql::Driver>()>& open_target);

}  // namespace skep::store
