#pragma once

#include <duckdb.h>

#include <memory>
#include <type_traits>

#include "query/value/type.h"

// Owners for the objects of DuckDB's C interface.
namespace skep::query {

template <class Handle, void (*kDestroy)(Handle*)>
struct Destroy {
  void operator()(Handle handle) const { kDestroy(&handle); }
};

template <class Handle, void (*kDestroy)(Handle*)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<Handle, kDestroy>>;

using LogicalType = Owned<duckdb_logical_type, duckdb_destroy_logical_type>;
using DuckConnection = Owned<duckdb_connection, duckdb_disconnect>;

/// The same type as `sql_type` spells.
LogicalType logical_type(const Type& type);

}  // namespace skep::query
