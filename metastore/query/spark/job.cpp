#include "query/spark/job.h"

#include <absl/strings/match.h>
#include <re2/re2.h>

#include <limits>

#include "base/masking.h"
#include "base/text.h"
#include "query/spark/spelling.h"

namespace skep::query::spark {
namespace {

constexpr std::string_view kOtherZone = "Java runs in another time zone";
constexpr size_t kMostCauseBytes = 1000;

std::string set(std::string_view key, std::string_view value) {
  return absl::StrCat("SET ", key, "=", value);
}

std::string_view flag(bool is_on) { return is_on ? "true" : "false"; }

std::string count(Limit limit) {
  constexpr std::int64_t kMost = std::numeric_limits<std::int32_t>::max();
  return absl::StrCat(limit.most < 0 ? kMost : std::min(limit.most, kMost));
}

/// No text of the session's gets into these.
Script settings_for(const QuerySettings& settings) {
  const bool is_strict = absl::EqualsIgnoreCase(settings.dynamic_partition_mode, "strict");
  return {
      set("spark.sql.variable.substitute", "false"),
      set("spark.sql.ansi.enabled", "false"),
      set("spark.sql.caseSensitive", "false"),
      set("spark.sql.runSQLOnFiles", "false"),
      set("spark.sql.parser.escapedStringLiterals", "false"),
      set("spark.sql.parser.quotedRegexColumnNames", "false"),
      set("spark.sql.lateralColumnAlias.enableImplicitResolution", "false"),
      set("spark.sql.groupByOrdinal", flag(settings.groups_by_position)),
      set("spark.sql.orderByOrdinal", flag(settings.orders_by_position)),
      set("spark.sql.legacy.sizeOfNull", "true"),
      set("spark.sql.decimalOperations.allowPrecisionLoss", "true"),
      set("spark.sql.timestampType", "TIMESTAMP_LTZ"),
      set("spark.sql.files.ignoreCorruptFiles", "false"),
      set("spark.sql.files.ignoreMissingFiles", "false"),
      set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED"),
      set("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED"),
      set("spark.sql.sources.partitionOverwriteMode", "dynamic"),
      set("hive.exec.dynamic.partition", flag(settings.allows_dynamic_partitions)),
      set("hive.exec.dynamic.partition.mode", is_strict ? "strict" : "nonstrict"),
      set("hive.exec.max.dynamic.partitions", count(settings.max_dynamic_partitions)),
  };
}

/// Spark reads the timestamps of text and ORC in the zone of its Java, which no setting changes.
std::string zone_check(const std::string& zone) {
  std::string same = "true";
  for (const char* day : {"1975-01-15", "2025-01-15", "2025-07-15"}) {
    absl::StrAppend(&same, " AND to_utc_timestamp('", day, "', ", zone, ") = to_utc_timestamp('",
                    day, "', java_method('java.time.ZoneId', 'systemDefault'))");
  }
  return absl::StrCat("SELECT assert_true(", same, ", ", spell_string(kOtherZone), ")");
}

}  // namespace

void run_job(Context& context, const std::string& statement, bool reads_timestamps) {
  const std::string zone = spell_string(context.environment.zone.name());
  Script script = settings_for(context.settings);
  script.push_back("SET TIME ZONE " + zone);
  script.push_back("USE " + spell_database(context.catalog.database()));
  if (reads_timestamps) script.push_back(zone_check(zone));
  script.push_back(statement);
  context.environment.execution.check_cancelled();
  context.settings.spark_server.empty() ? run_in_program(context, script)
                                        : run_on_server(context, script);
}

void raise_report(std::string_view report) {
  if (absl::StrContains(report, kOtherZone))
    fail(ErrorKind::kUnsupported, "Spark's ", kOtherZone, " than this session");
  // Most of Spark's errors have a class in brackets, and later an SQL state. Its Thrift server
  // gives the class twice.
  static const RE2 kClassed(R"((?:\[[\w.]+\] [\w.]+: )?(\[[A-Z_]{5,}[A-Z_.\d]*\] [^\n]*))",
                            RE2::Latin1);
  static const RE2 kThrown(R"((?:Exception|Error): ([^\n]+))", RE2::Latin1);
  static const RE2 kLast(R"(([^\n]+)\s*$)", RE2::Latin1);
  static const RE2 kRefused(
      R"(SQLSTATE: (42|0A)|(Analysis|Parse)Exception|\[_LEGACY_ERROR_TEMP_[01])", RE2::Latin1);
  std::string cause = "it gave no reason";
  for (const RE2* pattern : {&kClassed, &kThrown, &kLast}) {
    if (RE2::PartialMatch(report, *pattern, &cause)) break;
  }
  cause = printable(utf8_prefix(masked_text(std::move(cause)), kMostCauseBytes));
  if (RE2::PartialMatch(report, kRefused))
    fail(ErrorKind::kUnsupported, "Spark refused it: ", cause);
  fail(ErrorKind::kFailed, "Spark failed: ", cause);
}

}  // namespace skep::query::spark
