#pragma once

#include <string>
#include <vector>

#include "catalog/disposal.h"
#include "store/partitions.h"

// The steps of dropping a table, which the drops of databases and partitions share.
namespace skep::catalog {

/// Whether dropping the table, or one of its partitions, takes the files along.
bool discards_files(const store::TableOutline& table, const DropOptions& options);

/// Whether such a drop skips the trash.
bool purges(const store::TableOutline& table, const DropOptions& options);

/// The table's directory and those of its partitions that lie elsewhere; none if its files stay.
/// One that holds another comes before it.
std::vector<std::string> directories_to_discard(const Snapshot& snapshot,
                                                const store::TableOutline& table,
                                                const DropOptions& options);

/// The first look-ups of a table's drop, to be foreseen.
void look_ahead_to_drop(const Snapshot& snapshot, const store::TableOutline& table,
                        const DropOptions& options);

/// `disposal` must have inspected those directories.
void drop_table(const Context& context, Transaction& transaction, Disposal& disposal,
                const store::TableOutline& table, const DropOptions& options);

/// The directory that goes with a dropped partition. An archived one is located inside an archive
/// that it may share, and names the directory that it came from, which must be under its table's.
std::string files_location(const store::TableOutline& table,
                           const store::PartitionRecord& partition);

/// The trash entry for a table, still to be opened.
store::TrashEntry trash_entry_for(const store::TableOutline& table);

}  // namespace skep::catalog
