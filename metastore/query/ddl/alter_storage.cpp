#include <algorithm>

#include "model/accuracy.h"
#include "model/column_type.h"
#include "query/context/storage.h"
#include "query/ddl/alter.h"

namespace skep::query::ddl {
namespace {

namespace alter = ast::alter;

bool has_serde(const hms::StorageDescriptor& storage, std::string_view name) {
  return storage.serdeInfo.serializationLib.ends_with(name);
}

bool is_orc(const hms::StorageDescriptor& storage) { return has_serde(storage, ".OrcSerde"); }

[[noreturn]] void refuse_for_orc(const Edit& target, std::string_view change) {
  fail(ErrorKind::kInvalidOperation, change, " is not supported for ", full_name(target.table),
       ": its ORC files would be misread");
}

/// Writes down the columns that an Avro schema gives, for when it will no longer be the source.
void keep_avro_columns(const Edit& target) {
  if (is_avro(target.storage))
    target.storage.cols = visible_columns(target.context.files, target.table, target.storage);
}

void drop_avro_schema(const Edit& target) {
  if (!is_avro(target.storage)) return;
  keep_avro_columns(target);
  for (const char* key : {"avro.schema.literal", "avro.schema.url"}) {
    target.parameters.erase(key);
    target.storage.serdeInfo.parameters.erase(key);
  }
}

/// A column that has moved holds other values than were counted.
void doubt_columns(const Edit& target) {
  set_columns_accurate(target.parameters, column_names(target.storage.cols), false);
}

void check_replacement(const Edit& target, size_t count) {
  if (is_avro(target.storage)) {
    fail(ErrorKind::kInvalidOperation, "REPLACE COLUMNS is not supported for the Avro table ",
         full_name(target.table), "; set its schema instead");
  }
  if (count >= target.storage.cols.size()) return;
  if (is_orc(target.storage)) refuse_for_orc(target, "Dropping columns");
  if (has_serde(target.storage, ".ParquetHiveSerDe") && !target.table.partitionKeys.empty() &&
      !target.cascades) {
    fail(ErrorKind::kInvalidOperation,
         "Dropping columns of a partitioned Parquet table needs CASCADE");
  }
}

void follow_rename(hms::StorageDescriptor& storage, const std::string& from,
                   const std::string& to) {
  std::ranges::replace(storage.bucketCols, from, to);
  std::ranges::replace(storage.skewedInfo.skewedColNames, from, to);
  for (hms::Order& order : storage.sortCols) {
    if (order.col == from) order.col = to;
  }
}

}  // namespace

void edit(const Edit& target, const alter::SetColumns& change) {
  Columns& columns = target.storage.cols;
  if (change.replaces) {
    check_replacement(target, change.columns.size());
    doubt_columns(target);
    columns.clear();
  }
  drop_avro_schema(target);
  std::ranges::move(stored_definitions(change.columns), std::back_inserter(columns));
  check_names(columns, target.table.partitionKeys);
}

void edit(const Edit& target, const alter::ChangeColumn& change) {
  drop_avro_schema(target);
  if (change.goes_first || !change.after.empty()) {
    if (is_orc(target.storage)) refuse_for_orc(target, "Reordering columns");
    doubt_columns(target);
  }
  Columns& columns = target.storage.cols;
  auto position = find_column(columns, change.name);
  hms::FieldSchema column = stored_definition(change.column);
  if (!column.__isset.comment && position->__isset.comment) column.__set_comment(position->comment);
  position = columns.erase(position);
  if (change.goes_first) position = columns.begin();
  if (!change.after.empty()) position = find_column(columns, change.after) + 1;
  columns.insert(position, column);
  check_names(columns, target.table.partitionKeys);
  follow_rename(target.storage, change.name, column.name);
}

void edit(const Edit& target, const alter::SetSerde& change) {
  hms::SerDeInfo& serde = target.storage.serdeInfo;
  if (!change.serde.empty() && change.serde != serde.serializationLib) {
    if (target.has_files && is_orc(target.storage)) refuse_for_orc(target, "Changing the SerDe");
    keep_avro_columns(target);
    serde.__set_serializationLib(change.serde);
  }
  put_all(serde.parameters, change.properties);
  forget_rows(target.parameters);
}

void edit(const Edit& target, const alter::SetFormat& change) {
  const bool was_orc = target.has_files && is_orc(target.storage);
  keep_avro_columns(target);
  set_format(target.storage, change.storage);
  if (was_orc && !target.storage.inputFormat.ends_with(".OrcInputFormat"))
    refuse_for_orc(target, "Changing the file format");
  forget_rows(target.parameters);
}

void edit(const Edit& target, const alter::SetLocation& change) {
  target.storage.__set_location(target.context.files.admit(change.location));
  forget_rows(target.parameters);
  target.parameters.erase(kFileCount);
  target.parameters.erase(kTotalSize);
}

void edit(const Edit& target, const alter::SetBuckets& change) {
  switch (change.part) {
    case alter::SetBuckets::Part::kAll:
      set_buckets(target.storage, change.buckets);
      break;
    case alter::SetBuckets::Part::kCount:
      if (target.storage.bucketCols.empty())
        fail(ErrorKind::kInvalidOperation, "Table ", full_name(target.table), " is not bucketed");
      target.storage.numBuckets = change.buckets.count;
      break;
    case alter::SetBuckets::Part::kOrder:
      target.storage.sortCols.clear();
      break;
  }
}

void edit(const Edit& target, const alter::SetSkew& change) {
  if (change.keeps_values) {
    target.storage.__set_storedAsSubDirectories(false);
  } else {
    set_skew(target.storage, change.skew);
  }
}

}  // namespace skep::query::ddl
