#pragma once

#include "sql/driver.h"

namespace skep::sql {

/// A SQLite file in WAL mode, which the processes of one machine may share.
std::unique_ptr<Driver> open_sqlite(std::string_view path, IfMissing if_missing);

const Dialect& sqlite_dialect();

/// An empty database in memory, which overflows into nameless temporary files.
std::unique_ptr<Connection> scratch_database();

}  // namespace skep::sql
