#include "catalog/demands.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/text.h"
#include "model/selector.h"

namespace skep::catalog {
namespace {

using namespace demand;

constexpr size_t kMostNamed = 10;
constexpr size_t kMostBytesEach = 1024;

std::string text_of(const DatabaseName& name) {
  return absl::StrCat(name.catalog == kDefaultCatalog ? "" : name.catalog + ".", name.name);
}

std::string text_of(const TableName& name) {
  return absl::StrCat(text_of(name.database), name.name.empty() ? "" : ".", name.name);
}

std::string words(const Nothing& nothing) { return nothing.subject; }
std::string words(const Admin& admin) { return admin.subject; }
std::string words(const OnTableById& table) { return absl::StrCat("table id ", table.id); }
std::string words(const DatabaseDrop& drop) { return "database " + text_of(drop.name); }
std::string words(const PartitionMoves& /*moves*/) { return ""; }
std::string words(const TableParameters& change) { return "table " + text_of(change.table); }
std::string words(const OwnLock& lock) { return absl::StrCat("lock ", lock.id); }
std::string words(const OwnTxn& txn) { return absl::StrCat("transaction ", txn.id); }

std::string words(const OnTable& table) {
  if (table.right == Right::kUse) return "";
  return absl::StrCat("table ", text_of(table.name), table.detail.empty() ? "" : " ", table.detail);
}

std::string words(const DatabaseDefinition& database) {
  const hms::Database& definition = database.definition;
  return "database " +
         text_of(database.name.value_or(DatabaseName(definition.name, definition.catalogName)));
}

std::string words(const TableDefinition& table) {
  const TableName after = table.new_name();
  const TableName before = table.name.value_or(after);
  return absl::StrCat("table ", text_of(before), before == after ? "" : " to " + text_of(after));
}

std::string words(const PartitionDefinitions& batch) {
  std::string text = "table " + text_of(batch.table);
  if (batch.partitions.size() == 1)
    return text + " partition " + bracketed(batch.partitions.front().values);
  return absl::StrCat(text, " ", batch.partitions.size(), " partitions");
}

std::string words(const OnFunction& function) {
  return absl::StrCat("function ", text_of(function.database), ".", function.name);
}

std::string words(const NewLock& lock) {
  return absl::StrCat(hms::to_string(lock.type), " lock on ", text_of(lock.object));
}

std::string words(const GrantChange& change) {
  const hms::HiveObjectPrivilege& entry = change.entry;
  const hms::HiveObjectRef& object = entry.hiveObject;
  return absl::StrCat(change.revokes ? "revoke " : "grant ", entry.grantInfo.privilege, " on ",
                      object.objectType == hms::HiveObjectType::GLOBAL
                          ? "everything"
                          : text_of(TableName(object.dbName, object.objectName, object.catName)),
                      change.revokes ? " from " : " to ", entry.principalName);
}

}  // namespace

TableName demand::TableDefinition::new_name() const {
  const bool inherits_catalog = name && !definition.__isset.catName;
  return {definition.dbName, definition.tableName,
          inherits_catalog ? name->database.catalog : definition.catName};
}

std::string describe(const Demands& demands) {
  std::vector<std::string> named;
  for (const Demand& demand : demands) {
    const std::string text(utf8_prefix(
        std::visit([](const auto& one) { return words(one); }, demand), kMostBytesEach));
    if (text.empty() || std::ranges::count(named, text) > 0) continue;
    if (named.size() == kMostNamed) return absl::StrJoin(named, ", ") + " and more";
    named.push_back(text);
  }
  return absl::StrJoin(named, ", ");
}

}  // namespace skep::catalog
