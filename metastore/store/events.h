#pragma once

// The log of notification events. Each holds what its message is made from, not the message.

#include <functional>

#include "model/constraints.h"
#include "store/partitions.h"
#include "store/statistics.h"
#include "store/transaction.h"

namespace skep::store {

/// A table as it was at one moment. `read_table_version` finds it for as long as the event is kept.
struct TableVersion {
  std::int64_t id = 0;
  std::int64_t revision = 0;
  std::string database;  ///< These two only where they may differ from the event's.
  std::string name;
};

/// A database's document lacks the location and the parameters, which have columns of their own.
struct DatabaseVersion {
  std::string location;
  Parameters parameters;
  hms::Database details;
};

/// An event has what its type needs. An alter lists the object as it was, then as it became.
struct EventDetails {
  std::vector<TableVersion> tables;
  std::vector<PartitionRecord> partitions;  ///< Of the last of `tables`.
  std::vector<DatabaseVersion> databases;
  std::vector<hms::Catalog> catalogs;
  std::vector<hms::Function> functions;
  std::vector<StatisticsRecord> statistics;
  ConstraintColumns constraints;
  std::string subject;  ///< The name of a function, column or constraint; or an engine.
  std::vector<std::string> files;
  std::vector<std::int64_t> transaction_ids;
  std::vector<std::int64_t> write_ids;
  bool replaces_files = false;  ///< A truncate, an overwrite, or a reload that is no refresh.
};

/// An event without its details. Each name is empty if it has none.
struct EventHeading {
  std::string type;
  std::string catalog;
  std::string database;
  std::string table;
  std::int64_t id = 0;
  std::int32_t time = 0;
  std::string short_details;  ///< Their document, if it came along; see `read_event_details`.
};

/// Gives the event its id, which it returns, and its time.
std::int64_t append_event(Transaction& transaction, const EventHeading& heading,
                          const EventDetails& details);

/// Visits the events after `id` in order, until `visit` returns false. With `wants_details`, those
/// that are short come along, and cost no query of their own.
void scan_events(const Snapshot& snapshot, std::int64_t id, bool wants_details,
                 const std::function<bool(const EventHeading&)>& visit);
EventDetails read_event_details(const Snapshot& snapshot, const EventHeading& event);

/// The events that list the files which a transaction wrote.
void link_write_event(Transaction& transaction, std::int64_t transaction_id, std::int64_t event_id);
std::vector<std::int64_t> write_events_of(const Snapshot& snapshot, std::int64_t transaction_id);

/// Whether `prune_events` has anything to do.
bool has_old_events(const Snapshot& snapshot, std::int64_t time);
/// Deletes some of the oldest events from before `time`, and the past rows that only they needed.
void prune_events(Transaction& transaction, std::int64_t time);

void mark_partition(Transaction& transaction, std::int64_t table_id, std::string_view name);
bool is_partition_marked(const Snapshot& snapshot, std::int64_t table_id, std::string_view name);

}  // namespace skep::store
