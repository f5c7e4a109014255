#pragma once

#include "sql/server.h"

namespace skep::sql {

/// PostgreSQL 12, or later. Throws if the URL has an option that cannot be honoured.
std::unique_ptr<Server> postgresql_server(ServerUrl url);

}  // namespace skep::sql
