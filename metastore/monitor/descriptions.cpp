#include "monitor/descriptions.h"

#include <absl/time/time.h>

namespace skep::monitor {
namespace {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(std::int64_t id) { return id > 0 ? Json(id) : Json(); }
Json time_or_null(std::int64_t millis) {
  return millis > 0 ? Json(format_time(millis / 1000)) : Json();
}

}  // namespace

std::string format_time(std::int64_t seconds) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(seconds),
                          absl::UTCTimeZone());
}

Json describe(const hms::ShowLocksResponseElement& lock) {
  return {{"id", lock.lockid},
          {"catalog", or_null(lock.catname)},
          {"database", lock.dbname},
          {"table", or_null(lock.tablename)},
          {"partition", or_null(lock.partname)},
          {"type", hms::to_string(lock.type)},
          {"state", hms::to_string(lock.state)},
          {"blockedBy", or_null(lock.blockedByExtId)},
          {"transaction", or_null(lock.txnid)},
          {"user", lock.user},
          {"host", lock.hostname},
          {"agent", or_null(lock.agentInfo)},
          {"acquiredAt", time_or_null(lock.acquiredat)},
          {"heartbeatAt", time_or_null(lock.lastheartbeat)}};
}

Json describe(const catalog::Trash::Item& item) {
  const store::TrashEntry& entry = item.entry;
  Json directories = Json::array();
  for (const store::TrashDirectory& directory : item.directories) {
    directories.push_back({{"origin", directory.origin}, {"trash", or_null(directory.location)}});
  }
  return {{"kind", entry.kind},
          {"database", or_null(entry.database)},
          {"table", or_null(entry.table)},
          {"partition", or_null(entry.partition)},
          {"droppedAt", time_or_null(entry.dropped_at)},
          {"droppedBy", or_null(entry.dropped_by)},
          {"expiresAt", time_or_null(entry.expires_at)},
          {"directories", directories}};
}

}  // namespace skep::monitor
