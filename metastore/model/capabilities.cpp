#include "model/capabilities.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "base/error.h"
#include "model/names.h"
#include "model/parameters.h"

namespace skep {
namespace {

using Names = std::vector<std::string>;

constexpr std::int8_t kNoAccess = 1;
constexpr std::int8_t kReadOnly = 2;
constexpr std::int8_t kReadWrite = 8;

/// Every group must be met, each by any one of its capabilities.
using Needs = std::vector<Names>;

struct Requirements {
  Needs to_read;
  Needs to_write;
  bool is_writable = true;
};

const char* own_write_capability(const Parameters& table) {
  return is_insert_only(table) ? "HIVEMANAGEDINSERTWRITE" : "HIVEFULLACIDWRITE";
}

Requirements by_kind(const hms::Table& table) {
  if (table.tableType == table_type::kView) return {{{"HIVESQL", "CONNECTORREAD"}}, {}, false};
  if (table.tableType == table_type::kMaterializedView) {
    return {{{"HIVEMQT"}, {"CONNECTORREAD", "HIVEFULLACIDREAD"}}, {}, false};
  }
  if (table.tableType == table_type::kExternal) {
    if (table.sd.numBuckets > 0) return {{}, {{"HIVEBUCKET2"}}};
    return {{{"EXTREAD"}}, {{"EXTREAD"}, {"EXTWRITE"}}};
  }
  if (!is_transactional(table.parameters)) return {};
  return {{{"CONNECTORREAD",
            is_insert_only(table.parameters) ? "HIVEMANAGEDINSERTREAD" : "HIVEFULLACIDREAD"}},
          {{own_write_capability(table.parameters), "CONNECTORWRITE"}}};
}

/// A table may list its own. Writing takes them all, and reading those that are about reading.
Requirements requirements_of(const hms::Table& table) {
  Requirements requirements = by_kind(table);
  const std::string listed = absl::AsciiStrToUpper(parameter(table.parameters, "OBJCAPABILITIES"));
  if (listed.empty()) return requirements;
  Needs all;
  Needs reads;
  for (const std::string_view name :
       absl::StrSplit(listed, absl::ByAnyChar(", \t\n"), absl::SkipEmpty())) {
    all.push_back({std::string(name)});
    if (name.ends_with("READ") || name.ends_with("SQL")) reads.push_back(all.back());
  }
  if (!requirements.is_writable) return {all, {}, false};
  // The engines that know the format by their own capability need no other.
  if (is_transactional(table.parameters)) {
    for (Names& group : all)
      group.insert(group.end(), requirements.to_write.front().begin(),
                   requirements.to_write.front().end());
    for (Names& group : reads)
      group.insert(group.end(), requirements.to_read.front().begin(),
                   requirements.to_read.front().end());
    if (reads.empty()) reads = requirements.to_read;
  }
  return {reads, all};
}

Names missing(const Needs& needs, const ProcessorCapabilities& client) {
  Names names;
  for (const Names& group : needs) {
    if (std::ranges::any_of(group, [&](const std::string& name) { return client.has(name); }))
      continue;
    names.insert(names.end(), group.begin(), group.end());
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace

void refuse_insert_only(const hms::Table& table) {
  if (!is_insert_only(table.parameters)) return;
  fail(ErrorKind::kFailed,
       "Your client does not appear to support insert-only tables. It lacks the capability "
       "INSERT_ONLY_TABLES, which ",
       table.dbName, ".", table.tableName,
       " needs. Declare it in get_table_req, or skip this check, at the risk of reading "
       "uncommitted rows, by setting metastore.client.capability.check to false with setMetaConf.");
}

bool ProcessorCapabilities::has(std::string_view name) const {
  return std::ranges::find(names_, name) != names_.end();
}

bool ProcessorCapabilities::is_judged() const {
  // Hive spells it both ways.
  return !empty() && !has("MANAGERAWMETADATA") && !has("MANAGE_RAW_METADATA");
}

bool ProcessorCapabilities::misreads_buckets() const {
  return is_judged() && !has("HIVEBUCKET2") && !has("ACCEPTS_UNMODIFIED_METADATA");
}

void ProcessorCapabilities::judge(hms::Table& table) const {
  if (!is_judged() || table.catName != kDefaultCatalog) return;
  const Requirements requirements = requirements_of(table);
  const Names to_write = missing(requirements.to_write, *this);
  if (requirements.is_writable && to_write.empty()) {
    table.__set_accessType(kReadWrite);
    return;
  }
  const Names to_read = missing(requirements.to_read, *this);
  table.__set_accessType(to_read.empty() ? kReadOnly : kNoAccess);
  if (!to_read.empty()) table.__set_requiredReadCapabilities(to_read);
  if (!to_write.empty()) table.__set_requiredWriteCapabilities(to_write);
  if (table.tableType == table_type::kExternal && table.sd.numBuckets > 0 && misreads_buckets()) {
    table.sd.numBuckets = -1;
  }
}

void ProcessorCapabilities::check_can_create(const hms::Table& table) const {
  if (empty())
    fail(ErrorKind::kFailed, "Processor has no capabilities, cannot create an ACID table.");
  if (const char* needed = own_write_capability(table.parameters); !has(needed)) {
    fail(ErrorKind::kFailed,
         "Processor does not have capabilities to create this ACID table: it lacks ", needed);
  }
}

}  // namespace skep
