#pragma once

#include <skep/hms/objects_types.h>

#include "catalog/caller.h"
#include "catalog/context.h"

namespace skep::catalog {

/// Hive's catalogs: separate sets of databases. `hive` is always there.
class Catalogs {
 public:
  explicit Catalogs(const Context& context) : context_(context) {}

  [[nodiscard]] hms::Catalog get(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;

  /// With a database `default` at its location.
  void create(const Caller& caller, hms::Catalog definition) const;
  /// A new location is for databases created from then on.
  void alter(const Caller& caller, std::string_view name, const hms::Catalog& definition) const;
  /// It may hold nothing but an empty database `default`.
  void drop(const Caller& caller, std::string_view name) const;

  /// Tells this store from every other.
  [[nodiscard]] std::string store_uuid() const;

  /// Gives a new store its UUID, the catalog `hive` and the built-in roles.
  void create_defaults() const;

 private:
  const Context& context_;
};

}  // namespace skep::catalog
