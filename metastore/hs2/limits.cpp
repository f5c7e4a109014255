#include "hs2/limits.h"

#include <absl/strings/strip.h>

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "base/text.h"

namespace skep::hs2 {
namespace {

/// As in Hive, one that is negative is none.
Duration time_of(std::string_view key, std::string_view text, std::string_view bare_unit) {
  std::string_view size = text;
  const bool is_negative = absl::ConsumePrefix(&size, "-");
  const auto time = parse_duration(absl::StrCat(size, parse_integer(size) ? bare_unit : ""));
  if (!time)
    fail(ErrorKind::kInvalidInput, key, " is '", text, "', expected a time such as 500ms or 2h");
  return is_negative ? Duration::zero() : *time;
}

size_t count_of(std::string_view key, Limit limit) {
  if (limit.most == 0) fail(ErrorKind::kInvalidInput, key, " cannot be 0");
  constexpr std::int64_t kMost = std::numeric_limits<std::int32_t>::max();
  return static_cast<size_t>(limit.most < 0 ? kMost : std::min(limit.most, kMost));
}

}  // namespace

Limits::Limits(const Settings& settings)
    : idle_session(
          time_of("hive.server2.idle.session.timeout", settings.idle_session_timeout, "ms")),
      // There Hive's minus sign means that running statements expire too, as all do here.
      idle_operation(time_of("hive.server2.idle.operation.timeout",
                             absl::StripPrefix(settings.idle_operation_timeout, "-"), "ms")),
      long_polling(
          time_of("hive.server2.long.polling.timeout", settings.long_polling_timeout, "ms")),
      max_fetch_rows(
          count_of("hive.server2.thrift.resultset.max.fetch.size", settings.max_fetch_rows)),
      default_fetch_rows(
          std::min(max_fetch_rows, count_of("hive.server2.thrift.resultset.default.fetch.size",
                                            settings.default_fetch_rows))),
      max_running(count_of("hive.server2.async.exec.threads", settings.max_running_statements)),
      max_sessions(count_of("skep.hiveserver2.sessions.max", settings.max_sessions)),
      max_open_operations(
          count_of("skep.hiveserver2.statements.max", settings.max_open_operations)) {
  statement_timeout(settings);
}

Duration statement_timeout(const Settings& settings) {
  return time_of("hive.query.timeout.seconds", settings.statement_timeout, "s");
}

}  // namespace skep::hs2
