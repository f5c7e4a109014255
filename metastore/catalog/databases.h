#pragma once

#include <skep/hms/objects_types.h>

#include <string>
#include <vector>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "model/names.h"

namespace skep::catalog {

class Databases {
 public:
  explicit Databases(const Context& context) : context_(context) {}

  [[nodiscard]] hms::Database get(const DatabaseName& name) const;
  [[nodiscard]] std::vector<std::string> names(const DatabaseName& pattern) const;

  void create(const Caller& caller, hms::Database definition) const;

  /// A new location is for tables created from then on: nothing moves.
  void alter(const Caller& caller, const DatabaseName& name, const hms::Database& definition) const;

  /// Its directory goes only if no visible file is left in it.
  void drop(const Caller& caller, const DatabaseName& name, bool delete_data, bool cascade) const;

  /// Gives an empty store its catalog, its database `default` and its built-in roles.
  void create_defaults() const;

 private:
  void discard_directories(const Caller& caller, std::int64_t entry_id,
                           const std::vector<std::string>& locations) const;

  const Context& context_;
};

}  // namespace skep::catalog
