#pragma once

#include <memory>

#include "query/handlers/handler.h"
#include "query/handlers/hbase/gateway.h"
#include "query/handlers/hbase/mapping.h"

namespace skep::query::hbase {

/// It keeps the rows in a temporary file until `finish`. So a query that fails, or a row that HBase
/// cannot hold, changes nothing, and a query of the same table never meets its own rows.
std::unique_ptr<RowSink> put_sink(std::shared_ptr<const Mapping> mapping, Remote remote);

}  // namespace skep::query::hbase
