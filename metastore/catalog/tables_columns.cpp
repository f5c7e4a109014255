#include <absl/strings/match.h>

#include "catalog/tables.h"
#include "model/avro_schema.h"

namespace skep::catalog {
namespace {

/// Empty unless the table's SerDe takes its columns from that property.
std::string avro_property(const hms::Table& table, const std::string& key) {
  if (!absl::EndsWith(table.sd.serdeInfo.serializationLib, ".AvroSerDe")) return "";
  const std::string_view value = parameter(
      table.parameters.contains(key) ? table.parameters : table.sd.serdeInfo.parameters, key);
  return std::string(value == "none" ? "" : value);
}

}  // namespace

Tables::Columns Tables::columns(const TableName& name, bool with_keys) const {
  hms::Table table = get(name);
  Columns columns;
  const std::string literal = avro_property(table, "avro.schema.literal");
  const std::string url = avro_property(table, "avro.schema.url");
  columns.are_from_storage = literal.empty() && !url.empty();
  try {
    if (columns.are_from_storage) {
      columns.fields = avro_columns(
          context_.warehouse.read_file(context_.warehouse.qualify(url), kMaxAvroSchemaBytes));
    } else {
      columns.fields = literal.empty() ? std::move(table.sd.cols) : avro_columns(literal);
    }
  } catch (const Error& error) {
    fail(error.kind(), "The columns of ", name.text(), " cannot be read. ", error.what());
  }
  if (with_keys) std::ranges::move(table.partitionKeys, std::back_inserter(columns.fields));
  return columns;
}

}  // namespace skep::catalog
