#include "store/long_parameters.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <limits>

#include "model/accuracy.h"
#include "store/documents.h"

namespace skep::store {
namespace {

constexpr size_t kLongBytes = 1024;
/// Below this in all, the extra query would cost more than it saves.
constexpr size_t kLeastBytesInAll = size_t{32} * 1024;
constexpr std::int64_t kCurrent = std::numeric_limits<std::int64_t>::max();

constexpr sql::Text kRetire =
    "UPDATE skep_long_parameters SET last_revision = ?, last_event_id = ? WHERE";

/// The rules read these two, and take a padded `true` for one. A server's text has no NUL.
bool is_long(const std::string& key, const std::string& value) {
  return absl::StripAsciiWhitespace(value).size() >= kLongBytes && key != "comment" &&
         key != kAccuracy && !absl::StrContains(key, '\0') && !absl::StrContains(value, '\0');
}

void retire_all(Transaction& transaction, std::int64_t table_id, std::int64_t last_revision) {
  transaction.sql.execute<kRetire + sql::Text(" table_id = ? AND last_revision = ?")>(
      last_revision, transaction.counters().last_event_id + 1, table_id, kCurrent);
}

}  // namespace

DividedParameters::DividedParameters(const Parameters& all) {
  size_t bytes = 0;
  for (const auto& [key, value] : all) {
    if (!is_long(key, value)) continue;
    long_ones.emplace_hint(long_ones.end(), key, value);
    bytes += value.size();
  }
  if (bytes < kLeastBytesInAll) {
    long_ones.clear();
    document = to_document(all);
    return;
  }
  Parameters others;
  for (const auto& entry : all) {
    if (!long_ones.contains(entry.first)) others.insert(others.end(), entry);
  }
  document = to_document(others);
}

void read_long_parameters(const Snapshot& snapshot, TableRevision table, Parameters& parameters) {
  const auto rows = snapshot.sql.query<
      "SELECT name, content FROM skep_long_parameters"
      " WHERE table_id = ? AND last_revision >= ? AND first_revision <= ?">(
      table.table_id, table.revision, table.revision);
  while (rows->next()) parameters.emplace(rows->text(0), rows->text(1));
}

void write_long_parameters(Transaction& transaction, TableRevision table,
                           std::map<std::string_view, std::string_view> long_ones) {
  sql::Connection& sql = transaction.sql;
  if (table.revision > 0 && long_ones.empty()) {
    retire_all(transaction, table.table_id, table.revision - 1);
  } else if (table.revision > 0) {
    std::vector<std::int64_t> outdated;
    for (const auto rows =
             sql.query<"SELECT id, name, content FROM skep_long_parameters"
                       " WHERE table_id = ? AND last_revision = ?">(table.table_id, kCurrent);
         rows->next();) {
      const auto next = long_ones.find(rows->text(1));
      if (next != long_ones.end() && next->second == rows->text(2)) {
        long_ones.erase(next);
      } else {
        outdated.push_back(rows->integer(0));
      }
    }
    sql.execute_each<kRetire + sql::Text(" id")>(std::span<const std::int64_t>(outdated),
                                                 table.revision - 1,
                                                 transaction.counters().last_event_id + 1);
  }
  for (const auto& [key, value] : long_ones) {
    require_utf8(key);
    require_utf8(value);
    sql.execute<"INSERT INTO skep_long_parameters VALUES (?, ?, ?, ?, NULL, ?, ?)">(
        transaction.next_id(), table.table_id, table.revision, kCurrent, key, value);
  }
}

void retire_long_parameters(Transaction& transaction, std::int64_t table_id) {
  retire_all(transaction, table_id, kCurrent - 1);
}

}  // namespace skep::store
