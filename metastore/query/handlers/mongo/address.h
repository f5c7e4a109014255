#pragma once

#include <mongoc/mongoc.h>

#include <memory>
#include <string>

#include "model/parameters.h"
#include "query/context/context.h"

namespace skep::query::mongo {

/// A collection, and how to reach it.
struct Address {
  std::shared_ptr<const mongoc_uri_t> uri;
  std::string database;
  std::string collection;
  /// For errors, such as `MongoDB at host:27017`.
  std::string server;
};

/// The table's parameters, its SerDe's, and those of the file at `mongo.properties.path`.
Parameters properties_of(const Context& context, const hms::Table& table);

/// From `mongo.uri`, with the session's timeout. Its errors do not quote the URI.
Address address_of(const Context& context, const Parameters& properties);

}  // namespace skep::query::mongo
