#pragma once

#include <skep/hms/events_types.h>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "model/names.h"
#include "model/parameters.h"

namespace skep::catalog {

/// Notification events: reading them, and those that clients report themselves. The others are
/// logged by the operations that they tell of, through `Announcer`.
class Events {
 public:
  explicit Events(const Context& context) : context_(context) {}

  /// Of the latest event, even if that has expired; 0 before the first.
  [[nodiscard]] std::int64_t current_id() const;
  /// In order. A long answer is cut short, but never to nothing.
  [[nodiscard]] std::vector<hms::NotificationEvent> next(
      const hms::NotificationEventRequest& request) const;
  [[nodiscard]] std::int64_t count(const hms::NotificationEventsCountRequest& request) const;

  /// Each insert is into the partition that it names, or else into the table. Returns the ids.
  [[nodiscard]] std::vector<std::int64_t> report_inserts(
      const Caller& caller, const TableName& table,
      const std::vector<hms::InsertEventRequestData>& inserts) const;
  /// Asks caching engines to refresh, or else to forget, partitions; no values mean the table.
  [[nodiscard]] std::vector<std::int64_t> report_reloads(
      const Caller& caller, const TableName& table,
      const std::vector<std::vector<std::string>>& partitions, bool is_refresh) const;

  /// The files that transactions wrote.
  void report_writes(const Caller& caller,
                     const std::vector<hms::WriteNotificationLogRequest>& writes) const;
  [[nodiscard]] std::vector<hms::WriteEventInfo> writes_of(
      const hms::GetAllWriteEventInfoRequest& request) const;

  /// HCatalog's marks that the loading of a partition is done. The partition need not exist.
  void mark_loaded(const Caller& caller, const TableName& table, const Parameters& spec) const;
  [[nodiscard]] bool is_marked_loaded(const TableName& table, const Parameters& spec) const;

  /// Deletes some of those that have expired. Returns whether there may be more.
  [[nodiscard]] bool expire() const;

 private:
  const Context& context_;
};

}  // namespace skep::catalog
