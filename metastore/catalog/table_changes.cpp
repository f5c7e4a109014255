#include "catalog/table_changes.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/digest.h"
#include "catalog/announce.h"
#include "catalog/definitions.h"
#include "catalog/statistics.h"
#include "model/column_type.h"
#include "model/encoding.h"
#include "store/partitions.h"

namespace skep::catalog {
namespace {

using Columns = std::vector<hms::FieldSchema>;

/// These formats find a column by its id or name, so its position says nothing about old files.
bool evolves_freely(const hms::Table& table) {
  const std::string& serde = table.sd.serdeInfo.serializationLib;
  return table.tableType == table_type::kView || is_iceberg(table.parameters) ||
         absl::EndsWith(serde, ".HiveIcebergSerDe") || absl::EndsWith(serde, ".KuduSerDe");
}

void check_column_types(const Columns& before, const Columns& after) {
  std::vector<std::string_view> incompatible;
  for (size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    if (!is_compatible_change(before[i].type, after[i].type))
      incompatible.emplace_back(after[i].name);
  }
  if (incompatible.empty()) return;
  fail(ErrorKind::kInvalidOperation,
       "The following columns have types incompatible with the existing columns in their "
       "respective positions :\n",
       absl::StrJoin(incompatible, ","));
}

template <class Member>
bool have_same(const Columns& left, const Columns& right, Member member) {
  return std::ranges::equal(left, right, {}, member, member);
}

/// Readers would take the files of aborted transactions, or of deletes, for rows.
void check_stays_transactional(const hms::Table& before, const hms::Table& after) {
  if (!is_transactional(before.parameters)) return;
  if (!is_transactional(after.parameters)) {
    fail(ErrorKind::kFailed,
         "TBLPROPERTIES with 'transactional'='true' cannot be unset: ", name_of(before).text());
  }
  if (is_insert_only(after.parameters) && !is_insert_only(before.parameters)) {
    fail(ErrorKind::kFailed,
         "A full ACID table cannot become insert-only: ", name_of(before).text());
  }
}

}  // namespace

void check_parameter(const Snapshot& snapshot, const store::TableOutline& table,
                     const std::string& key, const std::string& expected) {
  const std::optional<std::string> value = store::read_parameter(snapshot, table, key);
  if (value == expected) return;
  // Iceberg reads this text. With any other it cannot tell whether the commit happened.
  fail(ErrorKind::kFailed, "The table has been modified. The parameter value for key '", key,
       "' is '", value.value_or("null"), "'. The expected value was '", expected, "'");
}

void set_parameters(const Context& context, Transaction& transaction, store::TableOutline table,
                    const Parameters& parameters) {
  hms::Table definition = store::read_definition(transaction, table);
  for (const auto& [key, value] : parameters) definition.parameters[key] = value;
  for (const auto decides : {is_external, is_transactional, is_insert_only, has_partition_grants}) {
    if (decides(definition.parameters) != decides(table.parameters)) {
      fail(ErrorKind::kInvalidOperation, "Only alter_table can change what kind of table ",
           table.name.text(), " is");
    }
  }
  store::update_table(transaction, table, {table.name, table.database_id, table.partition_base},
                      definition);
  ++table.revision;
  Announcer(context, transaction).table_altered(table.name, table);
}

std::optional<AlterCondition> AlterCondition::from(const Caller& caller, const hms::Table& request,
                                                   const Parameters& call_context) {
  const auto key = call_context.find("expected_parameter_key");
  const auto expected = call_context.find("expected_parameter_value");
  if (key == call_context.end() && expected == call_context.end()) return std::nullopt;
  if (key == call_context.end() || expected == call_context.end()) {
    fail(ErrorKind::kFailed,
         "A conditional alter needs both expected_parameter_key and expected_parameter_value");
  }
  if (!request.parameters.contains(key->second)) {
    fail(ErrorKind::kFailed, "New value for expected key ", key->second, " is not set");
  }
  AlterCondition condition;
  condition.key_ = key->second;
  condition.expected_ = expected->second;
  condition.digest_ = digest(absl::StrCat(digest(caller.user), digest(key->second),
                                          digest(expected->second), encode(request)));
  return condition;
}

bool AlterCondition::check(const Snapshot& snapshot, const store::TableOutline& table) const {
  if (store::read_parameter(snapshot, table, key_) == expected_) return true;
  if (!store::was_committed(snapshot, table.id, digest_))
    check_parameter(snapshot, table, key_, expected_);
  return false;
}

void AlterCondition::record(Transaction& transaction, std::int64_t table_id) const {
  store::record_commit(transaction, table_id, digest_);
}

void check_schema_change(const Caller& caller, const Snapshot& snapshot, const hms::Table& before,
                         const hms::Table& after, const Parameters& call_context) {
  check_stays_transactional(before, after);
  if (!have_same(before.partitionKeys, after.partitionKeys, &hms::FieldSchema::name)) {
    const bool is_allowed = before.tableType == table_type::kView ||
                            is_true(call_context, "allow_partition_key_change");
    // Partitions are named after the keys, so even then there must be none.
    if (!is_allowed || store::count_partitions(snapshot, before.id, 1) > 0) {
      fail(ErrorKind::kInvalidOperation, "partition keys can not be changed.");
    }
  }
  if (caller.settings->check_column_changes && !evolves_freely(before) && !evolves_freely(after)) {
    check_column_types(before.sd.cols, after.sd.cols);
  }
}

bool changes_comments(const hms::Table& before, const hms::Table& after) {
  return parameter(before.parameters, "comment") != parameter(after.parameters, "comment") ||
         (have_same(before.sd.cols, after.sd.cols, &hms::FieldSchema::name) &&
          !have_same(before.sd.cols, after.sd.cols, &hms::FieldSchema::comment));
}

void cascade_columns(Transaction& transaction, const store::TableOutline& table,
                     const Columns& columns) {
  std::map<std::int64_t, std::vector<std::string>> outdated_by_list;
  for (const std::int64_t id : store::partition_column_lists(transaction, table.id)) {
    auto outdated = outdated_columns(store::read_column_list(transaction, id), columns);
    if (!outdated.empty()) outdated_by_list.emplace(id, std::move(outdated));
  }
  if (!outdated_by_list.empty()) {
    std::vector<store::PartitionRecord> changed;
    store::scan_partitions(transaction, table.id, "", [&](store::PartitionRecord& partition) {
      const auto outdated =
          outdated_by_list.find(partition.layout.value_or(store::Layout()).column_list_id);
      if (outdated != outdated_by_list.end() &&
          discard_statistics(transaction, partition.id, outdated->second, partition.parameters)) {
        changed.push_back(std::move(partition));
      }
      return true;
    });
    store::PartitionWriter writer(transaction, table);
    for (const store::PartitionRecord& partition : changed) writer.update(partition);
    writer.finish();
  }
  store::set_partition_column_lists(
      transaction, table, store::LayoutWriter(transaction, table.id).store_columns(columns));
}

}  // namespace skep::catalog
