#include "transfer/comparison.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "catalog/roles.h"
#include "model/location.h"
#include "model/parameters.h"
#include "store/document_fields.h"

namespace skep::transfer {
namespace {

/// An object's values by their paths.
using Fields = std::map<std::string, std::string>;

/// A codec for `store::fields`, which knows most fields of each struct by name.
class Flattener {
 public:
  Flattener(Fields& fields, std::string prefix) : fields_(fields), prefix_(std::move(prefix)) {}

  template <class Value>
  void member(std::string_view name, const Value& value, bool is_present = true) {
    if (is_present) add(absl::StrCat(prefix_, name), value);
  }

  void bytes(std::string_view name, const std::string& value, bool is_present) {
    member(name, absl::BytesToHexString(value), is_present && !value.empty());
  }

  template <class Struct>
  void members_of(const Struct& value) {
    store::fields(*this, value);
  }

  void storage(const hms::StorageDescriptor& descriptor) {
    member("sd", descriptor);
    member("sd.cols", descriptor.cols);
    member("sd.location", descriptor.location, !descriptor.location.empty());
  }

 private:
  static std::string key_text(const std::string& key) { return key; }
  static std::string key_text(const Names& key) { return absl::StrJoin(key, ","); }

  template <class Value>
  void add(const std::string& path, const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      fields_[path] = value;
    } else if constexpr (std::is_floating_point_v<Value>) {
      fields_[path] = absl::StrFormat("%.17g", value);
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      fields_[path] = absl::StrCat(static_cast<std::int64_t>(value));
    } else if constexpr (requires { typename Value::mapped_type; }) {
      for (const auto& [key, item] : value) add(absl::StrCat(path, ".", key_text(key)), item);
    } else if constexpr (std::ranges::range<Value>) {
      size_t position = 0;
      for (const auto& item : value) add(absl::StrCat(path, "[", position++, "]"), item);
    } else {
      Flattener(fields_, path + ".").members_of(value);
    }
  }

  Fields& fields_;
  std::string prefix_;
};

void describe(Flattener& out, const auto& object) { out.members_of(object); }

void describe(Flattener& out, hms::Catalog catalog) {
  catalog.__isset.createTime = catalog.createTime != 0;  // Hive 3 keeps none.
  out.members_of(catalog);
}

void describe(Flattener& out, const hms::Database& database) {
  out.members_of(database);
  out.member("locationUri", database.locationUri);
  out.member("parameters", database.parameters);
}

void describe(Flattener& out, const TableState& state) {
  hms::Table table = state.definition;
  table.__isset.writeId = table.writeId > 0;
  out.members_of(table);
  out.storage(table.sd);
  out.member("tableType", table.tableType);
  out.member("partitionKeys", table.partitionKeys);
  out.member("parameters", table.parameters);
  for (const hms::SourceTable& source : table.creationMetadata.sourceTables) {
    const std::array counts = {source.insertedCount, source.updatedCount, source.deletedCount};
    out.member(absl::StrCat("changedRows.", source.table.dbName, ".", source.table.tableName),
               absl::StrJoin(counts, ", "), counts != decltype(counts){});
  }
  out.member("lastWriteId", state.writes.last);
  out.member("invalidWriteIds", absl::StrJoin(state.writes.invalid, ", "));
}

void describe(Flattener& out, const hms::Partition& partition) {
  out.storage(partition.sd);
  out.member("values", partition.values);
  out.member("createTime", partition.createTime);
  out.member("lastAccessTime", partition.lastAccessTime);
  out.member("writeId", partition.writeId, partition.writeId > 0);
  out.member("parameters", partition.parameters);
}

void describe(Flattener& out, const Statistic& statistic) { out.members_of(statistic.column); }

void describe(Flattener& out, const ConstraintColumns& constraint) {
  out.member("columns", constraint);
}

void describe(Flattener& out, hms::RolePrincipalGrant membership) {
  // Each server takes these from its own settings, at its own time.
  if (membership.roleName == catalog::kAdminRole) membership.grantTime = 0;
  if (!membership.__isset.grantorName) membership.__isset.grantorPrincipalType = false;
  out.members_of(membership);
}

void describe(Flattener& out, const hms::HiveObjectPrivilege& grant) {
  out.members_of(grant.grantInfo);
}

Fields fields_of(const auto& object) {
  Fields fields;
  Flattener out(fields, "");
  describe(out, object);
  return fields;
}

bool is_same_place(const std::string& left, const std::string& right) {
  return Location::parse(left).canonical() == Location::parse(right).canonical();
}

bool is_set_by_hive(const Difference& difference) {
  static constexpr auto kItsOwn = std::to_array<std::string_view>(
      {"createTime", "grantTime", "creationMetadata.materializationTime", "writeId",
       "parameters.numFiles", "parameters.totalSize", "parameters.numFilesErasureCoded"});
  const auto& [field, source, target] = difference;
  if (field == "sd.location" || field == "locationUri" || field == "managedLocationUri")
    return source && target && is_same_place(*source, *target);
  if (field == "ownerName") return !source;
  // It keeps sketches, but by default does not show them.
  if (field.ends_with("Stats.bitVectors") || field.ends_with("Stats.histogram")) return !target;
  return std::ranges::find(kItsOwn, field) != kItsOwn.end();
}

std::vector<Difference> compare(const Fields& source, Fields target, Direction direction) {
  std::vector<Difference> found;
  for (const auto& [field, value] : source) {
    const auto other = target.extract(field);
    if (other.empty()) {
      found.push_back({field, value, std::nullopt});
    } else if (other.mapped() != value) {
      found.push_back({field, value, other.mapped()});
    }
  }
  for (const auto& [field, value] : target) found.push_back({field, std::nullopt, value});
  if (direction == Direction::kExport) std::erase_if(found, is_set_by_hive);
  return found;
}

}  // namespace

template <class Object>
std::vector<Difference> differences(const Object& source, const Object& target,
                                    Direction direction) {
  if constexpr (!std::is_same_v<Object, ConstraintColumns>) {
    if (source == target) return {};
  }
  return compare(fields_of(source), fields_of(target), direction);
}

#define SKEP_COMPARABLE(Object) \
  template std::vector<Difference> differences(const Object&, const Object&, Direction)

SKEP_COMPARABLE(hms::Catalog);
SKEP_COMPARABLE(hms::Database);
SKEP_COMPARABLE(hms::Function);
SKEP_COMPARABLE(hms::Role);
SKEP_COMPARABLE(hms::RolePrincipalGrant);
SKEP_COMPARABLE(hms::HiveObjectPrivilege);
SKEP_COMPARABLE(hms::Partition);
SKEP_COMPARABLE(TableState);
SKEP_COMPARABLE(Statistic);
SKEP_COMPARABLE(ConstraintColumns);

bool is_copy(const hms::Table& source, const hms::Table& target, Direction direction) {
  return is_same_place(source.sd.location, target.sd.location) &&
         source.partitionKeys == target.partitionKeys &&
         source.viewOriginalText == target.viewOriginalText &&
         (direction == Direction::kExport || source.createTime == target.createTime) &&
         // Or a drop could delete the files of partitions that the source would have kept.
         (owns_files(source.parameters) || !owns_files(target.parameters));
}

}  // namespace skep::transfer
