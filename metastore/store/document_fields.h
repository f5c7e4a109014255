#pragma once

#include <skep/hms/access_types.h>
#include <skep/hms/locks_types.h>
#include <skep/hms/objects_types.h>
#include <skep/hms/statistics_types.h>

#include <skep/hms/transactions_types.h>
#include <concepts>
#include <type_traits>
#include "store/events.h"

// Which fields of each struct its document holds; the others have columns of their own. This is
// part of the store's format: a field may be added, but not renamed.
//
// `fields(codec, value)` serves both directions. A codec has `member(name, field, is_present)`,
// which returns whether the member is there, and `bytes`, the same for binary data.
namespace skep::store {

// Macros, because they need a field's name as text and Thrift's `__isset` flags are bit-fields.
#define SKEP_VISIT(kind, field, is_present)                                  \
  if constexpr (std::is_const_v<std::remove_reference_t<decltype(value)>>) { \
    codec.kind(#field, value.field, is_present);                             \
  } else {                                                                   \
    value.__isset.field = codec.kind(#field, value.field, true);             \
  }
#define SKEP_ALWAYS(field) SKEP_VISIT(member, field, true)
#define SKEP_IF_SET(field) SKEP_VISIT(member, field, value.__isset.field)
// For our own structs: a field that is empty or zero has no member.
#define SKEP_IF_ANY(field) codec.member(#field, value.field, !is_blank(value.field));
#define SKEP_BYTES_IF_SET(field) SKEP_VISIT(bytes, field, value.__isset.field)

template <class Value, class... Structs>
concept Is = (std::same_as<std::remove_const_t<Value>, Structs> || ...);

template <class Value>
bool is_blank(const Value& value) {
  if constexpr (requires { value.empty(); }) {
    return value.empty();
  } else {
    return value == Value();
  }
}

// clang-format off
void fields(auto& codec, Is<hms::Catalog> auto& value) {
  SKEP_IF_SET(description) SKEP_IF_SET(parameters) SKEP_IF_SET(locationUri) SKEP_IF_SET(createTime)
}
void fields(auto& codec, Is<hms::Database> auto& value) {
  SKEP_IF_SET(description) SKEP_IF_SET(ownerName) SKEP_IF_SET(ownerType) SKEP_IF_SET(createTime)
  SKEP_IF_SET(managedLocationUri)
}

void fields(auto& codec, Is<hms::Table> auto& value) {
  SKEP_IF_SET(owner) SKEP_IF_SET(ownerType) SKEP_ALWAYS(createTime) SKEP_ALWAYS(lastAccessTime)
  SKEP_ALWAYS(retention) SKEP_IF_SET(viewOriginalText) SKEP_IF_SET(viewExpandedText)
  SKEP_ALWAYS(rewriteEnabled) SKEP_IF_SET(creationMetadata) SKEP_IF_SET(writeId)
}

void fields(auto& codec, Is<hms::CreationMetadata> auto& value) {
  SKEP_ALWAYS(catName) SKEP_ALWAYS(dbName) SKEP_ALWAYS(tblName) SKEP_ALWAYS(tablesUsed)
  SKEP_IF_SET(validTxnList) SKEP_IF_SET(materializationTime)
}

void fields(auto& codec, Is<hms::FieldSchema> auto& value) {
  SKEP_ALWAYS(name) SKEP_ALWAYS(type) SKEP_IF_SET(comment)
}

void fields(auto& codec, Is<hms::StorageDescriptor> auto& value) {
  SKEP_IF_SET(inputFormat) SKEP_IF_SET(outputFormat) SKEP_ALWAYS(compressed)
  SKEP_ALWAYS(numBuckets) SKEP_IF_SET(serdeInfo) SKEP_ALWAYS(bucketCols) SKEP_ALWAYS(sortCols)
  SKEP_ALWAYS(parameters) SKEP_IF_SET(skewedInfo) SKEP_ALWAYS(storedAsSubDirectories)
}

void fields(auto& codec, Is<hms::SerDeInfo> auto& value) {
  SKEP_IF_SET(name) SKEP_IF_SET(serializationLib) SKEP_ALWAYS(parameters) SKEP_IF_SET(description)
  SKEP_IF_SET(serializerClass) SKEP_IF_SET(deserializerClass) SKEP_IF_SET(serdeType)
}

void fields(auto& codec, Is<hms::Order> auto& value) { SKEP_ALWAYS(col) SKEP_ALWAYS(order) }

void fields(auto& codec, Is<hms::SkewedInfo> auto& value) {
  SKEP_ALWAYS(skewedColNames) SKEP_ALWAYS(skewedColValues) SKEP_ALWAYS(skewedColValueLocationMaps)
}

void fields(auto& codec, Is<hms::Function> auto& value) {
  SKEP_ALWAYS(className) SKEP_IF_SET(ownerName) SKEP_IF_SET(ownerType) SKEP_ALWAYS(createTime)
  SKEP_IF_SET(functionType) SKEP_ALWAYS(resourceUris)
}

void fields(auto& codec, Is<hms::ResourceUri> auto& value) {
  SKEP_ALWAYS(resourceType) SKEP_ALWAYS(uri)
}

void fields(auto& codec, Is<hms::Role> auto& value) {
  SKEP_ALWAYS(createTime) SKEP_IF_SET(ownerName)
}

void fields(auto& codec, Is<hms::RolePrincipalGrant> auto& value) {
  SKEP_ALWAYS(grantOption) SKEP_ALWAYS(grantTime) SKEP_IF_SET(grantorName)
  SKEP_IF_SET(grantorPrincipalType)
}

void fields(auto& codec, Is<hms::PrivilegeGrantInfo> auto& value) {
  SKEP_ALWAYS(privilege) SKEP_ALWAYS(createTime) SKEP_IF_SET(grantor) SKEP_IF_SET(grantorType)
  SKEP_ALWAYS(grantOption)
}

void fields(auto& codec, Is<hms::LockRequest, hms::OpenTxnRequest> auto& value) {
  SKEP_ALWAYS(user) SKEP_ALWAYS(hostname) SKEP_ALWAYS(agentInfo)
}

void fields(auto& codec, Is<hms::ColumnStatisticsObj> auto& value) {
  SKEP_ALWAYS(colType) SKEP_ALWAYS(statsData)
}

void fields(auto& codec, Is<hms::ColumnStatisticsData> auto& value) {
  SKEP_IF_SET(booleanStats) SKEP_IF_SET(longStats) SKEP_IF_SET(doubleStats)
  SKEP_IF_SET(stringStats) SKEP_IF_SET(binaryStats) SKEP_IF_SET(decimalStats)
  SKEP_IF_SET(dateStats) SKEP_IF_SET(timestampStats)
}

void fields(auto& codec, Is<hms::BooleanColumnStatsData> auto& value) {
  SKEP_ALWAYS(numTrues) SKEP_ALWAYS(numFalses) SKEP_ALWAYS(numNulls) SKEP_BYTES_IF_SET(bitVectors)
}

void fields(auto& codec, Is<hms::LongColumnStatsData, hms::DoubleColumnStatsData,
                            hms::DecimalColumnStatsData, hms::DateColumnStatsData,
                            hms::TimestampColumnStatsData> auto& value) {
  SKEP_IF_SET(lowValue) SKEP_IF_SET(highValue) SKEP_ALWAYS(numNulls) SKEP_ALWAYS(numDVs)
  SKEP_BYTES_IF_SET(bitVectors) SKEP_BYTES_IF_SET(histogram)
}

void fields(auto& codec, Is<hms::StringColumnStatsData, hms::BinaryColumnStatsData> auto& value) {
  SKEP_ALWAYS(maxColLen) SKEP_ALWAYS(avgColLen) SKEP_ALWAYS(numNulls) SKEP_BYTES_IF_SET(bitVectors)
  if constexpr (requires { value.numDVs; }) { SKEP_ALWAYS(numDVs) }
}

void fields(auto& codec, Is<hms::Decimal> auto& value) {
  SKEP_VISIT(bytes, unscaled, true) SKEP_ALWAYS(scale)
}

void fields(auto& codec, Is<hms::Date> auto& value) { SKEP_ALWAYS(daysSinceEpoch) }
void fields(auto& codec, Is<hms::Timestamp> auto& value) { SKEP_ALWAYS(secondsSinceEpoch) }
void fields(auto& codec, Is<ConstraintColumn> auto& value) {
  codec.member("kind", value.kind, true);
  SKEP_IF_ANY(name) SKEP_IF_ANY(column) SKEP_IF_ANY(position)
  SKEP_IF_ANY(expression) SKEP_IF_ANY(enable) SKEP_IF_ANY(validate) SKEP_IF_ANY(rely)
  SKEP_IF_ANY(catalog) SKEP_IF_ANY(database) SKEP_IF_ANY(table) SKEP_IF_ANY(parent_database)
  SKEP_IF_ANY(parent_table) SKEP_IF_ANY(parent_column) SKEP_IF_ANY(parent_key)
  SKEP_IF_ANY(update_rule) SKEP_IF_ANY(delete_rule)
}
void fields(auto& codec, Is<EventDetails> auto& value) {
  SKEP_IF_ANY(tables) SKEP_IF_ANY(partitions) SKEP_IF_ANY(databases) SKEP_IF_ANY(catalogs)
  SKEP_IF_ANY(functions) SKEP_IF_ANY(statistics) SKEP_IF_ANY(constraints) SKEP_IF_ANY(subject)
  SKEP_IF_ANY(files) SKEP_IF_ANY(transaction_ids) SKEP_IF_ANY(write_ids) SKEP_IF_ANY(replaces_files)
}
void fields(auto& codec, Is<TableVersion> auto& value) {
  SKEP_IF_ANY(id) SKEP_IF_ANY(revision) SKEP_IF_ANY(database) SKEP_IF_ANY(name)
}
void fields(auto& codec, Is<DatabaseVersion> auto& value) {
  SKEP_IF_ANY(location) SKEP_IF_ANY(parameters) SKEP_IF_ANY(details)
}
void fields(auto& codec, Is<PartitionRecord> auto& value) {
  SKEP_IF_ANY(name) SKEP_IF_ANY(create_time) SKEP_IF_ANY(last_access_time) SKEP_IF_ANY(write_id)
  SKEP_IF_ANY(layout) SKEP_IF_ANY(path) SKEP_IF_ANY(values) SKEP_IF_ANY(parameters)
}
void fields(auto& codec, Is<Layout> auto& value) {
  SKEP_IF_ANY(column_list_id) SKEP_IF_ANY(format_id)
}
void fields(auto& codec, Is<StatisticsRecord> auto& value) {
  codec.member("name", value.column.colName, true);
  SKEP_IF_ANY(column) SKEP_IF_ANY(analyzed_time)
}
// clang-format on

#undef SKEP_BYTES_IF_SET
#undef SKEP_IF_ANY
#undef SKEP_IF_SET
#undef SKEP_ALWAYS
#undef SKEP_VISIT

}  // namespace skep::store
