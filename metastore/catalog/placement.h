#pragma once

#include <cstdint>
#include <string>

#include "catalog/rights.h"

// Which locations a caller may register. The server moves and deletes with its own right to
// storage, so a location that it takes on trust would lend that right to anyone.
namespace skep::catalog {

/// Whether a drop or a rename of such a table may take its files along.
inline bool is_managed(const Parameters& table) {
  return owns_files(table) || follows_its_name(table);
}

struct Place {
  auto operator<=>(const Place&) const = default;

  std::string location;  ///< Qualified.
  /// Whether Skep may come to move or delete its files, as it may a managed table's.
  bool is_managed = true;
  std::int64_t object_id = 0;  ///< Of the table or database that it is for, if that exists.
};

/// Throws if the place overlaps a table or lies in a database that the caller has no right to.
/// Returns false for a managed place outside every database: only its being empty can clear that.
bool check_place(Rights& rights, const Place& place, const Directory& directory);

/// For managed places that hold files. Throws if they are those that someone else's drop has left,
/// and that an undrop would need.
void refuse_files_left_by_others(Rights& rights, const Warehouse& warehouse,
                                 const std::vector<const Directory*>& directories);

}  // namespace skep::catalog
