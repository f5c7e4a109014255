#pragma once

// The messages of notification events, as Hive's deserializers read them.

#include <skep/hms/events_types.h>

#include "base/settings.h"
#include "store/events.h"

namespace skep::catalog {

/// The message as JSON.
std::string render_message(const store::Snapshot& snapshot, const store::EventHeading& heading);

/// What an ACID_WRITE_EVENT says, as get_all_write_event_info gives it.
hms::WriteEventInfo render_write(const store::Snapshot& snapshot,
                                 const store::EventHeading& heading);

/// Gives the event, whose message is JSON, its final format.
void pack_message(hms::NotificationEvent& event, EventFormat format);

}  // namespace skep::catalog
