#include "connection.h"

namespace skep {
namespace {

using detail::Link;
using detail::Service;

std::int64_t latest_id(Link& link) {
  return link.call(&Service::get_current_notificationEventId).eventId;
}

Error expired(std::int64_t id) {
  return {ErrorKind::kEventsMissing,
          "event " + std::to_string(id) + " is no longer in the metastore's log"};
}

}  // namespace

std::int64_t Client::current_event_id() { return connection_->run(latest_id); }

std::vector<hms::NotificationEvent> Client::events_after(std::int64_t id, int limit) {
  if (id < 0 || limit < 1) {
    throw Error(ErrorKind::kInvalidInput, "an event id cannot be negative, nor a limit below 1");
  }
  hms::NotificationEventRequest request;
  request.lastEvent = id;
  request.__set_maxEvents(limit);
  return connection_->run([&](Link& link) -> std::vector<hms::NotificationEvent> {
    // Asked first, so that an empty list can only mean that events have expired.
    const std::int64_t latest = latest_id(link);
    if (latest == id) return {};
    if (latest < id) {
      throw Error(ErrorKind::kEventsMissing, "the metastore's log ends at event " +
                                                 std::to_string(latest) + ", before " +
                                                 std::to_string(id));
    }
    auto events = link.call(&Service::get_next_notification, request).events;
    // A gap further on ends the list, and is the next call's to report.
    size_t unbroken = 0;
    for (std::int64_t next = id + 1; unbroken < events.size() && events[unbroken].eventId == next;
         ++next) {
      ++unbroken;
    }
    if (unbroken == 0) throw expired(id + 1);
    events.resize(unbroken);
    return events;
  });
}

}  // namespace skep
