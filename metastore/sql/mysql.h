#pragma once

#include "sql/server.h"

namespace skep::sql {

/// MySQL 8 or MariaDB 10.6, or later. Throws if the URL has an option that cannot be honoured.
std::unique_ptr<Server> mysql_server(ServerUrl url);

}  // namespace skep::sql
