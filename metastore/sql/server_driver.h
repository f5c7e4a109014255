#pragma once

#include "sql/driver.h"
#include "sql/server.h"

namespace skep::sql {

/// A database on a server, which any number of machines may share. The driver must outlive its
/// connections and leases.
std::unique_ptr<Driver> open_server(std::unique_ptr<Server> server);

/// Whether the URL allows creating the database, and the server lacks it.
bool is_yet_to_be_created(const Server& server);
void create_database(const Server& server);

}  // namespace skep::sql
