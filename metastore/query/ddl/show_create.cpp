#include <absl/strings/str_join.h>

#include "base/masking.h"
#include "model/accuracy.h"
#include "model/column_type.h"
#include "query/context/secrets.h"
#include "query/ddl/descriptions.h"

namespace skep::query::ddl {
namespace {

using Texts = std::vector<std::string>;

/// In backquotes only if it needs them.
std::string name_text(const std::string& name) {
  try {
    Parser parser(name);
    parser.name();
    if (parser.peek().sort == Token::Sort::kEnd) return name;
  } catch (const Error&) {
    return quoted_name(name);
  }
  return quoted_name(name);
}

std::string location_clause(const std::string& location) {
  return "LOCATION\n  " + quoted_string(masked_text(location));
}

/// An item to a line, and the closing bracket.
std::string block(const Texts& items) {
  return absl::StrCat(items.empty() ? "" : "  ", absl::StrJoin(items, ", \n  "), ")");
}

std::string properties_block(const Parameters& properties) {
  Texts items;
  for (const auto& [key, value] : properties)
    items.push_back(
        absl::StrCat(quoted_string(key), "=", quoted_string(shown_property(key, value))));
  return block(items);
}

/// With backquotes around the names of fields that need them.
std::string type_text(const Type& type) {
  if (type.kind == Kind::kArray) return absl::StrCat("array<", type_text(type.element()), ">");
  if (type.kind == Kind::kMap)
    return absl::StrCat("map<", type_text(type.key()), ",", type_text(type.value()), ">");
  if (type.kind != Kind::kStruct) return type.name();
  Texts fields;
  for (const Field& field : type.fields)
    fields.push_back(absl::StrCat(name_text(field.name), ":", type_text(field.type)));
  return absl::StrCat("struct<", absl::StrJoin(fields, ","), ">");
}

std::string columns_block(const Columns& columns) {
  Texts items;
  for (const hms::FieldSchema& column : columns) {
    items.push_back(
        absl::StrCat(quoted_name(column.name), " ", type_text(stored_type(column.type)),
                     column.__isset.comment ? " COMMENT " + quoted_string(column.comment) : ""));
  }
  return block(items);
}

Texts name_texts(Texts names) {
  for (std::string& name : names) name = name_text(name);
  return names;
}

std::string buckets_clause(const hms::StorageDescriptor& storage) {
  if (storage.bucketCols.empty()) return "";
  std::string clause =
      absl::StrCat("CLUSTERED BY ( \n", block(name_texts(storage.bucketCols)), " \n");
  Texts order;
  for (const hms::Order& column : storage.sortCols)
    order.push_back(absl::StrCat(name_text(column.col), column.order == 0 ? " DESC" : " ASC"));
  if (!order.empty()) absl::StrAppend(&clause, "SORTED BY ( \n", block(order), " \n");
  return absl::StrCat(clause, "INTO ", storage.numBuckets, " BUCKETS\n");
}

std::string skew_clause(const hms::StorageDescriptor& storage) {
  const hms::SkewedInfo& skew = storage.skewedInfo;
  if (skew.skewedColNames.empty()) return "";
  Texts tuples;
  for (Texts values : skew.skewedColValues) {
    for (std::string& value : values) value = quoted_string(value);
    tuples.push_back(absl::StrCat("(", absl::StrJoin(values, ","), ")"));
  }
  return absl::StrCat("SKEWED BY (", absl::StrJoin(name_texts(skew.skewedColNames), ","),
                      ")\n  ON (", absl::StrJoin(tuples, ","), ")\n",
                      storage.storedAsSubDirectories ? "  STORED AS DIRECTORIES\n" : "");
}

std::string storage_clauses(const hms::Table& table) {
  const hms::StorageDescriptor& storage = table.sd;
  const std::string_view handler = parameter(table.parameters, kStorageHandler);
  Parameters properties = storage.serdeInfo.parameters;
  if (handler.empty() && parameter(properties, "serialization.format") == "1")
    properties.erase("serialization.format");
  const std::string serde = absl::StrCat("ROW FORMAT SERDE \n  ",
                                         quoted_string(storage.serdeInfo.serializationLib), " \n");
  const std::string with = absl::StrCat("WITH SERDEPROPERTIES ( \n", properties_block(properties));
  if (!handler.empty()) {
    return absl::StrCat(serde, "STORED BY \n  ", quoted_string(handler), " \n",
                        properties.empty() ? "" : with + "\n");
  }
  return absl::StrCat(serde, properties.empty() ? "" : with + " \n", "STORED AS INPUTFORMAT \n  ",
                      quoted_string(storage.inputFormat), " \nOUTPUTFORMAT \n  ",
                      quoted_string(storage.outputFormat), "\n",
                      is_temporary(table) ? "" : location_clause(storage.location) + "\n");
}

/// Without statistics, and what other clauses say.
Parameters own_properties(Parameters properties) {
  if (is_external(properties)) properties.erase(kExternal);
  for (const char* key : {kComment, kStorageHandler, kSortedByBuckets, kAccuracy, kFileCount,
                          kTotalSize, kRowCount, kRawSize, "numPartitions"})
    properties.erase(key);
  return properties;
}

}  // namespace

std::string create_statement(const hms::Database& database) {
  std::string text = absl::StrCat("CREATE DATABASE ", quoted_name(database.name), "\n");
  if (database.__isset.description)
    absl::StrAppend(&text, "COMMENT\n  ", quoted_string(database.description), "\n");
  text += location_clause(database.locationUri);
  if (!database.parameters.empty())
    absl::StrAppend(&text, "\nWITH DBPROPERTIES (\n", properties_block(database.parameters));
  return text;
}

std::string create_statement(Context& context, const hms::Table& table,
                             const ast::TableName& name) {
  const std::string title = absl::StrCat(
      name.database.empty() ? "" : quoted_name(name.database) + ".", quoted_name(name.table));
  if (is_view(table)) {
    const std::string keys = absl::StrJoin(name_texts(column_names(table.partitionKeys)), ", ");
    return absl::StrCat("CREATE VIEW ", title, keys.empty() ? "" : " PARTITIONED ON (" + keys + ")",
                        " AS ", table.viewExpandedText);
  }
  std::string text =
      absl::StrCat("CREATE ", is_temporary(table) ? "TEMPORARY " : "",
                   is_external(table.parameters) ? "EXTERNAL " : "", "TABLE ", title, "(\n",
                   columns_block(visible_columns(context.files, table, table.sd)), "\n");
  if (table.parameters.contains(kComment))
    absl::StrAppend(&text, "COMMENT ", quoted_string(table.parameters.at(kComment)), "\n");
  if (!table.partitionKeys.empty())
    absl::StrAppend(&text, "PARTITIONED BY ( \n", columns_block(table.partitionKeys), "\n");
  absl::StrAppend(&text, buckets_clause(table.sd), skew_clause(table.sd), storage_clauses(table));
  if (const Parameters properties = own_properties(table.parameters); !properties.empty())
    absl::StrAppend(&text, "TBLPROPERTIES (\n", properties_block(properties), "\n");
  text.pop_back();
  return text;
}

}  // namespace skep::query::ddl
