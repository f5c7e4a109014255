#include "base/masking.h"
#include "query/ddl/descriptions.h"

namespace skep::query::ddl {
namespace {

std::string optional_text(bool is_set, const std::string& text) { return is_set ? text : "null"; }

const char* boolean_text(bool value) { return value ? "true" : "false"; }

std::string columns_text(const Columns& columns) {
  std::vector<std::string> items;
  for (const hms::FieldSchema& column : columns) {
    items.push_back(
        absl::StrCat("FieldSchema(name:", column.name, ", type:", column.type,
                     ", comment:", optional_text(column.__isset.comment, column.comment), ")"));
  }
  return java_list(items);
}

std::string serde_text(const hms::SerDeInfo& serde) {
  return absl::StrCat(
      "SerDeInfo(name:", optional_text(serde.__isset.name, serde.name),
      ", serializationLib:", optional_text(serde.__isset.serializationLib, serde.serializationLib),
      ", parameters:", java_map(serde.parameters), ")");
}

std::string skew_text(const hms::SkewedInfo& skew) {
  Parameters locations;
  for (const auto& [values, location] : skew.skewedColValueLocationMaps)
    locations[java_list(values)] = location;
  return absl::StrCat("SkewedInfo(skewedColNames:", java_list(skew.skewedColNames),
                      ", skewedColValues:", java_lists(skew.skewedColValues),
                      ", skewedColValueLocationMaps:", java_map(locations), ")");
}

std::string storage_text(const hms::StorageDescriptor& storage) {
  return absl::StrCat(
      "StorageDescriptor(cols:", columns_text(storage.cols),
      ", location:", optional_text(storage.__isset.location, masked_text(storage.location)),
      ", inputFormat:", optional_text(storage.__isset.inputFormat, storage.inputFormat),
      ", outputFormat:", optional_text(storage.__isset.outputFormat, storage.outputFormat),
      ", compressed:", boolean_text(storage.compressed), ", numBuckets:", storage.numBuckets,
      ", serdeInfo:", serde_text(storage.serdeInfo), ", bucketCols:", java_list(storage.bucketCols),
      ", sortCols:", java_text(storage.sortCols), ", parameters:", java_map(storage.parameters),
      ", skewedInfo:", skew_text(storage.skewedInfo),
      ", storedAsSubDirectories:", boolean_text(storage.storedAsSubDirectories), ")");
}

}  // namespace

std::string java_text(const std::vector<hms::Order>& order) {
  std::vector<std::string> items;
  items.reserve(order.size());
  for (const hms::Order& column : order)
    items.push_back(absl::StrCat("Order(col:", column.col, ", order:", column.order, ")"));
  return java_list(items);
}

std::string java_text(const hms::Table& table) {
  return absl::StrCat("Table(tableName:", table.tableName, ", dbName:", table.dbName,
                      ", owner:", optional_text(table.__isset.owner, table.owner),
                      ", createTime:", table.createTime, ", lastAccessTime:", table.lastAccessTime,
                      ", retention:", table.retention, ", sd:", storage_text(table.sd),
                      ", partitionKeys:", columns_text(table.partitionKeys),
                      ", parameters:", java_map(table.parameters),
                      ", viewOriginalText:", optional_text(is_view(table), table.viewOriginalText),
                      ", viewExpandedText:", optional_text(is_view(table), table.viewExpandedText),
                      ", tableType:", table.tableType,
                      is_temporary(table) ? ", temporary:true" : "",
                      ", rewriteEnabled:", boolean_text(table.rewriteEnabled),
                      table.__isset.catName ? ", catName:" + table.catName : "",
                      ", ownerType:", principal_name(table.ownerType), ")");
}

std::string java_text(const hms::Partition& partition) {
  return absl::StrCat("Partition(values:", java_list(partition.values),
                      ", dbName:", partition.dbName, ", tableName:", partition.tableName,
                      ", createTime:", partition.createTime,
                      ", lastAccessTime:", partition.lastAccessTime,
                      ", sd:", optional_text(partition.__isset.sd, storage_text(partition.sd)),
                      ", parameters:", java_map(partition.parameters),
                      partition.__isset.catName ? ", catName:" + partition.catName : "", ")");
}

}  // namespace skep::query::ddl
