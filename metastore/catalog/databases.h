#pragma once

#include <skep/hms/objects_types.h>

#include <string>
#include <vector>

#include <functional>
#include "catalog/caller.h"
#include "catalog/context.h"
#include "model/names.h"

namespace skep::catalog {

class Databases {
 public:
  explicit Databases(const Context& context) : context_(context) {}

  [[nodiscard]] hms::Database get(const DatabaseName& name) const;
  [[nodiscard]] std::vector<std::string> names(const DatabaseName& pattern) const;

  [[nodiscard]] std::vector<hms::Database> get_matching(const DatabaseName& pattern) const;

  void create(const Caller& caller, hms::Database definition) const;

  /// A new location is for tables created from then on: nothing moves.
  void alter(const Caller& caller, const DatabaseName& name, const hms::Database& definition) const;

  /// Its directory goes only if no visible file is left in it.
  void drop(const Caller& caller, const DatabaseName& name, bool delete_data, bool cascade) const;

 private:
  const Context& context_;
};

/// Stores a database and claims its directories.
void add_database(Transaction& transaction, std::int64_t catalog_id,
                  const hms::Database& definition, const std::vector<Directory>& directories);

struct DatabaseDrop {
  bool delete_data = false;
  bool cascade = false;
  std::function<void(Transaction&)> then;  ///< If set, more work for the drop's transaction.
};

void drop_database(const Context& context, const Caller& caller, const DatabaseName& name,
                   const DatabaseDrop& drop);

/// Replaces the claims that the database had.
void claim_database(Transaction& transaction, std::int64_t id,
                    const std::vector<Directory>& directories);

}  // namespace skep::catalog
