#pragma once

#include <string>
#include <vector>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "model/names.h"
#include "store/trash.h"

namespace skep::catalog {

/// What was dropped and can be brought back. Where a name was dropped more than once, the latest
/// comes back. An undrop never replaces a live object, and never mixes files with another's.
class Trash {
 public:
  explicit Trash(const Context& context) : context_(context) {}

  struct Item {
    store::TrashEntry entry;
    std::vector<store::TrashDirectory> directories;
  };
  /// Oldest first.
  [[nodiscard]] std::vector<Item> list() const;

  struct Outcome {
    store::TrashEntry entry;
    std::string problem;  ///< Empty if it is back, with its files.
  };

  /// Also brings back the tables that were dropped with it. Engines drop those one by one first,
  /// so they are the ones that lead up to the database's drop with no pause of a minute.
  [[nodiscard]] std::vector<Outcome> undrop_database(const Caller& caller,
                                                     const DatabaseName& name) const;
  [[nodiscard]] Outcome undrop_table(const Caller& caller, const TableName& name) const;
  [[nodiscard]] Outcome undrop_partition(const Caller& caller, const TableName& table,
                                         const std::string& partition) const;

  /// Deletes some of what has expired, for good. Returns whether there may be more.
  bool expire() const;

 private:
  const Context& context_;
};

}  // namespace skep::catalog
